import { isContainer, isObject, mapLeaves } from '../json.ts';
import { mapMembers, type Sliced } from '../slices.ts';
import { hideInIds, hideInLink, isOpaque, replaceLinks } from './link-secrets.ts';

/** What stands in for a secret. Each secret has its own, so ids still differ, and links are still valid. */
export const ALIAS = /\bmasked-\d+\b/g;

const BUYER_LINK = '(?:continue|checkout|permalink|payment|invoice|redirect|status|cart|order|web)_?url';
const IS_BUYER_LINK = new RegExp(`${BUYER_LINK}$`, 'i');
const BUYER_LINK_IN_TEXT = new RegExp(`${BUYER_LINK}\\\\*"\\s{0,8}:\\s{0,8}\\\\*"([^"]{1,4096})`, 'gi');
/** The members of a cart or an order whose links are the same for everybody. */
const PUBLIC_MEMBER = /^(ucp|item|links|property|accommodation_type|policies|media)$|image/;
const ID_NAME = /(^|_)ids?$/;
/** Escapes are taken first, so that `%3D` or `\n` does not become the start of the word after it. */
const WORD = /%[\da-f]{2}|\\u[\da-f]{4}|\\[nrt]|[\w-]{6,}/gi;

/** A shorter secret, or a plain number, is masked only in its link: elsewhere it would match by chance. */
function isDistinctive(word: string): boolean {
  return word.length >= (/^\d+$/.test(word) ? 16 : 6) && isOpaque(word);
}

/** Masks the keys that open a cart, a checkout or an order, in files that leave the machine. */
export class CartSecrets {
  readonly #aliases = new Map<string, string>();
  readonly #echoes = new Set<string>();
  /** An id that is also in a link stays, since the store's engineer needs it to find the order. */
  readonly #ids = new Set<string>();

  /** Learns the secrets in a value, and gives it without them or any learned before. */
  mask<T>(value: T): T {
    this.learn(value);
    return this.#hider()(value) as T;
  }

  /** As `mask`, for a value with long lists. */
  *maskSliced<T extends object>(value: T): Sliced<T> {
    yield* mapMembers(value, (member, name) => this.learn(member, name));
    return yield* mapMembers(value, this.#hider());
  }

  #hider(): (value: unknown) => unknown {
    // A recording repeats most of its strings many times.
    const done = new Map<string, string>();
    return (value) =>
      mapLeaves(value, (leaf) => {
        if (typeof leaf !== 'string') return leaf;
        if (!done.has(leaf)) done.set(leaf, this.#masked(leaf));
        return done.get(leaf);
      });
  }

  learn(value: unknown, name = '', isPrivate = false): void {
    if (typeof value === 'string') this.#learnText(value, name, isPrivate);
    if (!isContainer(value)) return;
    const isResource = isObject(value) && ['line_items', 'stays', 'messages'].some((member) => member in value);
    for (const [key, member] of Object.entries(value))
      this.learn(member, Array.isArray(value) ? name : key, (isPrivate || isResource) && !PUBLIC_MEMBER.test(key));
  }

  #learnText(text: string, name: string, isPrivate: boolean): void {
    const note = (secret: string): string => {
      for (const word of secret.match(WORD) ?? []) if (isDistinctive(word)) this.#echoes.add(word);
      return secret;
    };
    if (ID_NAME.test(name)) this.#ids.add(text);
    if (!IS_BUYER_LINK.test(name) && !/[=%/"]/.test(text)) return;
    hideInIds(text, note);
    if (IS_BUYER_LINK.test(name)) hideInLink(text, note);
    else if (isPrivate) replaceLinks(text, (link) => hideInLink(link, note));
    for (const [, link = ''] of text.matchAll(BUYER_LINK_IN_TEXT)) hideInLink(link, note);
  }

  readonly #aliasFor = (secret: string): string => {
    if (secret.search(ALIAS) === 0) return secret;
    const alias = this.#aliases.get(secret) ?? `masked-${this.#aliases.size + 1}`;
    this.#aliases.set(secret, alias);
    return alias;
  };

  #masked(value: string): string {
    const text = hideInIds(value, this.#aliasFor);
    return this.#echoes.size === 0
      ? text
      : text.replace(WORD, (word) => (this.#echoes.has(word) && !this.#ids.has(word) ? this.#aliasFor(word) : word));
  }
}
