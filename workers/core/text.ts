import { toJson } from './json-text.ts';

/** Shortens untrusted text for use inside a sentence, without splitting a surrogate pair. */
export function clip(text: string, maxLength = 200): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** A whole number with commas between its thousands. */
export function formatCount(count: number): string {
  // `toLocaleString` would load the locale data, which costs the command more than a round trip to a nearby store.
  return Number.isInteger(count) ? String(count).replace(/\B(?=(?:\d{3})+$)/g, ',') : String(count);
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

/** The size of text as UTF-8. */
export function byteLength(text: string): number {
  return /[\u0080-\uffff]/.test(text) ? new TextEncoder().encode(text).length : text.length;
}

/** One UTF-16 code unit as JSON and JavaScript escape it. */
export function escapeUnicode(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Any value of a store's, fit for a sentence. `String` would throw on an object with a member named `toString`. */
export function formatValue(value: unknown, maxLength = 80): string {
  return clip(typeof value === 'string' ? value : (toJson(value) ?? 'nothing'), maxLength);
}

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'", '#039': "'", nbsp: ' ' };

/** Undoes the escapes that HTML templates commonly write. */
export function decodeEntities(html: string): string {
  return html.replace(/&(#?\w{2,4});/g, (entity, name) => ENTITIES[name] ?? entity);
}

/** As in "MCP and REST". */
export function listTransports(transports: readonly string[], conjunction = 'and'): string {
  return transports.map((name) => name.toUpperCase()).join(` ${conjunction} `);
}
