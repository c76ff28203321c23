import type { Grade } from '../../contract/common.ts';
import type { Severity } from './rule.ts';

const FLOORS = Object.entries({ A: 0.9, B: 0.8, C: 0.7, D: 0.6 }) as [Grade, number][];

interface Scale<Result> {
  /** What a score of 1 is worth, and what there is before any rule has cost anything. */
  points: number;
  start?: number;
  cost(severity: Severity, broken: Result): number;
  /** The best that can be had, in points and as a letter. */
  ceiling?: number;
  cap?: Grade;
  floor?: number;
}

/** Each broken rule costs points once. Out of 100 they are whole, so that the score has two decimals. */
export function grade<Result extends { severity?: Severity }>(
  results: readonly Result[],
  scale: Scale<Result>,
): { grade: Grade; score: number } {
  const { points, start = points, cost, ceiling = points, cap = 'A', floor = 0 } = scale;
  const earned = results.reduce((left, each) => left - (each.severity ? cost(each.severity, each) : 0), start);
  const kept = Math.max(floor, Math.min(earned, ceiling));
  const score = (points === 100 ? Math.round(kept) : kept) / points;
  return { grade: capGrade(FLOORS.find(([, least]) => score >= least)?.[0] ?? 'F', cap), score };
}

export function isWorse(grade: Grade, than: Grade): boolean {
  return grade > than;
}

/** Lowers a grade to `ceiling` when it is better than that. */
function capGrade(grade: Grade, ceiling: Grade): Grade {
  return isWorse(ceiling, grade) ? ceiling : grade;
}
