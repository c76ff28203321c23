import { asObject, type JsonObject, objectsIn } from '../../json.ts';
import { clip } from '../../text.ts';
import { isDiscount, sumOfParts } from '../../ucp/totals.ts';
import { each, type Rule, seen, told } from './rule.ts';
import { ofKind, type Reply, type Trail } from './trail.ts';

const NO_TOTALS = 'No reply had totals in whole minor units.';

const NO_LINES = 'No reply had line items with totals.';

type Entry = JsonObject & { type?: unknown; amount: number };

/** A list of totals that can be added up. Any other is the business of the rules on form. */
function entriesOf(totals: unknown): Entry[] | undefined {
  const entries = objectsIn(totals);
  return entries.length > 0 && entries.every(({ amount }) => Number.isInteger(amount))
    ? (entries as Entry[])
    : undefined;
}

export function amountOf(totals: unknown, type: string): number | undefined {
  const matching = entriesOf(totals)?.filter((entry) => entry.type === type);
  return matching?.length === 1 ? matching[0]?.amount : undefined;
}

export function sum(amounts: number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}

function priced(trail: Trail): Reply[] {
  return ofKind(trail, 'cart', 'checkout', 'booking', 'order').filter(({ body }) => entriesOf(body.totals));
}

function baskets(trail: Trail): Reply[] {
  return priced(trail).filter(
    ({ kind, body }) => (kind === 'cart' || kind === 'checkout') && objectsIn(body.line_items).length > 0,
  );
}

/** What the chosen shipping options cost, if every group has a priced choice. */
function chosenShipping({ body }: Reply): number | undefined {
  const groups = objectsIn(asObject(body.fulfillment).methods).flatMap((method) => objectsIn(method.groups));
  const costs = groups.map(({ options, selected_option_id }) => {
    const totals = objectsIn(options).find(({ id }) => id === selected_option_id)?.totals;
    return amountOf(totals, 'fulfillment') ?? amountOf(totals, 'subtotal') ?? amountOf(totals, 'total');
  });
  return costs.length > 0 && costs.every((cost) => cost !== undefined) ? sum(costs) : undefined;
}

