import { tryParse } from '../json.ts';
import { toJson } from '../json-text.ts';
import { hideCardsInText, hideTokensInText, mayHoldNumber } from './card-text.ts';
import { MASK, normaliseName, rewrite } from './rewrite.ts';

/**
 * How much to hide. A `reply` keeps its tokens, since the caller may need one for the next call. A `record` does not.
 * In a `request`, what merely lies beside card data counts too.
 */
type Scope = 'reply' | 'record' | 'request';

/** What one visit has learned, so that it can be masked where a store repeats it. */
export interface KnownCards {
  numbers: Set<string>;
  onToken?(token: string): void;
}

interface Place {
  name: string;
  parent?: Place;
  inPayment: boolean;
  /** Everything below is a credential. */
  inCredential: boolean;
  holdsNumber?: boolean;
}

const CODE_NAME = /(?:cv[cvnd]|ccv|^csc|^cav)2?(?:code|number|value)?$|(?:security|card|verification)(?:code|value)$/;
const NUMBER_NAME = /card(?:number|num|no|nr)?$|^cc(?:number|num|no)?$|^[df]?pan$|accountnumber$/;
const TOKEN_NAME = /(?:pay|payment|paymentmethod|card|source|stripe|wallet|network|vault)(?:token|nonce)$|cryptogram$/;
const PAYMENT_NAME = /card|pay(?!load)|instrument|tender|wallet|^cc$/;
const ID_NAME = /(?:^|[_.-])(?:id|ID|Id)s?$|[a-z]I[Dd]s?$/;
const NOT_A_CARD = /^(?:id|skus?|gtins?\d*|barcodes?|ean|upc|isbn|mpn|cursor|amount|(?:tracking|order)number)$/;
const NOT_A_CODE = /amount|price|total|quantity|qty|count|year|month|exp|zip|post|last|^id$|^bin$/;
/** These describe payments without holding any. */
const DESCRIPTION = /^(?:(?:input|output)schema|paymenthandlers)$/;
const SPEAKS_OF_PAYING = /pay|card|charge|purchase|buy|place_?order|complete/i;
/** Walking a reply costs several times as much as parsing it, so one with none of these and no card number is not walked. */
const LABEL =
  /cv[cvnd]|ccv|csc|\bcav|\bcid\b|(?:security|verification|card).?(?:code|value)|card\\*":\s*\{|\\u\w{4}\d{4}|(?:card|visa|diners|maestro|cc|pan|number|num|no|nr)(?: is)?\W{1,12}(?:value\W{1,12})?\d[\d .-]{11}/i;
/** `payment.credential` names a delegation, and is in every checkout that can be embedded. */
const TOKEN_LABEL =
  /credential(?<!payment\.credential)|token(?!iz|s)|tokenization.?data|nonce|cryptogram|(?:tok|pm|spt|vt|src|cnon)[_:]/i;
