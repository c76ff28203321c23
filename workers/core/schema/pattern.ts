import type { Budget } from './budget.ts';
import { parsePattern, type Term } from './pattern-syntax.ts';

interface Subject {
  text: string;
  budget: Budget;
}

const PARSE_STEPS_PER_CHARACTER = 10;

/**
 * Tests a store's `pattern` without backtracking: every position that a match could have reached is carried forward
 * at once, and each step is paid for. Undefined when the pattern cannot be read or the budget ran out.
 */
export function matchesPattern(source: string, text: string, budget: Budget): boolean | undefined {
  if (!budget.spend(source.length * PARSE_STEPS_PER_CHARACTER + text.length)) return undefined;
  const term = parsePattern(source);
  if (typeof term === 'string') return undefined;
  const starts = [0];
  for (const character of text) starts.push((starts.at(-1) ?? 0) + character.length);
  const matched = advance(term, starts, { text, budget }).length > 0;
  return budget.exhausted ? undefined : matched;
}

export function matchesWhole(term: Term, text: string, budget: Budget): boolean {
  return advance(term, [0], { text, budget }).includes(text.length) && !budget.exhausted;
}

/** Every position at which `term` can end, when it begins at one of `from`. */
function advance(term: Term, from: number[], subject: Subject): number[] {
  if (from.length === 0 || !subject.budget.spend(from.length)) return [];
  switch (term.kind) {
    case 'character':
    case 'boundary':
      return from.flatMap((position) => {
        term.matcher.lastIndex = position;
        return term.matcher.test(subject.text) ? [term.matcher.lastIndex] : [];
      });
    case 'sequence':
      return term.terms.reduce((positions, next) => advance(next, positions, subject), from);
    case 'choice':
      return [...new Set(term.terms.flatMap((branch) => advance(branch, from, subject)))];
    case 'lookahead':
      return from.filter((position) => advance(term.term, [position], subject).length > 0 !== term.negated);
    case 'repeat':
      return repeat(term, from, subject);
  }
}

function repeat({ term, min, max }: Extract<Term, { kind: 'repeat' }>, from: number[], subject: Subject): number[] {
  let frontier = from;
  for (let count = 0; count < min && frontier.length > 0; count++) frontier = advance(term, frontier, subject);
  const reached = new Set(frontier);
  for (let count = min; count < max && frontier.length > 0; count++) {
    frontier = advance(term, frontier, subject).filter((position) => !reached.has(position));
    for (const position of frontier) reached.add(position);
  }
  return [...reached];
}
