import { clip } from '../text.ts';
import { type Money, readMoney } from '../ucp/money.ts';
import { defaultTask } from './default-task.ts';
import type { Requirements, ShoppingTask } from './journey.ts';
import { readStay } from './stay.ts';
import { COUNT, countOf, wordsOf } from './words.ts';

const MAX_QUERY_WORDS = 4;

// The patterns read text that `tidy` has put in lower case, with no apostrophes.
const POLITE =
  '(?:(?:please|now|ok|okay|yes|hi|hello|just|then|go ahead and|(?:can|could|would|will) you please)[ ,!.]*)*';
const WANTS = '(?:(?:i want|i need|id like|i would like)(?: you)? to |lets )?';
const BUYS = '(?:buy|purchase|order|pay for|book|reserve)';
const FINDS =
  '(?:find|search(?: for)?|look(?:ing)? (?:for|up)|how much (?:is|are|for)|(?:price|cost) of|do you (?:have|sell)|go to check ?out with|show|get|add|put|take|bring|(?:want|need|like)(?! (?:you )?to\\b))';
const IT = '(?:it|them|that|those)';
const PAYS = `(?:pay(?: for ${IT})?|(?:buy|purchase|order|book|reserve) ${IT}|(?:place|complete|confirm) (?:the|an|my) (?:order|purchase|booking|checkout))`;
const TO_CART = '(?:to|in|into) (?:the |my |a )?(?:cart|basket|bag|check ?out)';
const FOR_SOMEONE = 'for (?:me|us|my (?:mother|mum|mom|father|dad|wife|husband|partner|friend|sister|brother))';

const VERB = new RegExp(`\\b(?:(${BUYS})|${FINDS}|pay)\\b`);
const PLAIN_LEAD = new RegExp(`^${POLITE}${WANTS}${POLITE}$`);
const HARMLESS_LEAD = new RegExp(`^${POLITE}${WANTS}(?:i |im |id |i would )?$`);
const PAY_CLAUSE = new RegExp(`^${POLITE}${PAYS}(?: now)?(?: please)?$`);
const GO_ON_CLAUSE = new RegExp(`^${POLITE}(?:go on|continue)(?: please)?$`);
const HARMLESS_CLAUSE = new RegExp(
  `^${POLITE}(?:(?:(?:go|proceed|(?:take|add|put) ${IT}) )?${TO_CART}|check ?out|${FOR_SOMEONE}|thanks|thank you|go ahead)?(?: please)?$`,
);
const CLAUSE_END = /[,;:!?]|\.(?!\d)|\b(?:and|then)\b/;
/** Where the name of the item ends. A bare "and" may be part of it, as in "salt and pepper mill". */
const ITEM_END = new RegExp(
  `[,;:!?(]|\\.(?!\\d)| - |\\b(?:${TO_CART}|in order|and (?=then|go|proceed|check|stop|pay|place|complete|confirm|tell|ship|send|deliver|have|${BUYS}|${FINDS})|then|but|if|unless|when|once|after|before|until|only|provided|so|because|for|to|or|not|without|except|instead|later|tomorrow|tonight|next|please|now|thanks)\\b|$`,
);
const NEGATED = /\b(?:dont|do not|never|no need to)\b[^,;.!?]*/g;
const ORDER_WORD = /\b(?:buy|purchas|order|pay|book|reserv)/;
const AS_NOUN = /^ (?:status|history|number|confirmation|details|tracking|reviews?|of|about|by)\b/;
const ANOTHER_ITEM = new RegExp(
  `(?:,|\\b(?:and|plus|also)\\b) (?:(?:${BUYS}|${FINDS}) )?(?:an?|some|${COUNT}) (?=\\p{L})`,
  'u',
);

const ITEM_ID =
  /\b(?:(?:item|variant|sku)[ _-]?id|item|variant|sku|id)\b:? +["“'`]?([^\s"”'`,]*[\d_/:-][^\s"”'`,]*)["”'`]?/i;
