import { isObject, type JsonObject } from '../../json.ts';
import { isNumber, type JsonNumber } from '../../numbers.ts';
import { operationFor } from '../../ucp/operations.ts';

const ID_NAME = /(^|_)ids?$|[a-z]Ids?$|^(cursor|after)$/;
/** A shorter id, such as "1", can belong to a line and to a product at once, or be any other word. */
const DISTINCTIVE_LENGTH = 8;

export type Id = string | JsonNumber;

export function isIdName(name: string): boolean {
  return ID_NAME.test(name);
}

export function isId(value: unknown): value is Id {
  return isNumber(value) || (typeof value === 'string' && value !== '');
}

/** The sort of thing that a member holds or names: `line_items` and `line_item_ids` agree, as do all catalog ids. */
export function sortOf(name: string, parent: string): string {
  if (name === 'id' || name === 'ids') return parent;
  const noun = name.replace(/^selected_|_ids?$/g, '').replace(/s$/, '');
  return /^(item|catalog|merchandise|input|(product_?)?(variant)?)$/.test(noun) ? 'item' : noun;
}

export function sortOfTool(tool: string): string {
  return sortOf(operationFor(tool)?.subject ?? 'resource', '');
}

/** Calls `change` on each id in a value, and gives a copy with its answers in their place. */
export function mapIds(
  value: unknown,
  sort: string,
  change: (id: Id, sort: string) => unknown,
  isIds = false,
): unknown {
  if (Array.isArray(value)) return value.map((element) => mapIds(element, sort, change, isIds));
  if (!isObject(value)) return isIds && isId(value) ? change(value, sort) : value;
  return Object.fromEntries(
    Object.entries(value).map(([name, member]) => [name, mapIds(member, sortOf(name, sort), change, isIdName(name))]),
  );
}

/** What each id of the recording is called in the replay. */
export class IdMap {
  readonly #bySort = new Map<string, Id>();
  readonly #distinctive = new Map<string, Id>();

  learn(sort: string, before: Id, after: Id): void {
    this.#bySort.set(`${sort} ${before}`, after);
    if (`${before}`.length >= DISTINCTIVE_LENGTH) this.#distinctive.set(`${before}`, after);
  }

  now(before: Id, sort: string): Id | undefined {
    return this.#bySort.get(`${sort} ${before}`) ?? this.#distinctive.get(`${before}`);
  }

  carryInto(args: JsonObject, tool: string): JsonObject {
    return mapIds(args, sortOfTool(tool), (id, sort) => this.now(id, sort) ?? id) as JsonObject;
  }

  /** For an id in the middle of a sentence or a link. */
  carryIntoText(text: string): string {
    const carry = (word: string): string => `${this.#distinctive.get(word) ?? word}`;
    return text.replace(/[^\s"'`(),]{8,}/g, carry).replace(/[\w-]{8,}/g, carry);
  }
}
