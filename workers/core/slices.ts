import { sleep } from './time.ts';

// Long work shares its thread with other callers, so it is done in slices. They go by count, because a Worker's clock
// stands still while it computes.

const SLICE = 25;

/** Work that may be paused at each `yield`. */
export type Sliced<Result> = Generator<void, Result>;

export function* mapSliced<Item, Result>(items: readonly Item[], map: (item: Item) => Result): Sliced<Result[]> {
  const results: Result[] = [];
  for (const item of items) if (results.push(map(item)) % SLICE === 0) yield;
  return results;
}

/** Maps each member of an object, and a member that is a list item by item. */
export function* mapMembers<Value extends object>(
  value: Value,
  map: (member: unknown, name: string) => unknown,
): Sliced<Value> {
  const members: [string, unknown][] = [];
  for (const [name, member] of Object.entries(value))
    members.push([
      name,
      Array.isArray(member) ? yield* mapSliced(member, (item) => map(item, name)) : map(member, name),
    ]);
  return Object.fromEntries(members) as Value;
}

export function runAtOnce<Result>(work: Sliced<Result>): Result {
  let step = work.next();
  while (!step.done) step = work.next();
  return step.value;
}

export async function runInSlices<Result>(work: Sliced<Result>): Promise<Result> {
  let step = work.next();
  for (; !step.done; step = work.next()) await sleep(0);
  return step.value;
}
