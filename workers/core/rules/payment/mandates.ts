import { asObject } from '../../json.ts';
import { TestBasket } from '../../scenarios/basket.ts';
import { defineProbe } from '../../scenarios/scenario.ts';
import { mandatesIn } from '../../ucp/capabilities.ts';
import { probeProfileUrl } from '../../ucp/platform-profile.ts';
import { namesCode } from '../artifacts.ts';
import { type AuditRule, each, isStep, report, whyNotTried } from '../audit-rule.ts';
import { cannotPay, isOrdered, NEVER_READY, pay, paymentFor } from './paying.ts';

/** Names a profile that has the AP2 extension, and then pays with no mandate. */
const mandateProbe = defineProbe({
  id: 'mandate',
  priority: 50,
  steps: ['prepare', 'pay'],
  requests: 5,
  skipIf: (known) =>
    (!known.store.capabilities.some(({ name }) => name === mandatesIn(known.store.version).name) &&
      'The store does not offer AP2 mandates.') ||
    cannotPay(known) ||
    (!known.servesProfiles && 'The store cannot fetch test profiles from this machine.'),
  async run(context) {
    const profileUrl = probeProfileUrl(context.store.profileUrl, 'mandates');
    const call: typeof context.call = (step, tool, args, options) =>
      context.call(step, tool, args, { ...options, profileUrl });
    const checkout = new TestBasket({ ...context, call });
    await checkout.prepare('prepare');
    if (!checkout.isReady) return context.skip(NEVER_READY, 'pay');
    // The store's signature shows that the extension was negotiated.
    if (!asObject(checkout.held?.raw.ap2).merchant_authorization)
      return context.skip('The store did not sign the checkout.', 'pay');
    await pay(checkout, 'pay', paymentFor(context));
  },
});

export const mandateRule: AuditRule = {
  id: 'mandate-required',
  title: 'Once AP2 is negotiated, no order is placed without a mandate',
  severity: 'error',
  impact: 'money',
  page: 'overview',
  fix: 'Answer a complete that has no `ap2.checkout_mandate` with the error `mandate_required`.',
  needs: [mandateProbe],
  check: (audit) =>
    each(
      audit.replies.filter(
        (reply) => isStep(reply, mandateProbe, 'pay') && (isOrdered(reply) || namesCode(reply, 'mandate_required')),
      ),
      whyNotTried(audit, mandateProbe, 'pay'),
      (reply) =>
        isOrdered(reply) && report(reply, 'An order was placed with no mandate, though AP2 was negotiated.', 'status'),
    ),
};
