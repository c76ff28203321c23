import { asObject, type JsonObject, objectsIn } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { isInteger, isNumber } from '../../numbers.ts';
import { clip, formatValue } from '../../text.ts';
import { isBeforeAugust } from '../../ucp/dialect.ts';
import { isDiscount, sumOfParts } from '../../ucp/totals.ts';
import { type Artifacts, ofKind, type Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report } from '../audit-rule.ts';
import { lifecycleProbe } from './lifecycle.ts';

const NO_TOTALS = 'No reply had totals in whole minor units.';

const NO_LINES = 'No reply had line items with totals.';

type Entry = JsonObject & { type?: unknown; amount: number };

/** A list of totals that can be added up. Any other is the business of the rules on form. */
function entriesOf(totals: unknown): Entry[] | undefined {
  const entries = objectsIn(totals);
  return entries.length > 0 && entries.every(({ amount }) => isInteger(amount))
    ? entries.map((entry) => ({ ...entry, amount: Number(entry.amount) }))
    : undefined;
}

export function amountOf(totals: unknown, type: string): number | undefined {
  const matching = entriesOf(totals)?.filter((entry) => entry.type === type);
  return matching?.length === 1 ? matching[0]?.amount : undefined;
}

export function sum(amounts: number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}

function priced(audit: Artifacts): Reply[] {
  return ofKind(audit, 'cart', 'checkout', 'booking', 'order').filter(({ body }) => entriesOf(body.totals));
}

function baskets(audit: Artifacts): Reply[] {
  return priced(audit).filter(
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

export const totalsRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'totals-sum',
    title: 'The totals add up',
    practical: true,
    fix: 'Make the other entries add up to `total`. An agent must not complete a checkout whose sum is off. Tax already inside the prices is not an entry of its own.',
    check(audit) {
      const whole = priced(audit).filter(
        ({ body }) => amountOf(body.totals, 'total') !== undefined && amountOf(body.totals, 'subtotal') !== undefined,
      );
      return each(whole, NO_TOTALS, (reply) => {
        const added = sumOfParts(entriesOf(reply.body.totals) ?? []);
        const total = amountOf(reply.body.totals, 'total');
        return (
          added !== total &&
          report(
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
    since: '2026-04-08',
    fix: 'Make the amounts in `lines` add up to the amount of their entry.',
    check(audit) {
      const itemised = priced(audit).flatMap((reply) =>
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
          report(
            reply,
            `The sub-lines come to ${added}, but their entry is ${formatValue(amount)}.`,
            'totals',
            index,
            'lines',
          ),
      );
    },
  },
  {
    id: 'line-total',
    title: 'A line costs its price times its quantity',
    fix: "Make each line's `subtotal` its `item.price` times its `quantity`, and show any reduction as a discount. This is a MUST from 2026-08-25, and a warning before.",
    needs: [lifecycleProbe],
    check: (audit) =>
      each(baskets(audit), NO_LINES, (reply) =>
        objectsIn(reply.body.line_items).flatMap(({ item, quantity, totals }, index) => {
          const { price, quantity_unit } = asObject(item);
          const { scale = 0 } = asObject(quantity_unit);
          const stated = amountOf(totals, 'subtotal');
          if (!isInteger(price) || !isNumber(quantity) || stated === undefined) return [];
          const exact = (Number(price) * Number(quantity)) / 10 ** (typeof scale === 'number' ? scale : 0);
          if (!(Math.abs(exact - stated) >= 1)) return [];
          const violation = report(
            reply,
            `${quantity} at ${price} is ${exact}, but the line's subtotal is ${stated}.`,
            'line_items',
            index,
            'totals',
          );
          return [isBeforeAugust(reply.version) ? { ...violation, severity: 'warning' as const } : violation];
        }),
      ),
  },
  {
    id: 'subtotal-sum',
    title: 'The subtotal is the sum of the lines',
    severity: 'warning',
    practical: true,
    fix: 'Make `subtotal` the sum of the line items, and list anything else as an entry of its own.',
    check: (audit) =>
      each(baskets(audit), NO_LINES, (reply) => {
        const stated = amountOf(reply.body.totals, 'subtotal');
        const lines = objectsIn(reply.body.line_items);
        // Stores differ on whether the subtotal comes before or after the lines' own discounts.
        const sums = ['subtotal', 'total']
          .map((type) => sum(lines.map(({ totals }) => amountOf(totals, type) ?? Number.NaN)))
          .filter(Number.isFinite);
        const isOff = stated !== undefined && sums.length > 0 && !sums.includes(stated);
        return isOff && report(reply, `The lines come to ${sums[0]}, but the subtotal is ${stated}.`, 'totals');
      }),
  },
  {
    id: 'shipping-charged',
    title: 'The chosen shipping is what is charged',
    severity: 'warning',
    practical: true,
    page: 'fulfillment',
    fix: "Charge the selected option's price as the `fulfillment` total, and show any reduction as a discount.",
    check: (audit) =>
      each(
        baskets(audit).filter((reply) => chosenShipping(reply) !== undefined),
        'No shipping option with a price was chosen.',
        (reply) => {
          const entries = entriesOf(reply.body.totals) ?? [];
          const charges = entries.filter(({ type }) => type === 'fulfillment').map(({ amount }) => amount);
          const [quoted, charged] = [chosenShipping(reply), sum(charges)];
          if (charged === quoted || entries.some(isDiscount)) return undefined;
          const violation = report(
            reply,
            `The chosen option costs ${quoted}, but the totals charge ${charged}.`,
            'totals',
          );
          // The specification's own examples leave the entry out.
          return charges.length > 0 ? violation : { ...violation, severity: 'info' };
        },
      ),
  },
  {
    id: 'currency-code',
    title: 'The currency is an ISO 4217 code',
    fix: 'Send three capital letters, such as USD. Agents look up the number of decimals by it.',
    check: (audit) =>
      each(
        ofKind(audit, 'cart', 'checkout', 'booking', 'order').filter(({ body }) => typeof body.currency === 'string'),
        'No reply named a currency.',
        (reply) => {
          const currency = String(reply.body.currency);
          return (
            !/^[A-Z]{3}$/.test(currency) && report(reply, `The currency is ${toJson(clip(currency, 20))}.`, 'currency')
          );
        },
      ),
  },
]);