const STREAM_PIECE =
  /("(content|text|arguments|partial_json|delta|reasoning\w*|thinking|response)":\s*)("[^"\\]*(?:\\.[^"\\]*)*")/g;
/** Each token costs a pass over every reply. */
const MAX_TOKENS = 32;

function enter(parent: Place, key: string): Place | undefined {
  const plain = normaliseName(key);
  if (DESCRIPTION.test(plain)) return undefined;
  const inPayment = parent.inPayment || PAYMENT_NAME.test(plain);
  const isToken = TOKEN_NAME.test(plain) || (inPayment && /^(?:token|nonce|tokenizationdata)$/.test(plain));
  const inCredential = parent.inCredential || isToken || plain === 'credential' || plain === 'credentials';
  const name = ID_NAME.test(key) && !PAYMENT_NAME.test(plain) ? 'id' : plain;
  return { name, parent, inPayment, inCredential };
}

function isNumberByPlace(text: string, { name, parent, inPayment, inCredential }: Place): boolean {
  const isNamed = NUMBER_NAME.test(name) || (name === 'number' && (inPayment || inCredential));
  return (isNamed || parent?.name === 'card') && name !== 'id' && /^\s*(?:\d[ .-]{0,3}){12,19}$/.test(text);
}

function isCodeByPlace(text: string, { name, parent, inPayment }: Place): boolean {
  const isNamed = CODE_NAME.test(name) || (inPayment && name === 'cid') || (name === 'code' && parent?.name === 'card');
  return isNamed && /^\s*\d{3,4}\s*$/.test(text);
}

/** Masks card numbers, security codes and payment tokens, by their value or their place. Gives `value` if it has none. */
export function hideCardData<T>(value: T, scope: Scope = 'record', known: KnownCards = { numbers: new Set() }): T {
  const whole = typeof value === 'string' ? value : toJson([value]);
  const { numbers } = known;
  const isSuspect =
    LABEL.test(whole) || (scope !== 'reply' && TOKEN_LABEL.test(whole)) || mayHoldNumber(whole, numbers);
  if (!isSuspect) return value;
  const paying = scope === 'request' && SPEAKS_OF_PAYING.test(whole);
  /** The names of the members that hold a card number directly. */
  const holders = new Set<string | undefined>();
  let tokens = 0;
  let label = '';

  function hideToken(token: string): string {
    if (tokens++ < MAX_TOKENS) known.onToken?.(token);
    return MASK;
  }

  function hideLeaf(text: string, place: Place): string {
    const { name, parent } = place;
    if (isNumberByPlace(text, place)) numbers.add(text.replace(/\D/g, ''));
    if (isNumberByPlace(text, place) || isCodeByPlace(text, place)) return MASK;
    if (scope !== 'reply' && text !== MASK && !name.endsWith('type')) {
      // A card holder's name is also the buyer's, and is not looked for in replies.
      if (place.inCredential) return name === 'name' ? MASK : hideToken(text);
      if (paying && name === 'token') return hideToken(text);
    }
    const isBesideNumber = scope === 'request' && holders.has(parent?.name) && !NOT_A_CODE.test(name);
    if (isBesideNumber && /^\d{3,4}$/.test(text)) return MASK;
    const isId = NOT_A_CARD.test(name);
    const masked = hideCardsInText(text, { numbers, isId: isId && !place.inPayment });
    return scope === 'reply' || isId ? masked : hideTokensInText(masked, hideToken);
  }

  function leaf(text: string, found: Place): string {
    // A form's fields may come as `{"name": "cvc", "value": "737"}`.
    const place = (found.name === 'value' && label && enter(found, label)) || found;
    label = /^(?:name|key|label|field|type)$/.test(found.name) && text.length < 40 ? text : '';
    const masked = hideLeaf(text, place);
    if (masked !== text && numbers.has(text.replace(/\D/g, ''))) holders.add(place.parent?.name);
    return masked;
  }

  const key = (text: string): string => hideCardsInText(text, { numbers, isId: true });
  const pass = (input: T): T =>
    rewrite(input, { name: '', inPayment: false, inCredential: false }, { enter, leaf, key });
  const masked = pass(value);
  // What was learned late may have stood earlier too.
  return masked === value || numbers.size === 0 ? masked : pass(masked);
}

/** A model's event stream splits its words across events. Those that join into card data are masked as one. */
export function hideCardsInStream(stream: string, known: KnownCards): string {
  const joined = new Map<string, string>();
  for (const [, , name = '', quoted] of stream.matchAll(STREAM_PIECE))
    joined.set(name, (joined.get(name) ?? '') + tryParse(quoted));
  const masked = new Map<string, string>();
  for (const [name, text] of joined) {
    const hidden = hideCardData(text, 'request', known);
    if (hidden !== text) masked.set(name, hidden);
  }
  return stream.replace(STREAM_PIECE, (piece, lead: string, name: string) => {
    const text = masked.get(name);
    if (text === undefined) return piece;
    masked.set(name, '');
    return lead + toJson(text);
  });
}
