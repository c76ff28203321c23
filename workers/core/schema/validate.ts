import { matchesPattern } from './pattern.ts';
import { type ArgumentError, findErrors } from './walk.ts';

/** Where arguments do not fit a store's schema. The UI calls `findErrors` itself, to load the matcher only when needed. */
export function validateArguments(schema: unknown, args: unknown): ArgumentError[] {
  return findErrors(schema, args, matchesPattern);
}