export const totalsRules: Rule[] = [
  {
    id: 'totals-sum',
    title: 'The totals add up',
    severity: 'error',
    practical: true,
    page: 'checkout',
    fix: 'Make the other entries add up to `total`. An agent must not complete a checkout whose sum is off. Tax already inside the prices is not an entry of its own.',
    check(trail) {
      const whole = priced(trail).filter(
        ({ body }) => amountOf(body.totals, 'total') !== undefined && amountOf(body.totals, 'subtotal') !== undefined,
      );
      return each(whole, NO_TOTALS, (reply) => {
        const added = sumOfParts(entriesOf(reply.body.totals) ?? []);
        const total = amountOf(reply.body.totals, 'total');
        return (
          added !== total &&
          seen(
            reply,
            `In the reply to ${reply.tool} the entries come to ${added}, but the total is ${total}.`,
            'totals',
          )
        );
      });
    },
  },
  {
    id: 'total-lines',
    title: "A total's sub-lines add up to it",
    severity: 'error',
    since: '2026-04-08',
    page: 'checkout',
    fix: 'Make the amounts in `lines` add up to the amount of their entry.',
    check(trail) {
      const itemised = priced(trail).flatMap((reply) =>
        objectsIn(reply.body.totals).flatMap(({ lines, amount }, index) => {
          const parts = entriesOf(lines);
          return parts ? [{ reply, index, amount, added: sum(parts.map((part) => part.amount)) }] : [];
        }),
      );
      return each(
        itemised,
        'No total had sub-lines.',
        ({ reply, index, amount, added }) =>
          added !== amount &&
          seen(reply, `The sub-lines come to ${added}, but their entry is ${told(amount)}.`, 'totals', index, 'lines'),
      );
    },
  },
  {
    id: 'line-total',
    title: 'A line costs its price times its quantity',
    severity: 'error',
    page: 'checkout',
    fix: "Make each line's `subtotal` its `item.price` times its `quantity`, and show any reduction as a discount. This is a MUST from 2026-08-25, and a warning before.",
    check: (trail) =>
      each(baskets(trail), NO_LINES, (reply) =>
        objectsIn(reply.body.line_items).flatMap(({ item, quantity, totals }, index) => {
          const { price, quantity_unit } = asObject(item);
          const { scale = 0 } = asObject(quantity_unit);
          const stated = amountOf(totals, 'subtotal');
          if (!Number.isInteger(price) || typeof quantity !== 'number' || stated === undefined) return [];
          const exact = (Number(price) * quantity) / 10 ** (typeof scale === 'number' ? scale : 0);
          if (!(Math.abs(exact - stated) >= 1)) return [];
          const sighting = seen(
            reply,
            `${quantity} at ${price} is ${exact}, but the line's subtotal is ${stated}.`,
            'line_items',
            index,
            'totals',
          );
          return [reply.version < '2026-08-25' ? { ...sighting, severity: 'warning' as const } : sighting];
        }),
      ),
  },
  {
    id: 'subtotal-sum',
    title: 'The subtotal is the sum of the lines',
    severity: 'warning',
    practical: true,
    page: 'checkout',
    fix: 'Make `subtotal` the sum of the line items, and list anything else as an entry of its own.',
    check: (trail) =>
      each(baskets(trail), NO_LINES, (reply) => {
        const stated = amountOf(reply.body.totals, 'subtotal');
        const lines = objectsIn(reply.body.line_items);
        // Stores differ on whether the subtotal comes before or after the lines' own discounts.
        const sums = ['subtotal', 'total']
          .map((type) => sum(lines.map(({ totals }) => amountOf(totals, type) ?? Number.NaN)))
          .filter(Number.isFinite);
        const isOff = stated !== undefined && sums.length > 0 && !sums.includes(stated);
        return isOff && seen(reply, `The lines come to ${sums[0]}, but the subtotal is ${stated}.`, 'totals');
      }),
  },
  {
    id: 'shipping-charged',
    title: 'The chosen shipping is what is charged',
    severity: 'warning',
    practical: true,
    page: 'fulfillment',
    fix: "Charge the selected option's price as the `fulfillment` total, and show any reduction as a discount.",
    check: (trail) =>
      each(
        baskets(trail).filter((reply) => chosenShipping(reply) !== undefined),
        'No shipping option with a price was chosen.',
        (reply) => {
          const entries = entriesOf(reply.body.totals) ?? [];
          const charges = entries.filter(({ type }) => type === 'fulfillment').map(({ amount }) => amount);
          const [quoted, charged] = [chosenShipping(reply), sum(charges)];
          if (charged === quoted || entries.some(isDiscount)) return undefined;
          const sighting = seen(
            reply,
            `The chosen option costs ${quoted}, but the totals charge ${charged}.`,
            'totals',
          );
          // The specification's own examples leave the entry out.
          return charges.length > 0 ? sighting : { ...sighting, severity: 'info' };
        },
      ),
  },
  {
    id: 'currency-code',
    title: 'The currency is an ISO 4217 code',
    severity: 'error',
    page: 'checkout',
    fix: 'Send three capital letters, such as USD. Agents look up the number of decimals by it.',
    check: (trail) =>
      each(
        ofKind(trail, 'cart', 'checkout', 'booking', 'order').filter(({ body }) => typeof body.currency === 'string'),
        'No reply named a currency.',
        (reply) => {
          const currency = String(reply.body.currency);
          return (
            !/^[A-Z]{3}$/.test(currency) &&
            seen(reply, `The currency is ${JSON.stringify(clip(currency, 20))}.`, 'currency')
          );
        },
      ),
  },
];
