import { asArray, asObject, type JsonObject, objectsIn } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { isInteger, isNumber } from '../../numbers.ts';
import { clip, formatValue } from '../../text.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { readMethods } from '../../ucp/fulfillment.ts';
import { isDiscount, sumOfParts } from '../../ucp/totals.ts';
import { type Artifacts, ofKind, type Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report } from '../audit-rule.ts';
import { optionsProbe } from '../fulfillment/options.ts';
import { pickupProbe } from '../fulfillment/pickup.ts';
import type { Violation } from '../rule.ts';
import { BASKET_PROBES } from './baskets.ts';
import { statesOf } from './history.ts';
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

/** What the entries of these types come to. */
export function chargesOf({ body }: Reply, ...types: unknown[]): number {
  return sum((entriesOf(body.totals) ?? []).flatMap(({ type, amount }) => (types.includes(type) ? amount : [])));
}

function priced(audit: Artifacts): Reply[] {
  return statesOf(audit, 'cart', 'checkout', 'booking', 'order').filter(({ body }) => entriesOf(body.totals));
}

function baskets(audit: Artifacts): Reply[] {
  return priced(audit).filter(
    ({ kind, body }) => (kind === 'cart' || kind === 'checkout') && Array.isArray(body.line_items),
  );
}

function isShipping({ type }: JsonObject): boolean {
  return typeof type === 'string' && /^(shipping|delivery)(_(cost|fee|charge|total))?$/i.test(type);
}

/** Where shipping is charged under a type of the store's own, or -1. */
export function misnamedShipping({ body }: Reply): number {
  const entries = asArray(body.totals).map(asObject);
  return entries.some(({ type }) => type === 'fulfillment') ? -1 : entries.findIndex(isShipping);
}

function isReduced({ body }: Reply): boolean {
  return objectsIn(body.totals).some(isDiscount) || objectsIn(asObject(body.discounts).applied).length > 0;
}

/** What the chosen shipping options cost, before tax and then with it, if every group has a priced choice. */
function chosenShipping({ body }: Reply): number[] {
  const chosen = readMethods(body)
    .flatMap(({ groups }) => groups)
    .map(({ raw }) => objectsIn(raw.options).find(({ id }) => id === raw.selected_option_id)?.totals);
  const costs = [['fulfillment', 'subtotal', 'total'], ['total']].map((types) =>
    sum(chosen.map((totals) => types.map((type) => amountOf(totals, type)).find(isNumber) ?? Number.NaN)),
  );
  return chosen.length > 0 ? costs.filter(Number.isFinite) : [];
}

function shippingFault(reply: Reply): Violation | undefined {
  const entries = entriesOf(reply.body.totals) ?? [];
  const charges = entries.filter((entry) => entry.type === 'fulfillment' || isShipping(entry));
  const [quotes, charged] = [chosenShipping(reply), sum(charges.map(({ amount }) => amount))];
  const [quoted = 0] = quotes;
  if (quotes.includes(charged) || (charged < quoted && isReduced(reply))) return undefined;
  const violation = report(reply, `The chosen option costs ${quoted}, but the totals charge ${charged}.`, 'totals');
  if (charges.length > 0) return violation;
  if (entries.some(({ type, amount }) => type !== 'subtotal' && type !== 'total' && quotes.includes(amount)))
    return undefined;
  // The specification's own examples leave the entry out, so it counts only when our choice is about to be paid for.
  const wasChosen = readMethods(reply.sent).some(({ groups }) =>
    groups.some(({ selectedOptionId }) => selectedOptionId),
  );
  return wasChosen && reply.resource.status === 'ready_for_complete' ? violation : { ...violation, severity: 'info' };
}

/** Price times quantity, before it is rounded. */
function costOf({ item, quantity }: JsonObject): number {
  const { price, quantity_unit } = asObject(item);
  const { scale } = asObject(quantity_unit);
  if (!isInteger(price) || !isNumber(quantity)) return Number.NaN;
  return (Number(price) * Number(quantity)) / 10 ** (typeof scale === 'number' ? scale : 0);
}

function lineFault(reply: Reply, line: JsonObject): string | undefined {
  const [exact, subtotal, total] = [costOf(line), amountOf(line.totals, 'subtotal'), amountOf(line.totals, 'total')];
  const product = `${formatValue(line.quantity)} at ${formatValue(asObject(line.item).price)} is ${exact}`;
  if (subtotal !== undefined && Math.abs(exact - subtotal) >= 1)
    return `${product}, but the line's subtotal is ${subtotal}.`;
  if (total === undefined) return undefined;
  const parts = sumOfParts(entriesOf(line.totals) ?? []) + (subtotal === undefined ? exact : 0);
  const gap = total - parts;
  // A line may have its share of the basket's discount or tax, or of its parts, without an entry for it.
  const isShared = gap < 0 ? isReduced(reply) : gap <= chargesOf(reply, 'tax', 'fee');
  const hasParts = objectsIn(reply.body.line_items).some(({ parent_id }) => parent_id);
  const isTaxInside = gap === -(amountOf(line.totals, 'tax') ?? 0);
  if (!(Math.abs(gap) >= 1) || isShared || hasParts || isTaxInside) return undefined;
  return `The line comes to ${parts}, but its total is ${total}.`;
}

