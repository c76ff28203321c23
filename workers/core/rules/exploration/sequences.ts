import type { Arbitrary } from 'fast-check';
import { type BasketKind, itemsOf, lacksBasket, OTHER_BUYER, TestBasket } from '../../scenarios/basket.ts';
import type { ProbeContext } from '../../scenarios/scenario.ts';
import { BUYER } from '../../shopper/buyer.ts';
import type { Change } from '../../ucp/requests.ts';

const BUYERS = [null, BUYER, OTHER_BUYER];
const ITEMS = 3;
const MAX_CALLS = 12;

interface Contents {
  lines: { item: number; count: number }[];
  buyer: number;
}

/** One call, in terms that still make sense when shrinking takes earlier calls away. */
export interface Command {
  action: 'create' | 'convert' | 'update' | 'get' | 'cancel';
  kind: BasketKind;
  /** Which of the baskets of that kind it is about, counting back from the newest. */
  target?: number;
  contents?: Contents;
}

export function sequences(fc: typeof import('fast-check'), context: ProbeContext<string>): Arbitrary<Command[]> {
  const kinds = (['cart', 'checkout'] as const).filter((kind) => !lacksBasket(kind)(context));
  const line = fc.record({ item: fc.nat(ITEMS - 1), count: fc.integer({ min: 1, max: 3 }) });
  const lines = fc.array(line, { minLength: 1, maxLength: ITEMS });
  const contents = fc.record({ lines, buyer: fc.nat(BUYERS.length - 1) });
  const [kind, target] = [fc.constantFrom(...kinds), fc.nat(1)];
  const command = fc.oneof(
    { weight: 2, arbitrary: fc.record({ action: fc.constant('create'), kind, contents }) },
    { weight: 5, arbitrary: fc.record({ action: fc.constant('update'), kind, target, contents }) },
    { weight: 3, arbitrary: fc.record({ action: fc.constant('get'), kind, target }) },
    { weight: 1, arbitrary: fc.record({ action: fc.constant('cancel'), kind, target }) },
    {
      weight: kinds.length === 2 ? 2 : 0,
      arbitrary: fc.record({ action: fc.constant('convert'), kind: fc.constant('cart'), target }),
    },
  );
  return fc.array(command, { minLength: 1, maxLength: MAX_CALLS, size: 'max' });
}

function changeOf(basket: TestBasket<string>, items: string[], contents?: Contents): Change {
  const { lines = [{ item: 0, count: 1 }], buyer = 0 } = contents ?? {};
  const wanted = lines.map(({ item, count }) => basket.line(items[item % items.length] ?? '', count));
  // An item's second line is a new one.
  const isFirst = (id: string | undefined, index: number): boolean =>
    wanted.findIndex((line) => line.id === id) === index;
  return {
    lines: wanted.map((line, index) => (isFirst(line.id, index) ? line : { ...line, id: undefined })),
    buyer: BUYERS[buyer],
  };
}

export const CLEAN_UP = 'cancel';

/** Makes the calls under one step name, and cancels what they opened. A command that finds no basket opens one instead. */
export async function perform(commands: Command[], step: string, context: ProbeContext<string>): Promise<void> {
  const items = itemsOf(context);
  const baskets: Record<BasketKind, TestBasket<string>[]> = { cart: [], checkout: [] };
  const canceled = new Set<TestBasket<string>>();
  const open = async (kind: BasketKind, contents?: Contents, cartId?: string | null): Promise<void> => {
    const basket = new TestBasket(context, kind);
    await basket.write(step, { ...changeOf(basket, items, contents), cartId });
    if (basket.held) baskets[kind].unshift(basket);
  };
  for (const { action, kind, target = 0, contents } of commands) {
    const basket = baskets[kind][target % baskets[kind].length];
    if (action === 'create' || !basket) await open(kind, contents);
    else if (action === 'convert') await open('checkout', undefined, basket.held?.id);
    else if (action === 'update') await basket.write(step, changeOf(basket, items, contents));
    else if ((await basket.send(step, action)).accepted && action === 'cancel') canceled.add(basket);
  }
  for (const all of [baskets.checkout, baskets.cart])
    await Promise.all(all.filter((basket) => !canceled.has(basket)).map((basket) => basket.send(CLEAN_UP, 'cancel')));
}
