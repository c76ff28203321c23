import { toJson } from '../../json-text.ts';
import { formatValue } from '../../text.ts';
import type { Reply } from '../artifacts.ts';
import { type AuditRule, each, report } from '../audit-rule.ts';
import { type Applied, appliedIn } from '../discounts/applied.ts';
import { optionsProbe } from '../fulfillment/options.ts';
import type { Violation } from '../rule.ts';
import { contentsOf, quantitiesOf } from './contents.ts';
import { type Transition, writesIn } from './history.ts';
import { limitsProbe } from './limits.ts';
import { destinationsOf, marketOf } from './prices.ts';
import { amountOf, chargesOf } from './totals.ts';
import { CHECKOUT_WALKS } from './walk.ts';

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

function afterQuantity({
  reply,
  before,
}: Required<Pick<Transition, 'reply' | 'before'>>): Violation | false | undefined {
  const [was, is] = [chargesOf(before, 'subtotal'), chargesOf(reply, 'subtotal')];
  if (is === was || (is < 2 * was && was < 2 * is)) return undefined;
  const tax = chargesOf(reply, 'tax');
  const message = `The subtotal went from ${was} to ${is}, but the tax stayed at ${tax}.`;
  return tax === chargesOf(before, 'tax') && report(reply, message, 'totals');
}

/** A voucher may be taxed as a means of payment. A share of the price is a lower price. */
function afterDiscount({
  reply,
  before,
}: Required<Pick<Transition, 'reply' | 'before'>>): Violation | false | undefined {
  const isOnGoods = ({ raw, amount }: Applied): boolean =>
    amount > 100 && /\d ?%/.test(`${raw.title}`) && !/ship|deliver/i.test(`${raw.title}`);
  const share = appliedIn(reply.body).find(isOnGoods);
  if (!share || appliedIn(before.body).length > 0 || contentsOf(reply.body) !== contentsOf(before.body))
    return undefined;
  const tax = chargesOf(reply, 'tax');
  const message = `"${formatValue(share.raw.title)}" took ${share.amount} off the price, but the tax stayed at ${tax}.`;
  return (
    tax === chargesOf(before, 'tax') && { ...report(reply, message, 'totals'), severity: 'warning', impact: 'advice' }
  );
}

export const taxRule: AuditRule = {
  id: 'tax-follows',
  title: 'Tax follows the price of the goods',
  severity: 'error',
  impact: 'money',
  practical: true,
  page: 'checkout',
  explainedBy: ['line-total', 'subtotal-sum', 'line-price', 'discount-totals'],
  fix: 'Work the tax out again on every update, from every unit of every line, after discounts. Tax on the price before a discount is a warning.',
  needs: [limitsProbe, optionsProbe, ...CHECKOUT_WALKS],
  check(audit) {
    const writes = writesIn(audit);
    const untaxedShipping = new Set(
      writes.filter(showsUntaxedShipping).map(({ reply }) => toJson(destinationsOf(reply))),
    );
    const looks = writes.flatMap(({ reply, before }) => {
      const isAlike = before && marketOf(reply) === marketOf(before) && itemsIn(reply) === itemsIn(before);
      if (!isAlike || !taxesGoods(before, untaxedShipping)) return [];
      const found = afterQuantity({ reply, before }) ?? afterDiscount({ reply, before });
      // Until a checkout is ready, a store may be showing its last estimate.
      const isEstimate = found && reply.resource.status !== 'ready_for_complete';
      return isEstimate ? [{ ...found, severity: 'warning' as const }] : found === undefined ? [] : [found];
    });
    return each(looks, 'No taxed basket changed its quantity.', (found) => found);
  },
};
