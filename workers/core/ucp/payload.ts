import { asObject, asString, isContainer, isObject, type JsonObject, objectsIn, tryParse } from '../json.ts';
import { isNumber } from '../numbers.ts';

/** The text blocks of an MCP result. */
export function textsOf(result: unknown): string[] {
  return objectsIn(asObject(result).content).flatMap((block) => asString(block.text) ?? []);
}

/**
 * The business object in an MCP result: `structuredContent`, else JSON text, else (January's examples) the bare result.
 * Prose gives null, since we never invent data from it. `parse` gives undefined for text that it will not read.
 */
export function payloadOf(result: unknown, parse: (text: string) => unknown = tryParse): unknown {
  if (!isObject(result)) return Array.isArray(result) ? result : null;
  const structured = result.structuredContent;
  if (isContainer(structured) && Object.keys(structured).length > 0) return structured;
  for (const text of textsOf(result)) {
    const value = /^\s*[[{]/.test(text) ? parse(text) : undefined;
    if (isContainer(value)) return value;
  }
  if (isObject(structured)) return structured;
  return Array.isArray(result.content) || 'isError' in result ? null : result;
}

/** Ids are strings in the protocol, and numbers in some stores. An empty one is no id. */
export function readId(value: unknown): string | null {
  if (isNumber(value)) return String(value);
  return asString(value) || null;
}

/** The version that a reply says it is in, which need not be the profile's. */
export function replyVersion(payload: unknown): string | null {
  return asString(asObject(asObject(payload).ucp).version) ?? null;
}

/** The first of these members that is a non-empty string. */
export function firstText(object: JsonObject, ...names: string[]): string | null {
  return names.map((name) => asString(object[name])).find(Boolean) ?? null;
}
