import type { z } from 'zod';
import { asObject, isContainer, jsonPath, withDoubles } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { nearMiss } from '../../near-miss.ts';
import { ExactNumber, isNumber } from '../../numbers.ts';
import { clip } from '../../text.ts';
import { sketchAt } from './sketch.ts';

/** The kinds of issue that a rule of their own reports. */
export type IssueCode = 'missing' | 'not_integer' | 'wrong_sign' | 'not_one_total' | 'unlabelled_total' | 'no_lead';

/** One way in which a document departs from its version's schema. */
export interface SchemaIssue {
  path: string;
  segments: (string | number)[];
  /** The rest of a sentence that starts with the path: "is missing". */
  message: string;
  code?: IssueCode;
  /** The form that the member should have, when it is missing or of another type. */
  sketch?: string;
  /** A member beside a missing one that looks like a misspelling of it. */
  lookalike?: string;
  /** The official schema rejects this although the specification's prose asks for it. */
  schemaFault?: true;
}

export function issuesOf(model: z.ZodType, value: unknown, doubles: unknown = withDoubles(value)): SchemaIssue[] {
  const issues = new Map<string, SchemaIssue>();
  for (const issue of model.safeParse(doubles, { reportInput: true }).error?.issues ?? []) {
    const segments = issue.path.map((step) => (typeof step === 'number' ? step : String(step)));
    const path = jsonPath(segments);
    const schemaFault = issue.code === 'custom' && issue.params?.schemaFault === true;
    if (issues.has(path)) continue;
    // The model saw the nearest double, but the message quotes the store.
    const written = typeof issue.input === 'number' && valueAt(value, segments);
    const message = wording(written instanceof ExactNumber ? { ...issue, input: written as never } : issue);
    const code = codeOf(issue);
    const isMissing = code === 'missing';
    const sketch = (isMissing || issue.code === 'invalid_type') && sketchAt(model, segments);
    const lookalike = isMissing && lookalikeAt(value, segments);
    issues.set(path, {
      path,
      segments,
      message,
      ...(code && { code }),
      ...(sketch && { sketch }),
      ...(lookalike && { lookalike }),
      ...(schemaFault && { schemaFault }),
    });
  }
  return [...issues.values()];
}

export function valueAt(document: unknown, segments: SchemaIssue['segments']): unknown {
  return segments.reduce<unknown>((parent, step) => Object(parent)[step], document);
}

function codeOf(issue: z.core.$ZodIssue): IssueCode | undefined {
  if (issue.code === 'custom') return issue.params?.code;
  if (issue.input === undefined) return 'missing';
  if (issue.code === 'invalid_type' && issue.expected === 'number') return 'not_integer';
  return issue.code === 'too_small' && issue.minimum === 0 ? 'wrong_sign' : undefined;
}

function lookalikeAt(document: unknown, segments: SchemaIssue['segments']): string | undefined {
  const holder = valueAt(document, segments.slice(0, -1));
  return nearMiss(String(segments.at(-1)), Object.keys(asObject(holder)));
}

/** The issue in words, without a full stop. */
export function tellIssue({ path, message, lookalike }: SchemaIssue): string {
  return `${clip(path, 160)} ${message}${lookalike ? `, though ${describe(lookalike)} is there` : ''}`;
}

function wording(issue: z.core.$ZodIssue): string {
  if (issue.code !== 'custom' && issue.input === undefined) return 'is missing';
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${withArticle(issue.expected)}, not ${describe(issue.input)}`;
    case 'invalid_value':
      return `must be ${issue.values.map((value) => toJson(value)).join(' or ')}, not ${describe(issue.input)}`;
    case 'too_small':
      return issue.origin === 'number'
        ? `must be at least ${issue.minimum}, not ${describe(issue.input)}`
        : 'must not be empty';
    case 'too_big':
      return `must be at most ${issue.maximum}${issue.origin === 'string' ? ' characters long' : ''}`;
    case 'unrecognized_keys':
      return `must not have ${clip(issue.keys.join(', '), 80)}`;
    default:
      return typeof issue.input === 'string' || isNumber(issue.input)
        ? `${issue.message}, not ${describe(issue.input)}`
        : issue.message;
  }
}

function withArticle(type: string): string {
  return `${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type}`;
}

function describe(value: unknown): string {
  if (typeof value === 'string') return toJson(clip(value, 60));
  if (Array.isArray(value)) return value.length === 0 ? 'an empty array' : 'an array';
  return isContainer(value) ? 'an object' : clip(String(value), 60);
}
