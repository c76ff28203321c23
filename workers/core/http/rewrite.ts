import { isObject, tryParse } from '../json.ts';
import { toJson } from '../json-text.ts';
import { limits } from '../limits.ts';
import { ExactNumber, isNumber } from '../numbers.ts';

export const MASK = '[masked]';

/** How to change the leaves of a value. `Place` is whatever it needs to know of the members above one. */
export interface Rewriter<Place> {
  /** The place of a member, or undefined to leave all of it alone. */
  enter(parent: Place, key: string): Place | undefined;
  /** A string, the prose around JSON in a string, or a number as it was written. */
  leaf(text: string, place: Place, isNumber: boolean): string;
  key?(key: string, parent: Place): string;
}

/** Room for a reply at the depth limit, inside an event. Anything deeper is masked unread. */
const MAX_DEPTH = limits.jsonDepth + 32;
const JSON_START = /\[\s{0,64}(?=\{\s*"|")|\{(?=\s*")|^\s*\[(?=\s*[\d[])/g;
/** A mark, a string that may be cut short (with the colon that makes it a key), a number or a literal. */
const TOKEN =
  /(\s*)(?:([{}[\],])|"([^"\\]*(?:\\.[^"\\]*)*)(?:("\s*:|")|\\?[^"\\]*$)|(-?\d[\d.eE+-]*)(?=\s*(?:[,\]}]|$))|true|false|null)/y;

/** A member's name without its letter case or punctuation. */
export function normaliseName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/**
 * Rewrites every leaf of `value`, also in JSON that lies inside a string: a body, an event stream, the text copy of an
 * MCP result. That JSON may be cut short, and keeps its layout and its numbers. What does not change is not copied.
 */
export function rewrite<T, Place>(value: T, root: Place, rewriter: Rewriter<Place>): T {
  return walk(value, root, rewriter, 0) as T;
}

function walk<Place>(value: unknown, place: Place | undefined, rewriter: Rewriter<Place>, depth: number): unknown {
  if (place === undefined) return value;
  if (depth > MAX_DEPTH) return MASK;
  if (typeof value === 'string') return walkText(value, place, rewriter, depth);
  if (isNumber(value) || value instanceof ExactNumber) {
    const text = rewriter.leaf(String(value), place, true);
    return text === String(value) ? value : text;
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => walk(item, place, rewriter, depth + 1));
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  if (!isObject(value)) return value;
  let changed = false;
  const members = Object.entries(value).map(([key, member]) => {
    const newKey = rewriter.key?.(key, place) ?? key;
    const rewritten = walk(member, rewriter.enter(place, key), rewriter, depth + 1);
    changed ||= rewritten !== member || newKey !== key;
    return [newKey, rewritten];
  });
  return changed ? Object.fromEntries(members) : value;
}

function walkText<Place>(text: string, place: Place, rewriter: Rewriter<Place>, depth: number): string {
  let written = '';
  for (let at = 0; at < text.length; ) {
    JSON_START.lastIndex = at;
    const start = JSON_START.exec(text)?.index ?? text.length;
    if (start > at) written += rewriter.leaf(text.slice(at, start), place, false);
    if (start === text.length) break;
    const json = walkJson(text, start, place, rewriter, depth);
    written += json.written;
    at = json.end;
  }
  return written;
}

/** Reads from `start` until the JSON there is closed, or turns out not to be JSON. */
function walkJson<Place>(
  text: string,
  start: number,
  root: Place,
  rewriter: Rewriter<Place>,
  depth: number,
): { written: string; end: number } {
  const parents: (Place | undefined)[] = [];
  let place: Place | undefined = root;
  let written = '';
  let copied = start;
  let end = start;
  do {
    TOKEN.lastIndex = end;
    const token = TOKEN.exec(text);
    if (!token) break;
    // By index, since destructuring a list is slow until the engine has optimised it.
    const { 0: whole, 1: space = '', 2: mark, 3: quoted, 4: close = '', 5: number } = token;
    end += whole.length;
    let replacement: string | undefined;
    if (mark === '{' || mark === '[') parents.push(place);
    else if (mark === '}' || mark === ']') place = parents.pop();
    else if (quoted !== undefined && close.endsWith(':')) {
      const parent = parents[parents.length - 1];
      if (parent === undefined) continue;
      const key = decode(quoted);
      const newKey = rewriter.key?.(key, parent) ?? key;
      place = rewriter.enter(parent, key);
      if (newKey !== key) replacement = toJson(newKey).slice(0, -1) + close;
    } else if (place === undefined) continue;
    else if (number !== undefined) {
      const leaf = rewriter.leaf(number, place, true);
      if (leaf !== number) replacement = toJson(leaf);
    } else if (quoted !== undefined) {
      const before = decode(quoted);
      const after = walk(before, place, rewriter, depth + 1) as string;
      if (after !== before) replacement = toJson(after).slice(0, -1) + close;
    }
    if (replacement === undefined) continue;
    written += text.slice(copied, end - whole.length + space.length) + replacement;
    copied = end;
  } while (parents.length > 0);
  return { written: written + text.slice(copied, end), end };
}

function decode(quoted: string): string {
  if (!quoted.includes('\\')) return quoted;
  return (tryParse(`"${quoted.replace(/\\u[\da-f]{0,3}$/i, '')}"`) as string | undefined) ?? quoted;
}
