import type { Grade } from '../contract/common.ts';

const FLOORS: readonly (readonly [Grade, number])[] = [
  ['A', 0.9],
  ['B', 0.8],
  ['C', 0.7],
  ['D', 0.6],
  ['F', 0],
];

export function gradeFor(score: number): Grade {
  return FLOORS.find(([, floor]) => score >= floor)?.[0] ?? 'F';
}

export function isWorse(grade: Grade, than: Grade): boolean {
  return grade > than;
}

/** Lowers a grade to `ceiling` when it is better than that. */
export function capGrade(grade: Grade, ceiling: Grade): Grade {
  return isWorse(ceiling, grade) ? ceiling : grade;
}

const SEVERITY_RANK = { error: 0, warning: 1, info: 2 };
type Flagged = { severity: keyof typeof SEVERITY_RANK };

/** Sorts the gravest first. */
export function bySeverity(one: Flagged, other: Flagged): number {
  return SEVERITY_RANK[one.severity] - SEVERITY_RANK[other.severity];
}
