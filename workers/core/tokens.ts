import { isObject, jsonPath } from './json.ts';
import { toJson } from './json-text.ts';
import { clip } from './text.ts';

export const TOKEN_METHOD =
  'Tokens are estimated, not counted: one for every four ASCII characters of the compact JSON, and one for each ' +
  'other character. Each model has its own tokenizer, so use the figures to compare, not to bill.';

const ASCII_PER_TOKEN = 4;

function weigh(text: string): number {
  const wide = text.length - text.replace(/[\u0080-\uffff]+/g, '').length;
  return (text.length - wide) / ASCII_PER_TOKEN + wide;
}

/** What a text, or a value written as JSON, costs a model to read. See `TOKEN_METHOD`. */
export function estimateTokens(value: unknown): number {
  return Math.ceil(weigh(typeof value === 'string' ? value : (toJson(value) ?? '')));
}

interface HeavyField {
  /** Such as `$.products[*].description`: the members of a list are added together. */
  path: string;
  tokens: number;
}

interface Field {
  parent: Field | null;
  /** Null stands for every member of a list. */
  key: string | null;
  tokens: number;
  children?: Map<string | null, Field>;
}

/** The plain values of a reply that cost the most, each with its key, heaviest first. */
export function heaviestFields(value: unknown, count = 5): HeavyField[] {
  const root: Field = { parent: null, key: null, tokens: 0 };
  const fields = [root];
  const childOf = (parent: Field, key: string | null): Field => {
    parent.children ??= new Map();
    const known = parent.children.get(key);
    if (known) return known;
    const child: Field = { parent, key, tokens: 0 };
    parent.children.set(key, child);
    fields.push(child);
    return child;
  };
  const pending: [unknown, Field][] = [[value, root]];
  for (const [member, field] of pending) {
    if (Array.isArray(member)) for (const item of member) pending.push([item, childOf(field, null)]);
    else if (isObject(member)) for (const key of Object.keys(member)) pending.push([member[key], childOf(field, key)]);
    else if (member !== undefined) field.tokens += weigh(`${label(field)}${toJson(member)}`);
  }
  return fields
    .filter((field) => field.tokens > 0)
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, count)
    .map((field) => ({ path: pathOf(field), tokens: Math.ceil(field.tokens) }));
}

function label(field: Field): string {
  return field.key === null ? '' : `"${field.key}":`;
}

function pathOf(field: Field): string {
  const steps: string[] = [];
  for (let step = field; step.parent; step = step.parent) {
    steps.push(step.key === null ? '[*]' : jsonPath([clip(step.key, 80)]).slice(1));
  }
  return `$${steps.reverse().join('')}`;
}
