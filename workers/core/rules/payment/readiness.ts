import { homeAddress, INVALID, TestBasket } from '../../scenarios/basket.ts';
import { allEnded } from '../../scenarios/runner.ts';
import { defineProbe } from '../../scenarios/scenario.ts';
import { clip } from '../../text.ts';
import { describeMessages, type Message } from '../../ucp/messages.ts';
import type { Resource } from '../../ucp/resource.ts';
import { isTerminal } from '../../ucp/resource.ts';
import { type AuditRule, answersTo, defineRules, each, onStep, report, whyNotTried } from '../audit-rule.ts';
import { contentsOf } from '../checkout/contents.ts';
import { costlyLine, hugeLine } from '../checkout/limits.ts';
import { replyBefore } from '../earlier-replies.ts';
import { addressIn, groupsOf, REMOTE_ADDRESS, saysUndeliverable } from '../fulfillment/delivery.ts';
import { cannotPay, ifPaymentWorks, isOrdered, NEVER_READY, pay, paymentFor } from './paying.ts';

/** What the store itself says stands in the way, other than the payment that a complete brings. */
function obstaclesIn(held: Resource | undefined): Message[] {
  if (held?.status !== 'incomplete' && held?.status !== 'requires_escalation') return [];
  return held.messages.filter(({ type, code, path }) => type === 'error' && !/payment/.test(`${code} ${path}`));
}

/** Pays, with a good card, for a checkout that lacks its details, that cannot be delivered, that is too large, and that is canceled. */
const unreadyProbe = defineProbe({
  id: 'unready',
  priority: 96,
  steps: ['prepare', 'pay-incomplete', 'pay-undeliverable', 'enlarge', 'pay-large', 'read', 'cancel', 'pay-canceled'],
  requests: 20,
  once: true,
  skipIf: cannotPay,
  run(context) {
    const payment = paymentFor(context);
    async function payUnready(): Promise<unknown> {
      const checkout = new TestBasket(context);
      const needsAddress = groupsOf(context.session?.last.raw).length > 0;
      const isSoldAnyway = async (step: 'pay-incomplete' | 'pay-undeliverable'): Promise<boolean> => {
        const { held } = checkout;
        const lacksAddress = needsAddress && held?.status === 'incomplete' && !addressIn(held.raw);
        if (lacksAddress || obstaclesIn(held).length > 0)
          return isOrdered(await pay(checkout, step, payment, { invalid: true }));
        context.skip('The store named nothing as missing.', step);
        return false;
      };
      if (!(await checkout.open('prepare', { buyer: null, address: null }))) return;
      if ((await isSoldAnyway('pay-incomplete')) || !needsAddress) return;
      // From here on one thing at a time is in the way: the option, the buyer, the address.
      await checkout.write('prepare', { address: homeAddress(context) });
      if (await isSoldAnyway('pay-incomplete')) return;
      await checkout.write('prepare', { buyer: null, selectFirst: true });
      if (await isSoldAnyway('pay-incomplete')) return;
      const { resource } = await checkout.write('prepare', { address: REMOTE_ADDRESS });
      return saysUndeliverable(resource) && isSoldAnyway('pay-undeliverable');
    }
    async function payLarge(): Promise<void> {
      const checkout = new TestBasket(context);
      if (!(await checkout.prepare('prepare'))) return;
      for (const lineOf of [hugeLine, costlyLine]) {
        const body = checkout.body({ lines: [lineOf(context, checkout.held)], selectFirst: true });
        const { resource } = await checkout.send('enlarge', 'update', body, INVALID);
        // An update that was rejected leaves a checkout that may be paid for.
        const isHeldUp = contentsOf(resource.raw) === contentsOf(body) && obstaclesIn(resource).length > 0;
        if (isHeldUp && isOrdered(await pay(checkout, 'pay-large', payment, INVALID))) return;
      }
      await checkout.send('read', 'get');
      if (!isTerminal(checkout.held?.status ?? null)) await checkout.send('cancel', 'cancel');
    }
    async function payCanceled(): Promise<void> {
      const checkout = new TestBasket(context);
      await checkout.prepare('prepare');
      if (!checkout.isReady) return context.skip(NEVER_READY, 'pay-canceled');
      const { resource } = await checkout.send('cancel', 'cancel');
      if (resource.status !== 'canceled') return context.skip('Nothing could be canceled.', 'pay-canceled');
      await pay(checkout, 'pay-canceled', payment, { invalid: true });
    }
    return allEnded([payUnready(), payLarge(), payCanceled()]);
  },
});

export const readinessRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout', impact: 'money' }, [
  {
    id: 'complete-unready',
    title: 'A checkout that is not ready cannot be completed',
    fix: 'Place an order only from `ready_for_complete`. Otherwise answer with the checkout and what it lacks.',
    ...ifPaymentWorks({
      needs: [unreadyProbe],
      check(audit) {
        const answers = (['pay-incomplete', 'pay-undeliverable', 'pay-large'] as const).flatMap((step) =>
          answersTo(audit, unreadyProbe, step),
        );
        return each(answers, whyNotTried(audit, unreadyProbe, 'pay-incomplete'), (reply) => {
          const said = clip(describeMessages(obstaclesIn(replyBefore(audit, reply)?.resource)));
          const message = `An order was placed from a checkout that ${said ? `said: ${said}` : 'was incomplete, and had no address.'}`;
          return isOrdered(reply) && report(reply, message, 'status');
        });
      },
    }),
  },
  {
    id: 'complete-canceled',
    title: 'A canceled checkout cannot be completed',
    fix: 'Refuse to complete a checkout that is canceled, and say so with an error.',
    ...ifPaymentWorks(
      onStep(
        unreadyProbe,
        'pay-canceled',
        (reply) => isOrdered(reply) && report(reply, 'An order was placed from a canceled checkout.', 'status'),
      ),
    ),
  },
]);
