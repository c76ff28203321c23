import { fold } from './echoes.ts';

const WORD = /[\p{L}\p{M}\p{N}]+/gu;

/** After one of these, a word of the catalog may well be a name or a street. */
const LEADS_TO_A_PERSON =
  'to for at from by with as am is are name named called send ship deliver give tell call email my me our her his their i we';
/** Words that identify nobody. None of them is a usual name. */
const ORDINARY = `a an the and or but not no yes ok okay of in on it its them this that these those then now please thanks
  thank hello hi you your be can could would should do does don t s m want need like have has get got find search look
  show list see check compare choose pick take put add remove change make create start go goes continue stop use buy
  order orders purchase book pay payment place out up cart basket bag checkout shop shopping store product products item
  items price prices total cheap cheapest cheaper expensive under over below above than less more most least some any
  all each one two three four five six ten dozen pair what which how much many if when there here something anything
  only just also without before after about first last next new available stock size small medium large shipping delivery
  standard express free gift card code discount address phone number street st road rd avenue ave apt hotel room rooms
  night nights stay guest guests adults today tomorrow test buyer example com org net www http https true false`;

const leading = new Set(LEADS_TO_A_PERSON.split(' '));
const ordinary = new Set([...leading, ...ORDINARY.split(/\s+/)]);

/** The words of a text, without letter case, accents or a plural's `s`. */
export function stemsOf(text: string): string[] {
  return (fold(text).match(WORD) ?? []).map((word) => (word.length > 3 ? word.replace(/s$/, '') : word));
}

export function isOrdinary(text: string): boolean {
  return (fold(text).match(WORD) ?? []).every((word) => ordinary.has(word));
}

/** How much of a task, from its start, is ordinary words and what the store sells. */
export function harmlessLength(task: string, sold: ReadonlySet<string>): number {
  let mayNameGoods = false;
  let metPerson = false;
  for (const { 0: word, index } of task.matchAll(WORD)) {
    const isGoods = /^\d\d?$/.test(word) || (word === word.toLowerCase() && !/\d/.test(word) && isAmong(word, sold));
    const isInAddress = /^[@.]\w/.test(task.slice(index + word.length, index + word.length + 2));
    if (isInAddress || !(isOrdinary(word) || (mayNameGoods && isGoods))) return index;
    // "Find me roses" still goes on to the goods.
    metPerson ||= leading.has(fold(word)) && !/^(?:me|i|we)$/i.test(word);
    mayNameGoods = !metPerson;
  }
  return task.length;
}

function isAmong(text: string, stems: ReadonlySet<string>): boolean {
  return stemsOf(text).every((stem) => stems.has(stem));
}

/** The parts of typed text that a store or a model may repeat alone: its unusual words, and its names of several. */
export function tellingParts(text: string, catalog: ReadonlySet<string>): string[] {
  const words = (text.match(WORD) ?? []).filter((word) => !isAmong(word, catalog));
  const names = text.match(/(?:\d{1,5} )?\p{Lu}[\p{L}\p{M}]{0,40}(?: \p{Lu}[\p{L}\p{M}]{0,40}){1,4}/gu) ?? [];
  return [...words, ...names].filter((part) => !isOrdinary(part));
}
