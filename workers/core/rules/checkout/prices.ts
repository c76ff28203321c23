import { asObject, type JsonObject, objectsIn } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { clip, formatValue } from '../../text.ts';
import { readMethods } from '../../ucp/fulfillment.ts';
import { discountCodes } from '../../ucp/resource.ts';
import { type Artifacts, mentions, type Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report } from '../audit-rule.ts';
import { productsShown } from '../catalog/products.ts';
import { appliedIn } from '../discounts/applied.ts';
import { groupsOf } from '../fulfillment/delivery.ts';
import type { Result } from '../rule.ts';
import { BASKET_PROBES } from './baskets.ts';
import { contentsOf, isGift, quantitiesOf } from './contents.ts';
import { historyOf, isUndisturbed, statesOf, writesIn } from './history.ts';
import { lifecycleProbe } from './lifecycle.ts';
import { sum } from './totals.ts';
import { WALKS } from './walk.ts';

export function destinationsOf({ body }: Reply): unknown[] {
  return readMethods(body).flatMap(({ selectedDestination, destinations }) => {
    const to = selectedDestination ?? destinations[0];
    return to ? [to.address_country, to.address_region, to.postal_code] : [];
  });
}

/** What a store may fairly set its prices and currency by. */
export function marketOf(reply: Reply): string {
  return toJson([reply.sent.context ?? reply.body.context, destinationsOf(reply)]);
}

interface PricedLine {
  reply: Reply;
  index: number;
  itemId: string;
  price: number;
  /** The same for lines that should have the same price. */
  key: string;
  /** How many there are on the line, of the item, and in the basket. */
  counts: number[];
  isPriceOfAnother: boolean;
}

function pricedLines(reply: Reply): PricedLine[] {
  const lines = reply.resource.lineItems ?? [];
  const quantities = quantitiesOf(lines);
  const terms = [reply.transport, marketOf(reply), discountCodes(reply.body)];
  return lines.flatMap((line, index) => {
    const { itemId, price, quantity } = line;
    if (!itemId || !price || (isGift(line) && lines.length > 1)) return [];
    return {
      reply,
      index,
      itemId,
      price: Number(price.amount),
      key: toJson([itemId, price.currency, terms]),
      counts: [Number(quantity), quantities.get(itemId) ?? 0, sum([...quantities.values()])],
      isPriceOfAnother: lines.some((other) => other.itemId !== itemId && other.price?.amount === price.amount),
    };
  });
}

function isVolumePrice(one: PricedLine, other: PricedLine): boolean {
  const [lower, higher] = one.price < other.price ? [one, other] : [other, one];
  const isMore = lower.counts.some((count, index) => count > (higher.counts[index] ?? 0));
  return isMore && (!lower.isPriceOfAnother || higher.isPriceOfAnother);
}

function repricings(audit: Artifacts): Result {
  const lines = writesIn(audit)
    .filter(isUndisturbed)
    .flatMap(({ reply }) => pricedLines(reply));
  const first = new Map(lines.toReversed().map((line) => [line.key, line]));
  return each(
    lines.filter((line) => first.get(line.key) !== line),
    'No item was priced twice.',
    (line) => {
      const { reply, index, itemId, price } = line;
      const earlier = first.get(line.key) ?? line;
      if (earlier.price === price || mentions(reply, /price|totals_changed/) || isVolumePrice(line, earlier))
        return undefined;
      const message = `${earlier.reply.tool} priced ${clip(itemId, 80)} at ${earlier.price}, but ${reply.tool} at ${price}.`;
      return report(reply, message, 'line_items', index, 'item', 'price');
    },
  );
}

function unitOf(holder: JsonObject): string {
  const { unit = 'C62', scale = 0 } = asObject(holder.quantity_unit);
  return scale === 0 ? formatValue(unit) : `${formatValue(unit)} at scale ${formatValue(scale)}`;
}

