import { asObject, type JsonObject, objectsIn } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { clip, formatValue } from '../../text.ts';
import { readMethods } from '../../ucp/fulfillment.ts';
import { discountCodes } from '../../ucp/resource.ts';
import { type Artifacts, mentions, type Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report } from '../audit-rule.ts';
import { productsShown } from '../catalog/products.ts';
import { optionsProbe } from '../fulfillment/options.ts';
import type { Result } from '../rule.ts';
import { BASKET_PROBES } from './baskets.ts';
import { contentsOf, isGift, quantitiesOf } from './contents.ts';
import { historyOf, isUndisturbed, statesOf, type Transition, writesIn } from './history.ts';
import { lifecycleProbe } from './lifecycle.ts';
import { limitsProbe } from './limits.ts';
import { amountOf, chargesOf, sum } from './totals.ts';

function destinationsOf({ body }: Reply): unknown[] {
  return readMethods(body).flatMap(({ selectedDestination, destinations }) => {
    const to = selectedDestination ?? destinations[0];
    return to ? [to.address_country, to.address_region, to.postal_code] : [];
  });
}

/** What a store may fairly set its prices and currency by. */
function marketOf(reply: Reply): string {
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

function itemsIn({ resource }: Reply): string {
  return toJson([...quantitiesOf(resource.lineItems ?? []).keys()]);
}

/** Whether the tax stayed the same when only the shipping charge changed. */
function showsUntaxedShipping({ reply, before }: Transition): boolean {
  if (!before || marketOf(reply) !== marketOf(before) || contentsOf(reply.body) !== contentsOf(before.body))
    return false;
  const [was, is] = [before, reply].map(({ body }) => amountOf(body.totals, 'fulfillment'));
  return was !== undefined && is !== undefined && was !== is && chargesOf(before, 'tax') === chargesOf(reply, 'tax');
}

/** A small tax could be on the shipping alone, and a very small one a fixed levy on each delivery. */
function taxesGoods(reply: Reply, untaxedShipping: Set<string>): boolean {
  const tax = chargesOf(reply, 'tax');
  if (tax > 0.28 * chargesOf(reply, 'fulfillment', 'fee')) return true;
  const cheapest = Math.min(...(reply.resource.lineItems ?? []).map(({ price }) => Number(price?.amount)));
  return (
    untaxedShipping.has(toJson(destinationsOf(reply))) &&
    tax > Math.max(0.04 * cheapest, 0.28 * chargesOf(reply, 'fee'), 50)
  );
}

export const linePriceRules: AuditRule[] = defineRules(
  { severity: 'error', impact: 'money', practical: true, page: 'checkout' },
  [
    {
      id: 'line-price',
      title: 'An item keeps its price from one reply to the next',
      fix: 'Price each line from its own item, on create and on update, in carts and in checkouts. Say in a message when a price has changed.',
      needs: [lifecycleProbe, ...BASKET_PROBES],
      check: repricings,
    },
    {
      id: 'currency-stable',
      title: 'A basket keeps its currency',
      fix: 'Keep the currency with the basket. Change it only for a new address or context, and convert the amounts when you do.',
      needs: [lifecycleProbe, ...BASKET_PROBES],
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
          if (was === is || mentions(reply, /currency/) || (isMoved && toJson(from) !== toJson(to))) return undefined;
          const message = `${earlier.tool} was in ${clip(was, 20)}, but ${reply.tool} is in ${clip(is, 20)}.`;
          // Some stores do ask the same figure in each currency.
          return { ...report(reply, message, 'currency'), ...(isMoved && { severity: 'warning' as const }) };
        });
      },
    },
    {
      id: 'tax-follows',
      title: 'Tax follows the quantity',
      severity: 'warning',
      impact: 'advice',
      fix: 'Work the tax out again on every update.',
      needs: [limitsProbe, optionsProbe],
      check(audit) {
        const untaxedShipping = new Set(
          writesIn(audit)
            .filter(showsUntaxedShipping)
            .map(({ reply }) => toJson(destinationsOf(reply))),
        );
        const changes = writesIn(audit).flatMap(({ reply, before }) => {
          if (!before || marketOf(reply) !== marketOf(before) || itemsIn(reply) !== itemsIn(before)) return [];
          const [tax, was, is] = [
            chargesOf(before, 'tax'),
            chargesOf(before, 'subtotal'),
            chargesOf(reply, 'subtotal'),
          ];
          const isFarApart = (is >= 2 * was || was >= 2 * is) && is !== was;
          return isFarApart && taxesGoods(before, untaxedShipping) ? { reply, tax, was, is } : [];
        });
        return each(
          changes,
          'No taxed basket changed its quantity.',
          ({ reply, tax, was, is }) =>
            chargesOf(reply, 'tax') === tax &&
            report(reply, `The subtotal went from ${was} to ${is}, but the tax stayed at ${tax}.`, 'totals'),
        );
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
