import { jsonValueOf } from '../http/parse-json.ts';
import { asObject, asString, isContainer, type JsonObject, jsonPath } from '../json.ts';
import { toJson } from '../json-text.ts';
import { readId } from '../ucp/payload.ts';
import type { Entry, ToolEntry } from './conversation.ts';

/** An id or a payment token in a call, which has to have come from somewhere. */
export interface Reference {
  path: string;
  value: string;
  isToken: boolean;
}

type Path = readonly (string | number)[];

const ID_NAME = /^(?:ids?|sku|handle|cursor|token)$|_ids?$|[a-z]I[dD]s?$/;
/** The caller chooses the ids of these itself. */
const CALLERS_OWN =
  /^\$\.(?:_?meta|request_?id)|\.(?:context|signals|attribution|buyer|guest_assignments|line_item_ids|selected_(?:destination|instrument)_id)\b|\.(?:instruments|destinations|methods|groups|guests|line_items)\[\d+\]\.id$/i;
const MAX_REFERENCES = 100;

function idsIn(value: unknown, at: Path = []): Reference[] {
  if (isContainer(value)) {
    const isList = Array.isArray(value);
    return Object.entries(value).flatMap(([key, member]) => idsIn(member, [...at, isList ? Number(key) : key]));
  }
  const name = at.findLast((step) => typeof step === 'string') ?? '';
  const id = ID_NAME.test(name) ? (readId(value) ?? asString(value) ?? null) : null;
  return id === null ? [] : [{ path: jsonPath(at), value: id, isToken: name === 'token' }];
}

export function referencesIn(args: JsonObject): Reference[] {
  return idsIn(args)
    .filter(({ path }) => !CALLERS_OWN.test(path))
    .slice(0, MAX_REFERENCES);
}

/** Undefined for a reply in prose, and for one that was cut short. */
export function payloadShown({ reply, text }: ToolEntry): unknown {
  return reply ? reply.payload : jsonValueOf(text);
}

/** A plain word counts only after a label, or "roses" would be an id that "Buy roses" had given. */
function mentions(text: string, id: string): boolean {
  const isWord = /^[\p{L} ]+$/u.test(id);
  for (let at = text.indexOf(id); at >= 0; at = text.indexOf(id, at + 1)) {
    const before = text.slice(Math.max(at - 20, 0), at);
    const isWhole = !/[\w-]$/.test(before) && !/[\w-]/.test(text.charAt(at + id.length));
    if (isWhole && (!isWord || /(?:id|item|variant|sku|token)\W{1,4}$/i.test(before))) return true;
  }
  return false;
}

/** Who showed each id to the caller, if anyone did. An error that repeats an id does not vouch for it. */
export function sourcesOfIds(entries: readonly Entry[], tool: unknown): (id: string) => 'store' | 'person' | null {
  const listed = new Set<string>();
  const prose = [toJson(tool)];
  for (const entry of entries) {
    if (entry.role !== 'tool' || entry.error) continue;
    const payload = payloadShown(entry);
    if (!isContainer(payload)) prose.push(entry.text);
    for (const { value } of idsIn(payload)) listed.add(value);
    // A page's tool may answer with prose inside JSON, or name an id by any word.
    if (isContainer(payload) && !('ucp' in asObject(payload))) prose.push(toJson(payload));
  }
  return (id) => {
    if (id.trim() === '') return null;
    if (listed.has(id) || prose.some((text) => mentions(text, id))) return 'store';
    return entries.some((entry) => entry.role === 'user' && mentions(entry.text, id)) ? 'person' : null;
  };
}
