import type { Fault } from '../faults/fault.ts';
import type { Json } from '../kit/merchant.ts';
import { all, at, BASKETS, CHECKOUTS, defect, onReply, raise, totalIn } from './defect.ts';

/** Adds an entry and keeps the sum right. */
function charge(payload: Json, entry: Json, effect = Number(entry.amount)): void {
  all(payload, 'totals').splice(-1, 0, entry);
  raise(totalIn(payload), effect);
}

export const moneyDefects: Fault[] = [
  defect(
    'minor-units',
    'Item prices are decimal strings',
    onReply(BASKETS, (payload) => {
      for (const item of all(payload, 'line_items').map((line) => at(line, 'item'))) {
        if (typeof item.price === 'number') item.price = (item.price / 100).toFixed(2);
      }
    }),
  ),
  defect(
    'one-total',
    'The total is listed twice',
    onReply(BASKETS, (payload) => all(payload, 'totals').push({ ...totalIn(payload) })),
  ),
  defect(
    'total-signs',
    'A discount is positive',
    onReply(/_cart$/, (payload) => charge(payload, { type: 'discount', amount: 100 }, -100)),
  ),
  defect(
    'total-label',
    'A custom total has no label',
    onReply(/_cart$/, (payload) => charge(payload, { type: 'deposit', amount: 100 })),
  ),
  defect(
    'totals-sum',
    'The total is a dollar too high',
    onReply(/_cart$/, (payload) => raise(totalIn(payload), 100)),
  ),
  defect(
    'total-lines',
    "A fee's sub-lines fall short",
    onReply(/_cart$/, (payload) =>
      charge(payload, { type: 'fee', amount: 300, lines: [{ display_text: 'Packing', amount: 200 }] }),
    ),
  ),
  defect(
    'line-total',
    "A line's subtotal ignores its quantity",
    onReply(BASKETS, (payload) =>
      all(payload, 'line_items').map((line) =>
        Object.assign(totalIn(line, 'subtotal'), { amount: at(line, 'item').price }),
      ),
    ),
  ),
  defect(
    'subtotal-sum',
    'The subtotal hides a fee',
    onReply(/_cart$/, (payload) => [totalIn(payload, 'subtotal'), totalIn(payload)].map((entry) => raise(entry, 150))),
  ),
  defect(
    'shipping-charged',
    'Shipping costs more than was quoted',
    onReply(
      CHECKOUTS,
      (payload) =>
        payload.status === 'ready_for_complete' &&
        [totalIn(payload, 'fulfillment'), totalIn(payload)].map((entry) => raise(entry, 200)),
    ),
  ),
  defect(
    'total-not-negative',
    'A credit is larger than the cart',
    onReply(/_cart$/, (payload) => charge(payload, { type: 'credit', display_text: 'Store credit', amount: -2000 })),
  ),
  defect(
    'total-type',
    'Shipping is charged under a type of its own',
    onReply(CHECKOUTS, (payload) =>
      Object.assign(totalIn(payload, 'fulfillment'), { type: 'shipping', display_text: undefined }),
    ),
  ),
  defect(
    'currency-code',
    'The currency is in lower case',
    onReply(BASKETS, (payload) => Object.assign(payload, { currency: String(payload.currency).toLowerCase() })),
  ),
  defect(
    'parity-totals',
    'REST adds a fee that MCP does not',
    onReply(/_cart$/, (payload, { transport }) => transport === 'rest' && charge(payload, { type: 'fee', amount: 99 })),
  ),
  defect(
    'order-matches',
    'The order comes to more than was paid',
    onReply(/^get_order$/, (payload) => charge(payload, { type: 'fee', amount: 250 })),
  ),
];
