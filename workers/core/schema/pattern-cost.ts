import type { Budget } from './budget.ts';
import { matchesWhole } from './pattern.ts';
import type { Term } from './pattern-syntax.ts';

const MANY_REPEATS = 10;
const LONGEST_SAMPLE = 64;
const ALPHABET = [...'a0A', ...Array.from({ length: 95 }, (_, index) => String.fromCharCode(32 + index))];

/**
 * True when a repeated group can match one text in two ways, as in `(a+)+` or `(a|a)*`. A backtracking engine, which
 * is what most agents have, then tries exponentially many. It looks for a witness, so it can miss a case.
 */
export function backtracksBadly(term: Term, budget: Budget): boolean {
  if ('matcher' in term) return false;
  if ('terms' in term) return term.terms.some((part) => backtracksBadly(part, budget));
  const repeated = term.kind === 'repeat' && term.max >= MANY_REPEATS && term.term.kind === 'choice';
  return (repeated && isAmbiguous(term.term, budget)) || backtracksBadly(term.term, budget);
}

function isAmbiguous(group: Term, budget: Budget): boolean {
  const branches = 'terms' in group ? group.terms : [group];
  const samples = branches.flatMap((branch) => [sample(branch, 0, budget), sample(branch, 1, budget)]);
  return samples.some((text) => {
    const ways = text === '' ? 0 : branches.filter((branch) => matchesWhole(branch, text, budget)).length;
    return ways > 1 || (ways === 1 && matchesWhole(group, text + text, budget));
  });
}

/** A short text that the term should match, with each optional part taken `optional` times. */
function sample(term: Term, optional: 0 | 1, budget: Budget): string {
  if (!budget.spend()) return '';
  switch (term.kind) {
    case 'character':
      return ALPHABET.find((character) => matchesWhole(term, character, budget)) ?? '';
    case 'sequence':
      return term.terms.map((part) => sample(part, optional, budget)).join('');
    case 'choice':
      return term.terms[0] ? sample(term.terms[0], optional, budget) : '';
    case 'repeat':
      return sample(term.term, optional, budget)
        .repeat(Math.min(Math.max(term.min, optional), LONGEST_SAMPLE))
        .slice(0, LONGEST_SAMPLE);
    default:
      return '';
  }
}