/** An amount that kept its figure in a new currency, at a store that converts its prices at one rate. */
function unconverted(earlier: Reply, reply: Reply): string | undefined {
  const [from = [], to = []] = [earlier, reply].map(({ resource }) =>
    resource.lineItems?.map(({ price }) => Number(price?.amount)),
  );
  const rate = Number(to[0]) / Number(from[0]);
  const isOneRate =
    new Set(from).size > 1 && from.every((price, index) => Math.abs(price * rate - Number(to[index])) <= 1);
  if (!isOneRate || !(Math.abs(rate - 1) > 0.03) || contentsOf(earlier.body) !== contentsOf(reply.body))
    return undefined;
  const [was = [], is = []] = [earlier, reply].map(({ body }) => [
    ...groupsOf(body).flatMap(({ options }) => options.map(({ title, total }) => [title, total])),
    ...appliedIn(body)
      .filter(({ raw }) => !`${raw.title}`.includes('%'))
      .map(({ code, raw, amount }) => [code ?? raw.title, amount]),
  ]);
  const [name, amount] =
    is.find((entry) => Number(entry[1]) > 50 && was.some((other) => toJson(entry) === toJson(other))) ?? [];
  return name === undefined ? undefined : `${formatValue(name)} stayed at ${amount}`;
}

export const linePriceRules: AuditRule[] = defineRules(
  { severity: 'error', impact: 'money', practical: true, page: 'checkout' },
  [
    {
      id: 'line-price',
      title: 'An item keeps its price from one reply to the next',
      fix: 'Price each line from its own item, on create and on update, in carts and in checkouts. Say in a message when a price has changed.',
      needs: [lifecycleProbe, ...BASKET_PROBES, ...WALKS],
      check: repricings,
    },
    {
      id: 'currency-stable',
      explainsInPlace: ['read-back'],
      title: 'A basket keeps its currency',
      fix: 'Keep the currency with the basket. Change it only for a new address or context, and convert the amounts when you do.',
      needs: [lifecycleProbe, ...BASKET_PROBES, ...WALKS],
      check(audit) {
        const pairs = historyOf(audit).flatMap(({ reply, before, cart }) => {
          const earlier = before ?? cart;
          const [was, is] = [earlier, reply].map((each) => each?.resource.currency?.toUpperCase());
          return earlier && was && is && reply.scenario !== 'session' ? { reply, earlier, was, is } : [];
        });
        return each(pairs, 'No basket was seen twice.', ({ reply, earlier, was, is }) => {
          const isMoved = marketOf(reply) !== marketOf(earlier) && reply.operation?.action === 'update';
          const [from, to] = [earlier, reply].map(({ resource }) =>
            resource.lineItems?.map(({ price }) => price?.amount),
          );
          if (was === is || mentions(reply, /currency/)) return undefined;
          if (isMoved && toJson(from) !== toJson(to)) {
            const stale = unconverted(earlier, reply);
            const told = `The prices were converted from ${clip(was, 20)} to ${clip(is, 20)}, but ${stale}.`;
            return stale !== undefined && { ...report(reply, told, 'totals'), severity: 'warning' };
          }
          const message = `${earlier.tool} was in ${clip(was, 20)}, but ${reply.tool} is in ${clip(is, 20)}.`;
          // Some stores do ask the same figure in each currency.
          return { ...report(reply, message, 'currency'), ...(isMoved && { severity: 'warning' as const }) };
        });
      },
    },
    {
      id: 'sale-basis',
      title: 'An item sold by measure names its unit on every line',
      practical: undefined,
      since: '2026-08-25',
      fix: "Put the item's `quantity_unit` on each line of a cart, checkout or order. Without it the quantity reads as a count of whole items.",
      check(audit) {
        const lines = statesOf(audit, 'cart', 'checkout', 'order').flatMap((reply) =>
          objectsIn(reply.body.line_items).map((line, index) => ({ reply, index, item: asObject(line.item) })),
        );
        const variants = productsShown(audit).flatMap(({ product }) => product.variants.map(({ raw }) => raw));
        const measured = [...lines.map(({ item }) => item), ...variants].filter((item) => unitOf(item) !== 'C62');
        const units = new Map(measured.map((item) => [item.id, unitOf(item)]));
        return each(
          lines.filter(({ item }) => units.has(item.id)),
          'No item was sold by measure.',
          ({ reply, index, item }) => {
            const message = `${formatValue(item.id)} is sold by ${units.get(item.id)}, but its line in ${reply.tool} has no quantity_unit.`;
            return !item.quantity_unit && report(reply, message, 'line_items', index, 'item');
          },
        );
      },
    },
  ],
);
