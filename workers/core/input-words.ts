import type { z } from 'zod';
import { formatCount, plural } from './text.ts';

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};
const FORMATS: Record<string, string> = {
  url: 'a whole address, such as https://example.com/path',
  email: 'an email address, such as name@example.com',
  datetime: 'a date and time, such as 2027-01-31T12:00:00Z',
  date: 'a date, such as 2027-01-31',
};
/** How the validator's own sentences begin. Any other was written for its field, and stands. */
const VALIDATORS_OWN = /^(?:Invalid |Too (?:small|big)\b)/;

function oneOf(values: readonly unknown[]): string {
  return values.length === 1 ? `Must be ${values[0]}` : `Must be one of ${values.join(', ')}`;
}

function bound(origin: string, side: 'least' | 'most', limit: number, inclusive = true): string {
  if (origin === 'string') return `Must be at ${side} ${plural(limit, 'character')} long`;
  if (origin === 'array') return `Must have at ${side} ${plural(limit, 'entry', 'entries')}`;
  if (inclusive) return `Must be at ${side} ${formatCount(limit)}`;
  return `Must be ${side === 'least' ? 'more' : 'less'} than ${formatCount(limit)}`;
}

/** What is wrong with one field of a person's input, to follow the field's name. It has no full stop. */
export function plainMessage(issue: z.core.$ZodIssue): string {
  if (!VALIDATORS_OWN.test(issue.message)) return issue.message;
  switch (issue.code) {
    case 'invalid_type':
      if (issue.message.endsWith('received undefined')) return 'Is required';
      return `Must be ${TYPES[issue.expected] ?? issue.expected}`;
    case 'too_small':
      if (issue.origin === 'string' && issue.minimum === 1) return 'Must not be blank';
      return bound(issue.origin, 'least', Number(issue.minimum), issue.inclusive);
    case 'too_big':
      return bound(issue.origin, 'most', Number(issue.maximum), issue.inclusive);
    case 'invalid_value':
      return oneOf(issue.values);
    case 'invalid_format':
      return FORMATS[issue.format] ? `Must be ${FORMATS[issue.format]}` : 'Is not written in the form that it needs';
    case 'invalid_key':
      return issue.issues[0] ? plainMessage(issue.issues[0]) : 'Is not a name that is allowed';
    case 'invalid_union': {
      if ('options' in issue && Array.isArray(issue.options)) return oneOf(issue.options);
      const forms = issue.errors.flatMap(([first]) => (first ? plainMessage(first).replace(/^Must be /, '') : []));
      return forms.length > 0 ? `Must be ${[...new Set(forms)].join(', or ')}` : 'Is not one of the kinds allowed';
    }
    default:
      return 'Is not allowed';
  }
}

/** Of a value that fits no form of a union, what is wrong with it in the form that it came closest to. */
export function innermost(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const isOtherForm = (issues: z.core.$ZodIssue[]): boolean =>
    issues.some(({ code, path }) => (code === 'invalid_type' || code === 'invalid_value') && path.length === 0);
  const closest = issue.errors.find((issues) => !isOtherForm(issues));
  return closest?.flatMap((inner) => innermost({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}
