import type { JsonObject } from '../json.ts';
import { isInteger, isNumber } from '../numbers.ts';

export const JSON_TYPES: readonly string[] = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null'];

/** The real JSON Schema types that a schema names, whether as one word or as a list. */
export function typesOf(schema: JsonObject): string[] {
  const { type } = schema;
  return JSON_TYPES.filter((name) => (Array.isArray(type) ? type.slice(0, 16).includes(name) : type === name));
}

export function typeOfValue(value: unknown): string {
  if (value === null) return 'null';
  if (isNumber(value)) return 'number';
  return Array.isArray(value) ? 'array' : typeof value;
}

export function fitsType(value: unknown, types: string[]): boolean {
  return types.includes(typeOfValue(value)) || (types.includes('integer') && isInteger(value));
}

/** Such as "a string or null". */
export function nameTypes(types: string[]): string {
  return types.map((type) => (type === 'null' ? type : `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}`)).join(' or ');
}
