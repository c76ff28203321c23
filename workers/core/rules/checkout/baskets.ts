import {
  type BasketKind,
  homeAddress,
  INVALID,
  itemsOf,
  lacksBasket,
  OTHER_BUYER,
  TestBasket,
} from '../../scenarios/basket.ts';
import { defineProbe, type Probe } from '../../scenarios/scenario.ts';
import { BUYER } from '../../shopper/buyer.ts';
import { versionHas } from '../../ucp/dialect.ts';
import type { Line } from '../../ucp/requests.ts';

const STEPS = ['fill', 'change', 'remove', 'swap', 'negative', 'read', 'currency', 'unit', 'empty'] as const;

/** Nothing that is counted or weighed can be converted from it. */
export const WRONG_UNIT = { unit: 'KWH', display_text: 'kWh' };

/** Changes a basket in each way that a buyer might, and then in some that make no sense. */
function basketProbe(kind: BasketKind, priority: number): Probe<(typeof STEPS)[number]> {
  return defineProbe({
    id: `${kind}-changes`,
    priority,
    once: true,
    steps: STEPS,
    skipIf: lacksBasket(kind),
    async run(known) {
      const basket = new TestBasket(known, kind);
      const [one, other = one] = itemsOf(known);
      const { address_country } = homeAddress(known) ?? {};
      const context = versionHas(known.store.version, 'marketContext') ? { address_country } : undefined;
      const second = (count: number): Line[] => (other === one ? [] : [basket.line(other, count)]);
      await basket.write('fill', { lines: [basket.line(one, 2), ...second(3)], buyer: BUYER });
      if (!basket.held) return;
      const again = { ...basket.line(one, 1), id: undefined };
      await basket.write('change', { lines: [...second(1), basket.line(one, 3), again] });
      await basket.write('remove', { lines: [basket.line(other, 2)], buyer: OTHER_BUYER });
      await basket.write('swap', { lines: [{ ...basket.line(one, 1), id: basket.line(other, 1).id }], context });
      // Beside a line of 5, so that a check of the total alone does not stop it.
      await basket.write('negative', { lines: [...second(5), basket.line(one, -2)], buyer: BUYER }, INVALID);
      await basket.send('read', 'get');
      const currency = basket.held.currency?.toUpperCase() === 'EUR' ? 'USD' : 'EUR';
      if (context) await basket.write('currency', { lines: [basket.line(one, 1)], context: { ...context, currency } });
      const mismeasured = { ...basket.line(one, 3), item: { id: one, quantity_unit: WRONG_UNIT } };
      if (versionHas(known.store.version, 'quantityUnits'))
        await basket.write('unit', { lines: [mismeasured] }, INVALID);
      await basket.write('empty', { lines: [] }, kind === 'checkout' ? INVALID : undefined);
    },
  });
}

export const checkoutChangesProbe = basketProbe('checkout', 88);

export const BASKET_PROBES = [checkoutChangesProbe, basketProbe('cart', 65)];
