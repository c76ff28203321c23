import { homeAddress, journeyLine, otherLine, ProbedCheckout } from '../../scenarios/checkout-steps.ts';
import { defineProbe } from '../../scenarios/scenario.ts';
import { FULFILLMENT, ORDER } from '../../ucp/capabilities.ts';
import { isJanuary } from '../../ucp/dialect.ts';
import { codesToTry } from '../discounts/codes.ts';
import { cannotOrder, NEVER_READY, pay, paymentFor } from '../payment/paying.ts';
import { isAbout, waitMs } from '../webhooks/deliveries.ts';

/** An order of one unit hides a lost quantity, line, discount or second address line, so this one has them all. */
export const fullOrderProbe = defineProbe({
  id: 'full-order',
  priority: 87,
  once: true,
  steps: ['prepare', 'pay', 'read-order', 'created'],
  requests: 7,
  skipIf: (known) => (known.has(ORDER) ? cannotOrder(known) : 'The store does not offer orders.'),
  async run(context) {
    const checkout = new ProbedCheckout(context);
    const codes = codesToTry(context).slice(0, 1);
    await checkout.prepare('prepare', {
      lines: [journeyLine(context, 2), ...otherLine(context)],
      ...(context.has(FULFILLMENT) && { address: { ...homeAddress(context), extended_address: 'Suite 742' } }),
      ...(codes.length > 0 && { codes }),
    });
    if (!checkout.isReady) return context.skip(NEVER_READY, 'pay', 'read-order', 'created');
    const { resource } = await pay(checkout, 'pay', paymentFor(context));
    if (!resource.order) return context.skip('The payment did not place an order.', 'read-order', 'created');
    return Promise.all([
      !isJanuary(context.store.version) && context.call('read-order', 'get_order', { id: resource.order.id }),
      context.webhook('created', (webhook) => isAbout(webhook, resource), waitMs('arrival', context.options)),
    ]);
  },
});
