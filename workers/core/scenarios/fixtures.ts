import { asObject } from '../json.ts';
import { readProducts } from '../ucp/products.ts';
import { readResource } from '../ucp/resource.ts';
import type { JourneyRun, Move } from './journey-steps.ts';
import type { Fixtures } from './scenario.ts';

/** What the probes may build on. */
export function fixturesOf(
  { transport, moves }: JourneyRun,
  given: Pick<Fixtures, 'store' | 'profile' | 'servesProfiles' | 'options'>,
): Fixtures {
  const { store } = given;
  const accepted = moves.filter(({ result }) => result.accepted);
  const using = (tool: string): Move | undefined => accepted.findLast(({ call }) => call.tool === tool);
  const search = using('search_catalog');
  const products = readProducts(search?.result.payload);
  const opening = accepted.findLast(
    ({ call, result }) => call.stage === 'checkout' && call.tool.startsWith('create_') && result.resource.id,
  );
  const kind = opening && 'booking' in opening.call.arguments ? 'booking' : 'checkout';
  const last = accepted.findLast(({ result }) => result.resource.id === opening?.result.resource.id)?.result.resource;
  const basket = (opening ?? using('create_cart'))?.call.arguments;
  const [line] = readResource(basket?.checkout ?? basket?.cart).lineItems ?? [];
  return {
    transport,
    ...given,
    has: (capability) => store.capabilities.some(({ name, status }) => name === capability && status === 'active'),
    search: products.length > 0 ? asObject(search?.call.arguments.catalog) : undefined,
    products,
    itemId: line?.itemId ?? undefined,
    hasCart:
      (products.length > 0 || line !== undefined) &&
      moves.some(
        ({ call, result }) => call.tool === 'create_cart' && !['unanswered', 'crashed'].includes(result.outcome),
      ),
    session: opening && last && { kind, opening: asObject(opening.call.arguments[kind]), last },
  };
}
