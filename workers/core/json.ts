import { fromJson, toJson } from './json-text.ts';
import { compareNumbers, ExactNumber, isNumber, nearestDouble } from './numbers.ts';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return isContainer(value) && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The members of a list that are objects; anything else counts as an empty list. */
export function objectsIn(value: unknown): JsonObject[] {
  return asArray(value).filter(isObject);
}

export function stringsIn(value: unknown): string[] {
  return asArray(value).filter((member) => typeof member === 'string');
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !(value instanceof ExactNumber);
}

/** `===`, but two long numbers of one value are the same too. */
export function isSame(one: unknown, other: unknown): boolean {
  return one === other || (isNumber(one) && isNumber(other) && compareNumbers(one, other) === 0);
}

/** Replaces what is neither a list nor a plain object, at any depth. Only the parts that change are copied. */
export function mapLeaves(value: unknown, replace: (leaf: unknown) => unknown): unknown {
  const isList = Array.isArray(value);
  if (!isList && (!isContainer(value) || Object.prototype.toString.call(value) !== '[object Object]'))
    return replace(value);
  const holder = value as JsonObject;
  let copy: JsonObject | undefined;
  for (const key of isList ? value.keys() : Object.keys(holder)) {
    const member = mapLeaves(holder[key], replace);
    if (Object.is(member, holder[key])) continue;
    copy ??= (isList ? [...value] : { ...holder }) as JsonObject;
    copy[key] = member;
  }
  return copy ?? value;
}

/** For code that takes only doubles, such as a zod model or another window. */
export function withDoubles(value: unknown): unknown {
  return mapLeaves(value, (leaf) => (leaf instanceof ExactNumber ? nearestDouble(leaf) : leaf));
}

/** Undefined when the text is not JSON. It sets no bounds: text straight from a store goes to `net/parse-json.ts`. */
export function tryParse(text: string | null | undefined): unknown {
  try {
    return fromJson(text ?? '');
  } catch {
    return undefined;
  }
}

/** Writes an RFC 9535 path such as `$.ucp.services["dev.ucp.shopping"][0]`. */
export function jsonPath(segments: readonly PropertyKey[]): string {
  const steps = segments.map((segment) => {
    if (typeof segment === 'number') return `[${segment}]`;
    const name = String(segment);
    return /^[A-Za-z_]\w*$/.test(name) ? `.${name}` : `[${toJson(name)}]`;
  });
  return `$${steps.join('')}`;
}
