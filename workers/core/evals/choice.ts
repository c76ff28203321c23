import type { Run } from '../../contract/runs.ts';
import type { Choice } from '../agent/blame.ts';
import { asObject } from '../json.ts';
import { operationFor } from '../ucp/operations.ts';
import { type LineItem, readResource } from '../ucp/resource.ts';
import { asksForExactly, asksForOther, holdsOther } from './expect.ts';
import type { Answered, StoreState } from './store-state.ts';
import type { Expectation } from './tasks.ts';

/** The lines of each call that may have set a basket's items, with the titles that the store gave them. */
function requestsIn(calls: readonly Answered[]): LineItem[][] {
  const shown = calls.flatMap(({ payload }) => readResource(payload).lineItems ?? []);
  const titles = new Map(shown.map(({ itemId, title }) => [itemId, title]));
  return calls.flatMap(({ tool, arguments: args }) => {
    const operation = operationFor(tool);
    const body = asObject(args[operation?.bodyKey ?? ''] ?? args);
    if ((operation && operation.action !== 'create' && operation.action !== 'update') || body.cart_id) return [];
    return [(readResource(body).lineItems ?? []).map((line) => ({ ...line, title: titles.get(line.itemId) ?? null }))];
  });
}

/** Whose doing it is that the store lacks the expected items or stay. Undefined if it has them, or the calls do not show. */
export function choiceIn(
  expect: Expectation,
  { evidence }: Pick<Run, 'evidence'>,
  calls: readonly Answered[],
  state: StoreState,
): Choice | undefined {
  const isOther = holdsOther(expect, state);
  if (isOther === false) return undefined;
  const requests = requestsIn(calls);
  const named = requests.filter((lines) => lines.length > 0);
  if (named.length > 0 && named.every((lines) => asksForOther(expect, lines))) return 'wrong';
  if (!isOther) return undefined;
  const exact = requests.filter((lines) => asksForExactly(expect, lines));
  if (exact.length > 0) return exact.length === requests.length ? 'changed' : undefined;
  // Too few may be only the first step, unless the store did all that it was asked.
  return evidence.every(({ result, code }) => result === 'accepted' && code !== 'item_changed') ? 'wrong' : undefined;
}
