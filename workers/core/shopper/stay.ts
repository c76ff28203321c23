import { DAY_MS } from '../time.ts';
import type { ShoppingTask } from './journey.ts';
import { COUNT, countOf } from './words.ts';

const DATE = '(20\\d\\d-\\d\\d-\\d\\d)';
const DATES = new RegExp(
  `\\b(?:from|on|for|starting|between) ${DATE}(?: (?:to|until|and|-) ${DATE})?|${DATE} (?:to|-) ${DATE}`,
);
const NIGHTS = new RegExp(`\\b(?:for )?(${COUNT}|a)[ -]nights?\\b`);
const PARTY = `(${COUNT}|an?) (?:adults?|people|persons?|guests?)\\b`;
const PHRASE_END = '(?= *(?:$|[,;.!]|(?:for|from|in|on|at|and)\\b))';
/** Without "for", the words must end their phrase, unlike those of "roses and one adult ticket". */
const ADULTS = new RegExp(
  `\\bfor ${PARTY}|(?:,|\\b(?:with|and)) ${PARTY}${PHRASE_END}|\\(${PARTY}\\)|(?<=\\broom )for (${COUNT})${PHRASE_END}`,
);

interface Stay {
  dates: ShoppingTask['stay'];
  adults: number | undefined;
  /** The day of arrival is over everywhere in the world. */
  hasPassed: boolean;
  /** The text says something about a stay. */
  isGiven: boolean;
  /** The text without what was read. Dates that are impossible, or at odds with the nights, are left in it. */
  rest: string;
}

function dayAt(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

/** A Tuesday about a month off, when a hotel is likely to have a room. */
function quietDay(now: number): number {
  const earliest = now + 28 * DAY_MS;
  return earliest + ((9 - new Date(earliest).getUTCDay()) % 7) * DAY_MS;
}

export function readStay(text: string, now: number): Stay {
  const days = DATES.exec(text)?.slice(1).filter(Boolean) ?? [];
  const areReal = days.every((day) => Number.isFinite(Date.parse(day)) && dayAt(Date.parse(day)) === day);
  const nights = countOf(NIGHTS.exec(text)?.[1]?.replace(/^a$/, '1'));
  const [start = quietDay(now), end = start + (nights ?? 2) * DAY_MS] = areReal ? days.map(Date.parse) : [];
  const agrees = areReal && end > start && (nights === undefined || end === start + nights * DAY_MS);
  const rest = text
    .replace(DATES, agrees ? ' ' : ', $&')
    .replace(NIGHTS, ' ')
    .replace(ADULTS, ' ');
  const dates = { start_date: dayAt(start), end_date: dayAt(end) };
  const adults = countOf(ADULTS.exec(text)?.slice(1).find(Boolean)?.replace(/^an?$/, '1'));
  return { dates, adults, hasPassed: start + 1.5 * DAY_MS <= now, isGiven: rest !== text, rest };
}
