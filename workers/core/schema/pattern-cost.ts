import type { Budget } from './budget.ts';
import { compile } from './pattern.ts';
import type { Term } from './pattern-syntax.ts';

const MANY_REPEATS = 10;
const LONGEST_SAMPLE = 64;
const STEPS_PER_CHARACTER = 10;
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
  const tests = branches.map((branch) => wholeMatcher(branch, budget));
  const ways = (text: string): number => (budget.spend(tests.length) ? tests.filter((test) => test(text)).length : 0);
  return samples.some((text) => {
    const found = text === '' ? 0 : ways(text);
    return found > 1 || (found === 1 && ways(text + text) > 0);
  });
}

/** RE2 has no lookahead, so each is left out of the expression and tried on the text by itself. */
function wholeMatcher(term: Term, budget: Budget): (text: string) => boolean {
  const conditions: ((text: string) => boolean)[] = [];
  const write = (part: Term): string => {
    if (!budget.spend(STEPS_PER_CHARACTER)) return '';
    if ('matcher' in part) return part.kind === 'boundary' ? part.matcher.source : classOf(part.matcher);
    if ('terms' in part) return `(?:${part.terms.map(write).join(part.kind === 'choice' ? '|' : '')})`;
    const inner = `(?:${write(part.term)})`;
    if (part.kind === 'repeat') return `${inner}{${part.min},${part.max > LONGEST_SAMPLE ? '' : part.max}}`;
    const ahead = compile(inner, part.term, budget);
    conditions.push((text) => ahead(text) === !part.negated);
    return '';
  };
  const whole = compile(`^${write(term)}$`, term, budget);
  return (text) => whole(text) === true && conditions.every((holds) => holds(text));
}

/** Samples are made of the alphabet, so its letters are all that a class needs. The NUL keeps it from being empty. */
function classOf(matcher: RegExp): string {
  const letters = ALPHABET.filter((letter) => matcher.test(letter));
  return `[\0${letters.join('').replace(/\W/g, '\\$&')}]`;
}

/** A short text that the term should match, with each optional part taken `optional` times. */
function sample(term: Term, optional: 0 | 1, budget: Budget): string {
  if (!budget.spend()) return '';
  switch (term.kind) {
    case 'character':
      return ALPHABET.find((letter) => term.matcher.test(letter)) ?? '';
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
