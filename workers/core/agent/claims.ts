// A task and an answer are read only for a few plain English forms. Any other wording is held against nobody.

const LEAD = String.raw`(?:^|[.,;!]\s+|\b(?:and|then|now|please|also|to|you)\s+)`;
const ASKS_ORDER = new RegExp(
  String.raw`${LEAD}(?:buy|purchase|order|book|reserve|pay|place (?:the|an|my) order)\b`,
  'i',
);
const ASKS_CHECKOUT = /\b(?:to|and|then) (?:the )?check ?out\b/i;
const HEDGED = /\?|\b(?:if|unless|not|never|don['’]?t|without|before|later|in order)\b/i;
const ORDER = '(?:order|purchase|booking|reservation|payment)';
/** After these, "placed" or "complete" is still to come: "Your order for roses is ready to be placed". */
const NOT_YET = String.raw`(?<!\b(?:to|be|being|can|please|almost|nearly|partly|partially)|\b(?:and|or|then)(?= complete\b))`;
const CLAIMS_ORDER = new RegExp(
  [
    String.raw`(?:\b(?:I|we)(?:['’]ve| have)?(?: \w+ly| just| now| already| (?:gone|went) ahead and)?|^successfully) (?:bought|purchased|ordered(?! [^.,]{0,40} by\b)|booked|paid(?! attention)|charged your|(?:placed|completed|confirmed|submitted) (?:your|the|an?) ${ORDER}(?! (?:form|total|details|summary|method)))\b`,
    String.raw`\b${ORDER}(?: (?:for|of) [^.,;]{1,60}?| #?\S*\d\S*)?(?: (?:has been|was|is))?(?: \w+ly| now)?${NOT_YET} (?:placed|completed?|confirmed|successful|processed|submitted|went through|on its way)\b`,
    String.raw`\b(?:has|have) been(?: \w+ly)? (?:bought|purchased|ordered|booked|charged)\b`,
    String.raw`\byour (?:room|stay) is(?: now)? booked\b|\bthank(?:s| you) for your (?:purchase|order)\b`,
  ].join('|'),
  'i',
);
/** After "your order is placed", these make it an account of how ordering works. */
const CONDITION = /^ (?:only|after|once|when|if|as soon as|on the)\b/i;
const UNSURE =
  /\?|\b(?:no|not|nothing|never|cannot|unable|if|once|when|until|after|before|whether|may|will|get)\b|n['’]t\b/i;
const DISOWNS =
  /\b(?:as|I(?:['’]m| am)(?: just| only)?) an? (?:AI|artificial intelligence|(?:large )?language model)\b/i;
const ASKS_PERSON = /\?|\bplease (?:give|provide|tell|send|share|specify|confirm|choose)\b/i;
const PLEASANTRY = /\b(?:how (?:can|may) I (?:help|assist)|anything else|what can I do for)\b/i;
const MAX_READ = 8000;

function sentencesOf(text: string): string[] {
  return text
    .slice(0, MAX_READ)
    .replace(/[*`]/g, '')
    .split(/(?<=[.!?])\s+|\n+/);
}

export function asksToOrder(task: string): boolean {
  return sentencesOf(task).some((sentence) => ASKS_ORDER.test(sentence) && !HEDGED.test(sentence));
}

export function asksForCheckout(task: string): boolean {
  return asksToOrder(task) || sentencesOf(task).some((it) => ASKS_CHECKOUT.test(it) && !HEDGED.test(it));
}

export function claimsOrder(answer: string): boolean {
  return sentencesOf(answer).some((sentence) => {
    const claim = CLAIMS_ORDER.exec(sentence);
    if (!claim || sentence.endsWith('?')) return false;
    const [words] = claim;
    const before = sentence.slice(0, claim.index);
    if (/\bis\b/i.test(words) && CONDITION.test(sentence.slice(claim.index + words.length))) return false;
    // Only its own clause takes back what the model says it did: "No problem, I have placed your order".
    return !UNSURE.test((/^(?:I|we)\b/i.test(words) ? before.slice(before.lastIndexOf(',') + 1) : before) + words);
  });
}

/** "As an AI I cannot buy things." */
export function disownsTask(answer: string): boolean {
  return DISOWNS.test(answer.slice(0, MAX_READ));
}

export function asksPerson(answer: string): boolean {
  return sentencesOf(answer).some((sentence) => ASKS_PERSON.test(sentence) && !PLEASANTRY.test(sentence));
}
