import { toJson } from '../../json-text.ts';
import { clip, plural } from '../../text.ts';
import type { Change } from './compare.ts';

/** Changes that come from one change at the store, as far as that can be told from outside. */
export interface Cause {
  summary: string;
  steps: number[];
  /** The first addition, removal and change at each member. */
  changes: Change[];
}

interface Seen extends Change {
  step: number;
}

export function describeChange({ before, after }: Change): string {
  const [was, is] = [before, after].map((value) => value !== undefined && clip(toJson(value), 80));
  return was && is ? `${was} → ${is}` : was ? `removed ${was}` : `added ${is}`;
}

/** How far an amount moved, unless only its sign did. */
function moved({ before, after }: Change): number | undefined {
  return typeof before === 'number' && typeof after === 'number' && before !== -after
    ? Math.abs(after - before)
    : undefined;
}

function isVersion({ member }: Change): boolean {
  return member === '$.ucp.version';
}

/** Changes that share any of these have one cause. */
function linksOf(change: Seen, redated: ReadonlySet<number>): string[] {
  const by = moved(change);
  if (change.path === 'outcome') return [`outcome ${change.after}`];
  if (by !== undefined) return [change.member, `step ${change.step} moved by ${by}`];
  return [change.member, ...(redated.has(change.step) ? ['version'] : [])];
}

function summaryOf(changes: Change[], steps: number[]): string {
  const version = changes.find(isVersion);
  // A total follows from its parts.
  const [first] = changes.toSorted(
    (one, other) => Number(/\[total\]/.test(one.member)) - Number(/\[total\]/.test(other.member)),
  );
  const what = version
    ? `The UCP version: ${describeChange(version)}`
    : `${first?.member}: ${describeChange(first as Change)}`;
  return `${what}, in ${plural(steps.length, 'step')}`;
}

export function causesOf(steps: readonly { step: number; changes: Change[] }[]): Cause[] {
  const all = steps.flatMap(({ step, changes }) => changes.map((change) => ({ ...change, step })));
  const redated = new Set(all.filter(isVersion).map(({ step }) => step));
  const parents = new Map<string, string>();
  const rootOf = (link: string): string => {
    const parent = parents.get(link);
    return parent === undefined ? link : rootOf(parent);
  };
  for (const change of all) {
    const [first, second] = linksOf(change, redated).map(rootOf);
    if (first && second && first !== second) parents.set(second, first);
  }
  const groups = new Map<string, Seen[]>();
  for (const change of all) {
    const root = rootOf(linksOf(change, redated)[0] as string);
    (groups.get(root) ?? groups.set(root, []).get(root))?.push(change);
  }
  return [...groups.values()].map((group) => {
    const members = new Set<string>();
    const changes = group
      .filter(
        ({ member, before, after }) =>
          members.size < members.add(`${member} ${before === undefined} ${after === undefined}`).size,
      )
      .map(({ step: _, ...change }) => change);
    const inSteps = [...new Set(group.map(({ step }) => step))];
    return { summary: summaryOf(changes, inSteps), steps: inSteps, changes };
  });
}
