import { hideCardData } from '../http/card-data.ts';
import { type Hide, hideInIds, hideInLink, replaceLinks } from '../http/link-secrets.ts';
import { MASK, normaliseName } from '../http/rewrite.ts';
import { Echoes, fold } from './echoes.ts';
import { isPicture, TERM } from './private-fields.ts';
import { hideContactDetails } from './private-text.ts';
import { isPrivate, type Place, type Shared, TASK, typedField, walkShared } from './share-walk.ts';
import { harmlessLength, isOrdinary, stemsOf, tellingParts } from './typed-words.ts';

/**
 * What a share must know of the whole session: a value `typed` in a field, a `private` value or the key to a link from
 * the store, and a word of the store's `catalog` or of an `item` in a cart.
 */
export type Finding = [kind: 'typed' | 'private' | 'catalog' | 'item', value: string, field?: string];

/** The longest task. */
const MAX_VALUE_LENGTH = 8000;
/** A shorter key or number turns up by chance, so it is masked only where it stands. */
const MIN_KEY_LENGTH = 7;
const PICTURE_FILE = /\.(?:png|jpe?g|webp|gif|svg|avif)(?:$|\?)/i;
const TIMESTAMP = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;
const PLAIN_KEY = /^[a-z_.-]*$/i;

function isPictureLink(text: string, { name, parent, field }: Place): boolean {
  return field === undefined && isPicture(name, parent) && /^https?:\/\/\S+$/i.test(text);
}

/** Hides contact details, and the keys in ids and links. A product's own page is public. */
function hideInText(
  text: string,
  place: Place,
  hide: Hide,
  hideLink = (link: string): string => hideInLink(link, hide),
): string {
  const masked = hideInIds(hideContactDetails(text, hide), hide);
  if (place.inCatalog && /^(?:url|checkouturl)$/.test(place.name)) return masked;
  // A link that is a whole member may be relative, or an app's.
  const isLink =
    /(?:url|uri|link|href|location)$/.test(place.name) && /^(?:\/|[a-z][a-z\d+.-]*:\/\/)\S+$/i.test(masked);
  return isLink ? hideLink(masked) : replaceLinks(masked, hideLink);
}

/** A map may be keyed by a person's name. */
function isTypedKey(key: string, parent: Place): boolean {
  return parent.field !== undefined && /[\s@]|^\+?\d{5}/.test(key);
}

export function findInShared(shared: Shared): Finding[] {
  const found: Finding[] = [];
  const note = (kind: Finding[0], value: string, field?: string): string => {
    if (value !== MASK && value !== '') found.push([kind, value.slice(0, MAX_VALUE_LENGTH), field]);
    return MASK;
  };
  const noteKey = (key: string): string => (key.length < MIN_KEY_LENGTH ? MASK : note('private', key));

  function leaf(text: string, place: Place): string {
    const field = typedField(place);
    const { name, parent, inCatalog } = place;
    if (field !== undefined) note('typed', text, field);
    else if (isPrivate(place)) note('private', text);
    else if (!isPictureLink(text, place)) {
      // What is in a catalog's links, such as a product's id, is no key to anything.
      hideInText(text, place, noteKey, (link) =>
        inCatalog || PICTURE_FILE.test(link) ? link : hideInLink(link, noteKey),
      );
      const kind = (inCatalog && /^(?:title|name)$/.test(name)) || name === 'merchant' ? 'catalog' : 'item';
      if (place.field === undefined && (kind === 'catalog' || (parent === 'item' && name === 'title')))
        for (const stem of stemsOf(text)) note(kind, stem);
    }
    return text;
  }

  function key(text: string, parent: Place): string {
    if (isTypedKey(text, parent)) note('typed', text, parent.field || 'body');
    return text;
  }

  walkShared(hideCardData(shared, 'record', { numbers: new Set(), onToken: noteKey }), { leaf, key });
  return found;
}

/** Masks what was typed, but for what is harmless or in the fields `shown`; its echoes; and the keys in links. */
export class ShareMask {
  readonly #shown: ReadonlySet<string>;
  readonly #shownValues = new Set<string>();
  /** Each typed value with its member's name, by which even a short one is known in a reply. */
  readonly #typedMembers = new Set<string>();
  readonly #sold = new Set<string>();
  readonly #echoes = new Echoes();
  readonly #typedEchoes = new Echoes();

  constructor(findings: readonly Finding[], shown: readonly string[] = []) {
    this.#shown = new Set(shown);
    const catalog = new Set<string>();
    for (const [kind, value, field = ''] of findings) {
      if (kind === 'catalog') catalog.add(value);
      if (kind === 'catalog' || kind === 'item') this.#sold.add(value);
      if (kind === 'typed' && this.#shown.has(field)) this.#shownValues.add(fold(value));
    }
    for (const [kind, value, field = ''] of findings) {
      if (this.#shownValues.has(fold(value))) continue;
      if (kind === 'private' && !isOrdinary(value)) this.#echoes.add(value);
      if (kind === 'typed') this.#learnTyped(value, field, catalog);
    }
  }

  apply<T extends Shared>(shared: T): T {
    return walkShared(hideCardData(shared), {
      leaf: (text, place, isNumber) => this.#leaf(text, place, isNumber),
      key: (key, parent) => {
        if (isTypedKey(key, parent)) return this.#shown.has(parent.field || 'body') ? key : MASK;
        return PLAIN_KEY.test(key) ? key : this.#text(key, parent);
      },
    });
  }

  #learnTyped(value: string, field: string, catalog: ReadonlySet<string>): void {
    const text = field === TASK ? value.slice(harmlessLength(value, this.#sold)) : value;
    this.#typedMembers.add(`${normaliseName(field.slice(field.lastIndexOf('.') + 1))} ${fold(value)}`);
    if (isOrdinary(text)) return;
    this.#echoes.addNumbers(text);
    for (const part of [...(field === TASK ? [] : [text]), ...tellingParts(text, catalog)]) {
      if (this.#shownValues.has(fold(part))) continue;
      this.#echoes.add(part);
      this.#typedEchoes.add(part);
    }
  }

  #leaf(text: string, place: Place, isNumber: boolean): string {
    const field = typedField(place);
    if (text === '' || (field !== undefined && this.#shown.has(field))) return text;
    if (field === TASK) {
      const length = harmlessLength(text, this.#sold);
      return length === text.length ? text : text.slice(0, length) + MASK;
    }
    if (field !== undefined) return MASK;
    if (isPrivate(place)) return this.#hide(text);
    // A guest called "Live" must not cost every hold its status. A discount's `code` is no term, though.
    const isTerm = TERM.test(place.name) && /^[a-z][a-z_/-]*$|^[A-Z]{3,7}$/.test(text);
    if (isTerm && (place.name !== 'code' || place.parent === 'failure' || text.includes('_'))) return text;
    if (place.name === 'systemprompt' || TIMESTAMP.test(text)) return text;
    if (place.field === undefined && this.#typedMembers.has(`${place.name} ${fold(text)}`)) return MASK;
    if (isNumber && text.length < MIN_KEY_LENGTH) return text;
    // A picture must load, so it loses only what was typed and then put in its query.
    if (isPictureLink(text, place)) return text.replace(/\?.*/, (query) => this.#typedEchoes.replace(query, MASK));
    return this.#text(text, place);
  }

  readonly #hide: Hide = (value) => (this.#shownValues.has(fold(value)) ? value : MASK);

  #text(text: string, place: Place): string {
    return this.#echoes.replace(hideInText(text, place, this.#hide), MASK);
  }
}