const LEADING_COUNT = new RegExp(`^ *(?:me |us )?(${COUNT})( ?x)?(?= |$)`);
const TRAILING_COUNT = /(?<!\d),? (?:x ?|quantity:? |qty:? )([1-9]\d{0,3})\b(?![.,]\d)/;
/** Splitting into words would drop it, though it may change the sense: "-2", "<$40", an emoji. */
const SYMBOL = /[^\p{L}\p{M}\d "“”/.-]|(?<!\S)-\d/u;
const UNIT = /^(?:bouquets?|bunch(?:es)?|units?|copy|copies|pairs?)$/;
const FILLER = /^(?:an?|the|some|any|me|us|of|in|at|with|size|colou?r|nice)$/;
const ANYTHING = /^(?:anything|something|items?|products?)$/;
const PRONOUN = new RegExp(`^(?:${IT}|this|these)$`);

const CURRENCIES = { USD: '\\$|usd|dollars?', EUR: '€|eur|euros?', GBP: '£|gbp|pounds?', JPY: '¥|jpy|yen' };
const CURRENCY = Object.values(CURRENCIES).join('|');
const LIMIT = new RegExp(
  `(?:\\b(?:only )?if (?:it is|its|they are|theyre|it costs|they cost|the total is) |\\bfor )?\\b(?:under|below|less than|at most|no more than|(?:up to|max|maximum)(?= (?:${CURRENCY}))) (${CURRENCY})? ?(\\d{1,9}(?:,\\d{3})*(?:\\.\\d\\d?)?)(?![.,]?\\d) ?(${CURRENCY})?(?![a-z])`,
);

function tidy(text: string): string {
  const lines = text
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/[\r\n]+/g, '. ');
  return lines.replace(/['’]/g, '').replaceAll('&', ' and ').replace(/\s+/g, ' ');
}

function clausesOf(text: string): string[] {
  return text.split(CLAUSE_END).map((clause) => clause.trim().replace(/ +/g, ' '));
}

/** A bare number before a word is no price, as in "at most 3 vases". */
function findLimit(text: string): RegExpExecArray | null {
  const found = LIMIT.exec(text);
  return found && (found[1] || found[3] || !/^ ?(?!and |then )\p{L}/u.test(text.slice(found.index + found[0].length)))
    ? found
    : null;
}

function limitIn([, before, amount = '', after]: RegExpExecArray): Money | null {
  const sign = after ?? before ?? '';
  const currency = Object.entries(CURRENCIES).find(([, signs]) => new RegExp(signs).test(sign))?.[0];
  return readMoney(amount.replaceAll(',', ''), currency);
}

/** What a follow-up says, when all that it says is to pay or to go on. */
export function followUpIn(message: string): 'pay' | 'go on' | undefined {
  const clauses = clausesOf(tidy(message));
  const isKnown = (clause: string): boolean =>
    [PAY_CLAUSE, GO_ON_CLAUSE, HARMLESS_CLAUSE].some((it) => it.test(clause));
  if (message.includes('?') || !clauses.every(isKnown)) return undefined;
  if (clauses.some((clause) => PAY_CLAUSE.test(clause))) return 'pay';
  return clauses.some((clause) => GO_ON_CLAUSE.test(clause)) ? 'go on' : undefined;
}

/**
 * Reads a task as a verb, one item and further clauses. No list of hedges is ever whole, so it orders only when the verb
 * is a command to buy and every other word is understood or has to be found in the item's name.
 */
export function readTask(sentence: string, now: number): ShoppingTask {
  const itemId = ITEM_ID.exec(sentence)?.[1]?.replace(/[.?!;]+$/, '');
  const whole = tidy(itemId ? sentence.replace(ITEM_ID, (all) => `item${/[.?!;]*$/.exec(all)?.[0]}`) : sentence);
  const { rest: undated, ...stay } = readStay(whole.replace(NEGATED, ''), now);
  const [limit, times] = [findLimit(undated), TRAILING_COUNT.exec(undated)];
  const text = (limit ? undated.replace(LIMIT, ' ') : undated).replace(TRAILING_COUNT, ' ').replace(/ +/g, ' ');

  const verb = VERB.exec(text);
  const lead = text.slice(0, verb?.index ?? 0);
  const object = text.slice(lead.length + (verb?.[0].length ?? 0));
  const phrase = object.slice(0, object.search(ITEM_END));
  const count = times ? null : LEADING_COUNT.exec(phrase);
  const named = wordsOf(phrase.slice(count?.[0].length)).filter((word) => !FILLER.test(word));
  const searched = named.filter((word) => !ANYTHING.test(word));
  const words = searched.length > 1 ? searched.filter((word) => !UNIT.test(word)) : searched;

  const quantity = countOf(times?.[1] ?? count?.[1]) ?? 1;
  const clauses = clausesOf(object.slice(phrase.length).replace(/ one\b(?= ?[.!]|$)/, quantity === 1 ? ' it' : '$&'));
  const isCommand = verb?.[1] !== undefined && PLAIN_LEAD.test(lead) && !AS_NOUN.test(object);
  const isAsked = isCommand || (HARMLESS_LEAD.test(lead) && clauses.some((clause) => PAY_CLAUSE.test(clause)));
  const isPlain = isAsked && !whole.includes('?') && whole.search(NEGATED) < 0;
  const unread =
    clauses.find((clause) => !PAY_CLAUSE.test(clause) && !HARMLESS_CLAUSE.test(clause)) ??
    (itemId ? words.join(' ') : SYMBOL.test(phrase) && phrase.trim());
  const requirements: Requirements = {
    words,
    limit: limit && limitIn(limit),
    countsUnits: Boolean(times ?? count?.[2]) || words.length < searched.length,
    forLodging: stay.isGiven || (isPlain && /\b(?:book|reserve)\b/.test(`${verb?.[0]} ${clauses}`)),
    adults: stay.adults,
  };
  // After "for" or "to", a number may begin a street address. It is still a clause that is not understood.
  if (ANOTHER_ITEM.test(object.replace(/\b(?:for|to)\b.*/, (rest) => rest.replace(/, \d+ /g, ', '))))
    requirements.refusal = 'I shop for one item in a task, and this one names several.';
  else if (stay.hasPassed)
    Object.assign(requirements, { refusal: `${stay.dates.start_date} has passed.`, isImpossible: true });
  else if (!stay.isGiven && named.every((word) => PRONOUN.test(word)))
    requirements.refusal = 'The task names nothing to look for.';
  if (!isPlain && ORDER_WORD.test(whole)) requirements.doubt = 'The task does not plainly tell me to buy.';
  else if (isPlain && unread) requirements.doubt = `I do not understand “${clip(unread, 80)}”.`;

  const chosen = [...new Set(searched)].slice(-MAX_QUERY_WORDS);
  return {
    ...defaultTask({ itemId, order: isPlain }, now),
    // English puts the thing itself after the words that describe it.
    ...(chosen.length > 0 && { queries: [...new Set([chosen.join(' '), ...chosen.toReversed()])] }),
    quantity,
    stay: stay.dates,
    requirements,
  };
}
