import { RE2JS } from 're2js';
import type { Budget } from './budget.ts';
import { compileNatively, parsePattern, type Term } from './pattern-syntax.ts';

const STEPS_PER_SOURCE_CHARACTER = 10;
const STEPS_PER_UNICODE_CLASS = 1000;
const TRANSITIONS_PER_STEP = 16;

/** Undefined when the budget ran out. */
type Matcher = (text: string) => boolean | undefined;

/** Tests a store's `pattern` without backtracking. Undefined when RE2 cannot take it or the budget ran out. */
export function matchesPattern(source: string, text: string, budget: Budget): boolean | undefined {
  if (!budget.spend(source.length * STEPS_PER_SOURCE_CHARACTER)) return undefined;
  const term = parsePattern(source);
  const native = typeof term !== 'string' && compileNatively(source);
  if (!native || !budget.spend((source.split(/\\p/i).length - 1) * STEPS_PER_UNICODE_CLASS)) return undefined;
  return compile(RE2JS.translateRegExp(native), term, budget)(text);
}

/** `source` is `term` in RE2's syntax. Compiling and matching are paid for beforehand, as neither can be stopped. */
export function compile(source: string, term: Term, budget: Budget): Matcher {
  const size = sizeOf(term);
  try {
    const program = budget.spend(size) ? RE2JS.compile(source) : undefined;
    return (text) => (budget.spend((size * text.length) / TRANSITIONS_PER_STEP) ? program?.test(text) : undefined);
  } catch {
    return () => undefined;
  }
}

/** About how many instructions RE2 makes of it: a counted repetition is written out. It refuses one past 1,000. */
function sizeOf(term: Term): number {
  if ('matcher' in term) return 1;
  if ('terms' in term) return term.terms.reduce((sum, part) => sum + sizeOf(part), 1);
  const copies = term.kind === 'repeat' ? (term.max === Infinity ? term.min : term.max) : 1;
  return (sizeOf(term.term) + 1) * Math.max(1, Math.min(copies, 1000));
}
