import { type AuditRule, onStep, report } from '../audit-rule.ts';
import { changeBetween } from '../checkout/reads.ts';
import { secondTryProbe } from '../orders/full-order.ts';

export const declineKeepsRule: AuditRule = {
  id: 'decline-keeps',
  title: 'A declined payment leaves the checkout as it was',
  severity: 'error',
  impact: 'money',
  practical: true,
  page: 'checkout',
  explainedBy: ['read-back', 'charged-as-shown', 'payment-declined', 'early-order'],
  fix: "Use up a code, and clear a choice of shipping, only once the order is placed. The buyer's next card should pay for the same thing.",
  ...onStep(
    secondTryProbe,
    'read-declined',
    (reply, sibling) => {
      const { member, was, is } = changeBetween(sibling('read') ?? reply, reply) ?? {};
      // A code or the stock may have been used up meanwhile, by one of our own orders.
      const isExplained = reply.resource.messages.some(({ code, path }) =>
        /discount|stock|price|total/.test(`${code} ${path}`),
      );
      return (
        member !== undefined &&
        !isExplained &&
        report(reply, `Before a decline the checkout had ${was}, and after it ${is}.`, member)
      );
    },
    ({ accepted, resource }, sibling) => accepted && resource.status !== 'canceled' && sibling('read') !== undefined,
  ),
};
