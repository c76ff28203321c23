import { isObject } from '../json.ts';
import { toJson } from '../json-text.ts';
import { clip } from '../text.ts';
import { escapeUntrusted, sizeOf, untrusted } from './for-model.ts';

/** The most entries of a list and characters of a text, each pair tried in turn. */
const CUTS = [
  [20, 500],
  [8, 200],
  [4, 120],
  [2, 80],
  [1, 40],
] as const;

function shortened(value: unknown, entries: number, characters: number): unknown {
  const within = (each: unknown): unknown => shortened(each, entries, characters);
  if (typeof value === 'string') return clip(value, characters);
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, within(each)]));
  if (!Array.isArray(value)) return value;
  return [
    ...value.slice(0, entries).map(within),
    ...(value.length > entries ? [`…${value.length - entries} more`] : []),
  ];
}

/** A store's JSON within `maxBytes`. Cutting off its end would lose a checkout's totals, so its lists and texts are cut. */
export function shortJson(value: unknown, maxBytes: number): string {
  const fits = (text: string): boolean => text.length <= maxBytes && sizeOf(escapeUntrusted(text)) <= maxBytes;
  let text = toJson(value ?? null);
  let note = '';
  for (const [entries, characters] of CUTS) {
    if (fits(text)) break;
    text = toJson(shortened(value, entries, characters));
    note = ` (left out at each "…": a list past entry ${entries}, a text past character ${characters})`;
  }
  return untrusted(text, maxBytes) + note;
}
