import { ALIAS } from '../../http/cart-secrets.ts';
import { MASK } from '../../http/secrets.ts';
import { asObject, asString, isContainer, isObject, isSame, type JsonObject, jsonPath } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { type Id, type IdMap, isId, isIdName, sortOf } from './ids.ts';

/** One difference. A missing `before` means added, and a missing `after` removed. */
export interface Change {
  path: string;
  /** The path with each entry of a list named by its `type`, or else `*`. */
  member: string;
  before?: unknown;
  after?: unknown;
}

interface Place {
  path: PropertyKey[];
  member: string;
  sort: string;
  /** The member's name, which a list passes on to its elements. */
  name: string;
}

/** Made anew for each cart, checkout or order, like an id. */
const ONE_OFF = /^(continue_url|checkout_url|permalink_url|order_permalink_url|pincode|timestamp)$|_at$/;
const TIME = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?/g;
const UUID = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi;
const ORIGIN = /\bhttps?:\/\/[^\s/"']+/g;
const LABELS = ['sku', 'title', 'name', 'label', 'code', 'type'];

function labelOf(element: unknown): string | undefined {
  if (!isContainer(element)) return steady(toJson(element));
  const object = asObject(element);
  const named = { ...asObject(object.item), ...object };
  const label = LABELS.map((name) => named[name]).find((value) => typeof value === 'string');
  return label as string | undefined;
}

function idOf(element: unknown): Id | undefined {
  const { id } = asObject(element);
  return isId(id) ? id : undefined;
}

/** What makes two elements the same one, surest first. Last, those with no label go by position. */
const IDENTITIES: ((id: unknown, label: string | undefined) => unknown)[] = [
  (id, label) => (id === undefined ? undefined : `${id} ${label}`),
  (_id, label) => label,
  (id) => (id === undefined ? undefined : `${id}`),
  (_id, label) => (label === undefined ? 'next' : undefined),
];

/** For each element of `before` that is still there, its index in `after`. */
function align(before: unknown[], after: unknown[], idNow: (id: Id) => unknown): Map<number, number> {
  const pairs = new Map<number, number>();
  const taken = new Set<number>();
  for (const identity of IDENTITIES) {
    const waiting = new Map<unknown, number[]>();
    for (let index = after.length - 1; index >= 0; index--) {
      const key = taken.has(index) ? undefined : identity(idOf(after[index]), labelOf(after[index]));
      if (key !== undefined) (waiting.get(key) ?? waiting.set(key, []).get(key))?.push(index);
    }
    for (const [index, element] of before.entries()) {
      const id = idOf(element);
      const key = pairs.has(index) ? undefined : identity(id && idNow(id), labelOf(element));
      const match = waiting.get(key)?.pop();
      if (match === undefined) continue;
      pairs.set(index, match);
      taken.add(match);
    }
  }
  return pairs;
}

/** Walks a recorded payload beside a new one. It learns the new ids as it goes, and notes every other difference. */
class Comparison {
  readonly changes: Change[] = [];
  readonly #ids: IdMap;

  constructor(ids: IdMap) {
    this.#ids = ids;
  }

  walk(before: unknown, after: unknown, place: Place): void {
    if (before === MASK) return;
    if (Array.isArray(before) && Array.isArray(after)) this.#lists(before, after, place);
    else if (isObject(before) && isObject(after)) this.#objects(before, after, place);
    else if (isIdName(place.name) && isId(before) && isId(after)) this.#ids.learn(place.sort, before, after);
    else if (!isSame(before, after))
      this.changes.push({ path: jsonPath(place.path), member: place.member, before, after });
  }

  #objects(before: JsonObject, after: JsonObject, place: Place): void {
    for (const name of new Set([...Object.keys(before), ...Object.keys(after)])) {
      const [was, is] = [before, after].map((object) => (Object.hasOwn(object, name) ? object[name] : undefined));
      const isOneOff = ONE_OFF.test(name) || (name === 'label' && /^(order|confirmation)$/.test(place.name));
      if (isOneOff && isId(was) && isId(is)) continue;
      this.walk(was, is, {
        path: [...place.path, name],
        member: place.member + jsonPath([name]).slice(1),
        sort: sortOf(name, place.sort),
        name,
      });
    }
  }

  #lists(before: unknown[], after: unknown[], place: Place): void {
    const at = (index: number, element: unknown): Place => ({
      ...place,
      path: [...place.path, index],
      member: `${place.member}[${asString(asObject(element).type) ?? '*'}]`,
    });
    const pairs = isIdName(place.name)
      ? new Map(before.slice(0, after.length).map((_, index) => [index, index]))
      : align(before, after, (id) => this.#ids.now(id, place.sort) ?? id);
    for (const [index, element] of before.entries()) {
      const match = pairs.get(index);
      // A list of ids refers to things that are learned where they are described.
      if (match === undefined || !isIdName(place.name))
        this.walk(element, match === undefined ? undefined : after[match], at(match ?? index, element));
    }
    const matched = new Set(pairs.values());
    for (const [index, element] of after.entries())
      if (!matched.has(index)) this.walk(undefined, element, at(index, element));
  }
}

function steady(text: string): string {
  return text.replace(TIME, 'time').replace(UUID, 'uuid').replace(ORIGIN, 'origin').replace(ALIAS, 'masked');
}

/** What differs between two payloads, leaving aside ids, times, and the address that the store is reached at. */
export function comparePayloads(
  before: unknown,
  after: unknown,
  ids: IdMap,
  sort: string,
  mask = (text: string): string => text,
): Change[] {
  const comparison = new Comparison(ids);
  comparison.walk(before, after, { path: [], member: '$', sort, name: '' });
  // Text is judged last, once every id that it may mention is known.
  return comparison.changes.filter(({ before: was, after: is }) => {
    if (typeof was !== 'string' || typeof is !== 'string') return true;
    return !was.includes(MASK) && steady(mask(ids.carryIntoText(was))) !== steady(mask(is));
  });
}