function subtotalFault(reply: Reply): Violation | undefined {
  const stated = amountOf(reply.body.totals, 'subtotal');
  const all = objectsIn(reply.body.line_items);
  // A reply may leave its lines out, so none means none only when none were sent.
  if (all.length === 0 && !('line_items' in reply.sent)) return undefined;
  // Stores differ on whether the subtotal comes before or after the lines' own discounts, and on bundles.
  const sums = [all, all.filter(({ parent_id }) => !parent_id)]
    .flatMap((lines) => [
      ...['subtotal', 'total'].map((type) => sum(lines.map(({ totals }) => amountOf(totals, type) ?? Number.NaN))),
      sum(lines.map((line) => Math.round(costOf(line)))),
    ])
    .filter(Number.isFinite);
  if (stated === undefined || sums.length === 0 || sums.includes(stated)) return undefined;
  const violation = report(reply, `The lines come to ${sums[0]}, but the subtotal is ${stated}.`, 'totals');
  // Prices with tax inside, and a subtotal without it, cost nobody anything.
  return sums.includes(stated + chargesOf(reply, 'tax')) ? { ...violation, severity: 'warning' } : violation;
}

export const totalsRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'totals-sum',
    title: 'The totals add up',
    impact: 'money',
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
    impact: 'money',
    explains: ['subtotal-sum'],
    fix: "Make each line's `subtotal` its `item.price` times its `quantity`, and show any reduction as a discount. This is a MUST from 2026-08-25, and a warning before.",
    needs: [lifecycleProbe, ...BASKET_PROBES],
    check: (audit) =>
      each(baskets(audit), NO_LINES, (reply) =>
        objectsIn(reply.body.line_items).flatMap((line, index) => {
          const message = lineFault(reply, line);
          if (!message) return [];
          const violation = report(reply, message, 'line_items', index, 'totals');
          return versionHas(reply.version, 'lineTotalFormula')
            ? violation
            : { ...violation, severity: 'warning' as const };
        }),
      ),
  },
  {
    id: 'subtotal-sum',
    title: 'The subtotal is the sum of the lines',
    impact: 'money',
    practical: true,
    fix: 'Make `subtotal` the sum of the line items, after every change, and list anything else as an entry of its own.',
    needs: BASKET_PROBES,
    check: (audit) => each(baskets(audit), NO_LINES, subtotalFault),
  },
  {
    id: 'total-not-negative',
    title: 'The total is never below zero',
    impact: 'money',
    practical: true,
    fix: 'Cap discounts and credits at what is owed.',
    check: (audit) =>
      each(baskets(audit), NO_TOTALS, (reply) => {
        const total = chargesOf(reply, 'total');
        return total < 0 && report(reply, `${reply.tool} gives a total of ${total}.`, 'totals');
      }),
  },
  {
    id: 'total-type',
    title: 'Shipping is charged under the type `fulfillment`',
    fix: 'Rename the type to `fulfillment`, by which agents find the cost of delivery. From 2026-04-08 a type of your own is allowed with `display_text`, and this is then a warning.',
    check: (audit) =>
      each(
        priced(audit).filter(({ body }) =>
          objectsIn(body.totals).some((entry) => entry.type === 'fulfillment' || isShipping(entry)),
        ),
        'Nothing was charged for shipping.',
        (reply) => {
          const index = misnamedShipping(reply);
          if (index < 0) return undefined;
          const entry = asObject(asArray(reply.body.totals)[index]);
          const message = `Shipping is charged under the type "${entry.type}", which should be "fulfillment".`;
          const violation = report(reply, message, 'totals', index, 'type');
          return entry.display_text && versionHas(reply.version, 'customTotalTypes')
            ? { ...violation, severity: 'warning' }
            : violation;
        },
      ),
  },
  {
    id: 'shipping-charged',
    title: 'The chosen shipping is what is charged',
    impact: 'money',
    practical: true,
    page: 'fulfillment',
    fix: "Charge the selected option's price as the `fulfillment` total, and show any reduction as a discount.",
    needs: [optionsProbe, pickupProbe],
    check: (audit) =>
      each(
        baskets(audit).filter((reply) => chosenShipping(reply).length > 0 && reply.resource.lineItems?.length),
        'No shipping option with a price was chosen.',
        shippingFault,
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
