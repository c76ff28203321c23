import { asObject } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { clip } from '../../text.ts';
import { type FulfillmentGroup, readMethods } from '../../ucp/fulfillment.ts';
import { selectedInstrument } from '../../ucp/payment.ts';
import { isDiscount } from '../../ucp/totals.ts';
import { mentions, type Reply } from '../artifacts.ts';
import { type AuditRule, each, report } from '../audit-rule.ts';
import { appliedIn } from '../discounts/applied.ts';
import { buyerIn } from './contents.ts';
import { isUndisturbed, writesIn } from './history.ts';
import { chargesOf } from './totals.ts';
import { WALKS } from './walk.ts';

/** Ids may differ between checkouts, so an option goes by its title, unless another has the same. */
function choiceIn({ options, selectedOptionId }: FulfillmentGroup): unknown {
  const title = options.find(({ id }) => id === selectedOptionId)?.title;
  return options.filter((option) => option.title === title).length > 1 ? [title, selectedOptionId] : title;
}

/** All that a store may fairly work its amounts out from. A code may be used up, so only those that it applied count. */
function termsOf({ kind, body, sent, resource }: Reply): string {
  const { currency: _, location: __, ...context } = asObject(sent.context ?? body.context);
  const discounts = appliedIn(body).map(({ code, raw }) => code ?? raw.title);
  return toJson([
    kind,
    resource.lineItems?.map(({ itemId, quantity }) => `${quantity} ${itemId}`).sort(),
    resource.currency,
    context,
    buyerIn(body).email,
    discounts.length > 0 ? discounts.sort() : resource.totals.some(isDiscount),
    selectedInstrument(body.payment)?.handler_id,
    asObject(body.payment).selected_term_id,
    readMethods(body).map(({ type, destinations, selectedDestination: to = destinations[0] ?? {}, groups }) => [
      [type, to.name, to.address_country, to.address_region, to.postal_code],
      groups.map(choiceIn),
    ]),
  ]);
}

/** A cart's other amounts are estimates. */
function typesOf({ kind, resource }: Reply): string[] {
  const goods = ['subtotal', 'items_discount', 'discount'];
  return kind === 'cart' ? goods : [...goods, 'fulfillment', 'tax', ...resource.totals.map(({ type }) => type)];
}

export const determinismRule: AuditRule = {
  id: 'same-terms',
  title: 'The same basket costs the same, however it was reached',
  severity: 'error',
  impact: 'money',
  page: 'checkout',
  explainedBy: [
    ...['totals-sum', 'line-total', 'subtotal-sum', 'line-price', 'currency-stable', 'tax-follows', 'parity-totals'],
    ...['shipping-charged', 'address-requoted', 'basket-requoted', 'lines-delivered', 'option-kept', 'option-ids'],
    ...['discount-totals', 'discount-once', 'discount-resent', 'discount-recomputed', 'discount-cleared'],
  ],
  fix: "On every update, work all amounts out afresh from the lines, the codes, the currency, the address and the option, whichever of them changed. A checkout's logic must be deterministic.",
  needs: WALKS,
  check(audit) {
    // Until a checkout is ready, a store may not have worked out its tax and shipping.
    const priced = writesIn(audit)
      .filter(isUndisturbed)
      .map(({ reply }) => reply)
      .filter(
        (reply) =>
          reply.kind === 'cart' || (reply.kind === 'checkout' && reply.resource.status === 'ready_for_complete'),
      )
      .filter((reply) => reply.variation === undefined && !mentions(reply, /price|totals/));
    const firsts = new Map<string, Reply>();
    const pairs = priced.flatMap((reply) => {
      const terms = termsOf(reply);
      const first = firsts.get(terms);
      if (!first) firsts.set(terms, reply);
      return first && first.resource.id !== reply.resource.id ? { first, reply } : [];
    });
    return each(pairs, 'No two baskets had the same contents.', ({ first, reply }) => {
      const type = typesOf(reply).find((each) => chargesOf(first, each) !== chargesOf(reply, each));
      if (type === undefined) return undefined;
      const amounts = [first, reply].map((each) => Math.abs(chargesOf(each, type))).join(' and ');
      return report(
        reply,
        `Two ${reply.kind}s with the same contents have a ${clip(type, 40)} of ${amounts}.`,
        'totals',
      );
    });
  },
};
