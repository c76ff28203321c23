import { hideCardData } from '../http/card-data.ts';
import { isObject, type JsonObject } from '../json.ts';
import { toJson } from '../json-text.ts';
import { byteLength, clip } from '../text.ts';

/** An event is one row, less its exchanges, and a row may hold 2 MB. */
const MAX_EVENT_BYTES = 1024 * 1024;

export interface FittedEvent {
  text: string;
  bytes: number;
}

function emptied(name: string, value: unknown): unknown {
  if (typeof value === 'string') return clip(value, 1000);
  if (Array.isArray(value)) return [];
  // The contract has these as objects in every event that names them.
  return isObject(value) && (name === 'arguments' || name === 'message') ? {} : null;
}

/** An event as JSON that has no card data and fits a row. Its largest members are emptied until it does, and named in `omitted`. */
export function fitEvent(given: JsonObject): FittedEvent {
  const event = hideCardData(given);
  const whole = toJson(event);
  let bytes = byteLength(whole);
  if (bytes <= MAX_EVENT_BYTES) return { text: whole, bytes };

  const members = Object.entries(event).map(([name, value]) => ({
    name,
    size: byteLength(toJson(value) ?? ''),
  }));
  const fitted = { ...event };
  const omitted: string[] = [];
  for (const { name, size } of members.sort((a, b) => b.size - a.size)) {
    if (bytes <= MAX_EVENT_BYTES) break;
    fitted[name] = emptied(name, event[name]);
    omitted.push(name);
    bytes -= size;
  }
  const text = toJson({ ...fitted, omitted });
  return { text, bytes: byteLength(text) };
}
