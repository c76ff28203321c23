import { asObject, type JsonObject } from '../../json.ts';
import { journeyLine, TestBasket } from '../../scenarios/basket.ts';
import { defineProbe, type Fixtures } from '../../scenarios/scenario.ts';
import { clip, formatValue } from '../../text.ts';
import { readMethods } from '../../ucp/fulfillment.ts';
import { isTerminal, totalOf } from '../../ucp/resource.ts';
import { ofKind, type Reply, reasonGiven, saysNo } from '../artifacts.ts';
import { type AuditRule, answersTo, defineRules, each, onStep, report, together, whyNotTried } from '../audit-rule.ts';
import { codesToTry } from '../discounts/applied.ts';
import { replyBefore } from '../earlier-replies.ts';
import { departuresFrom } from '../fulfillment/addresses.ts';
import { addressIn } from '../fulfillment/delivery.ts';
import { checkoutOf } from '../webhooks/deliveries.ts';
import {
  cannotOrder,
  instrumentOf,
  isComplete,
  isOrdered,
  NEVER_READY,
  namedTokens,
  pay,
  paymentFor,
} from './paying.ts';

const AFTER_PAYING = [
  'retry',
  'pay-conflict',
  'other',
  'pay-other',
  'pay-again',
  'cancel-completed',
  'reread',
] as const;

/** Pays for more than the journey did, and then tries to pay again and to cancel. */
export const paymentProbe = defineProbe({
  id: 'payment',
  priority: 99,
  steps: ['prepare', 'read', 'pay', ...AFTER_PAYING],
  requests: 13,
  skipIf: cannotOrder,
  async run(context) {
    const checkout = new TestBasket(context);
    const codes = codesToTry(context).slice(0, 1);
    const isOpen = await checkout.open('prepare', {
      lines: [journeyLine(context, 2)],
      ...(codes.length > 0 && { codes }),
    });
    const [group] = readMethods(checkout.held?.raw).flatMap(({ groups }) => groups);
    const optionId = group?.options.at(-1)?.id;
    if (isOpen && optionId)
      await checkout.write('prepare', { option: { groupId: group.id, optionId }, selectFirst: true });
    if (isOpen) await checkout.getReady('prepare');
    if (!checkout.isReady) await checkout.prepare('prepare');
    if (!checkout.isReady) return context.skip(NEVER_READY, 'pay', ...AFTER_PAYING);

    // So that a cache which paying does not clear has something in it.
    await checkout.send('read', 'get');
    const payment = paymentFor(context);
    // Stores may compare raw bodies, so a retry keeps even its JSON-RPC id.
    const same = { idempotencyKey: crypto.randomUUID(), rpcId: crypto.randomUUID(), requestId: crypto.randomUUID() };
    if (!isOrdered(await pay(checkout, 'pay', payment, same)))
      return context.skip('The payment that worked on the journey did not work again.', ...AFTER_PAYING);
    await pay(checkout, 'retry', payment, same);
    const otherCard = { instruments: [{ ...instrumentOf(payment), id: 'card_2' }] };
    // Over MCP, any error makes us read the checkout again, and that read would pass for the answer.
    if (context.transport === 'rest')
      await pay(checkout, 'pay-conflict', otherCard, { idempotencyKey: same.idempotencyKey });
    // It lacks its details, so that a store which keeps keys for each checkout places no order.
    const other = new TestBasket(context);
    await other.open('other', { buyer: null, address: null });
    if (other.held && (await pay(other, 'pay-other', payment, same)).resource.id === checkout.held?.id)
      await other.send('other', 'cancel');
    await pay(checkout, 'pay-again', payment, { invalid: true });
    await checkout.send('cancel-completed', 'cancel', undefined, { invalid: true });
    await checkout.send('reread', 'get');
  },
});

export function declinedPayment(known: Fixtures): JsonObject | undefined {
  if (known.options.declinedPayment) return paymentFor(known, known.options.declinedPayment);
  const good = instrumentOf(paymentFor(known));
  const handler = known.store.paymentHandlers.find(({ id }) => id === good.handler_id);
  const token = namedTokens(handler?.config).find((each) => /declin|fail/i.test(each));
  return token ? { instruments: [{ ...good, credential: { ...asObject(good.credential), token } }] } : undefined;
}

/** Pays with a card that is declined, and then with a good one, twice at once. */
export const declineProbe = defineProbe({
  id: 'decline',
  priority: 98,
  steps: ['prepare', 'decline', 'read-declined', 'after-decline', 'pay-at-once'],
  requests: 8,
  once: true,
  skipIf: cannotOrder,
  async run(context) {
    const checkout = new TestBasket(context);
    await checkout.prepare('prepare');
    if (!checkout.isReady) return context.skip(NEVER_READY, 'decline', 'pay-at-once');
    const declined = declinedPayment(context);
    if (!declined) context.skip('Needs `--declined-payment`.', 'decline');
    else if (isOrdered(await pay(checkout, 'decline', declined))) await checkout.prepare('prepare');
    else {
      // What the read shows is not kept, so that the next step answers the decline itself.
      await context.call('read-declined', 'get_checkout', { id: checkout.held?.id });
      if (!checkout.isReady && !isTerminal(checkout.held?.status ?? null)) await checkout.write('after-decline');
    }
    await Promise.all([1, 2].map(() => pay(checkout, 'pay-at-once', paymentFor(context))));
  },
});

/** It has a checkout of its own, since a store may rightly close one that is declined twice. */
export const secondDeclineProbe = defineProbe({
  id: 'second-decline',
  priority: 70,
  steps: ['prepare', 'decline', 'after-decline', 'decline-again', 'select', 'unpaid'],
  requests: 7,
  once: true,
  skipIf: (known) => cannotOrder(known) || (!declinedPayment(known) && 'Needs `--declined-payment`.'),
  async run(context) {
    const checkout = new TestBasket(context);
    const declined = declinedPayment(context);
    const isOver = (): boolean => isTerminal(checkout.held?.status ?? null);
    await checkout.prepare('prepare');
    if (!declined || !checkout.isReady) return;
    const first = await pay(checkout, 'decline', declined);
    if (isOrdered(first) || first.resource.status === 'complete_in_progress') return;
    // Straight away, and again after an update, which may reset what the store remembers of the attempts.
    if (!isOver()) await pay(checkout, 'decline-again', declined, { invalid: true });
    if (!isOver()) await checkout.write('after-decline', {}, { invalid: true });
    if (!isOver()) await pay(checkout, 'decline-again', declined, { invalid: true });
    if (isOver()) return;
    // A credential may come with an update too, and must not come back from there either.
    await checkout.write('select', { instrument: instrumentOf(declined) }, { invalid: true });
    await context.webhook('unpaid', (webhook) => checkoutOf(webhook) === checkout.held?.id, 0);
  },
});

const firstDecline = onStep(
  declineProbe,
  'decline',
  (reply) => {
    if (isOrdered(reply)) return report(reply, 'An order was placed with a payment that should be declined.', 'status');
    const violation = report(reply, 'A declined payment drew no error message.', 'messages');
    return !saysNo(reply) && { ...violation, severity: 'warning', impact: 'advice' };
  },
  ({ resource }) => resource.status !== 'complete_in_progress',
);

function totalIn({ resource }: Reply): string {
  return `${formatValue(totalOf(resource.totals))} ${clip(resource.currency?.toUpperCase() ?? '', 10)}`.trim();
}

export const orderingRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout', impact: 'money' }, [
  {
    id: 'complete-retry',
    title: 'A retried complete gets the same order',
    page: 'checkout-rest',
    explains: ['complete-once'],
    fix: 'Keep the idempotency key of a complete with its result for 24 hours, and answer a repeat from that record. An agent retries when a reply is lost.',
    ...onStep(paymentProbe, 'retry', (reply, sibling) => {
      const [first, second] = [sibling('pay')?.resource.order?.id, reply.resource.order?.id];
      if (first && second && first !== second)
        return report(reply, 'Repeating complete_checkout with the same key placed a second order.', 'order', 'id');
      const message = `Repeating complete_checkout with the same key did not give the order again. ${reasonGiven(reply)}`;
      const isAnswered = isOrdered(reply) || reply.resource.status === 'complete_in_progress';
      return !isAnswered && { ...report(reply, message.trim(), 'status'), impact: 'conformance' };
    }),
  },
  {
    id: 'complete-once',
    explains: ['read-back'],
    title: 'One checkout makes one order',
    fix: 'Lock the checkout while it is completed. Answer any later complete with the first order or an error, whatever its key.',
    needs: [paymentProbe, declineProbe],
    check(audit) {
      const orders = ofKind(audit, 'checkout').filter((reply) => reply.resource.order && 'id' in reply.arguments);
      const repeats = [
        ...answersTo(audit, paymentProbe, 'pay-again'),
        ...answersTo(audit, declineProbe, 'pay-at-once'),
      ];
      if (repeats.length === 0) return whyNotTried(audit, paymentProbe, 'pay-again');
      return repeats.flatMap((reply) => {
        const id = reply.resource.order?.id;
        const first = orders.find((other) => other.arguments.id === reply.arguments.id);
        const how =
          reply.step === 'pay-again' ? 'A second complete_checkout, with a new key,' : 'Two completes at once';
        return id && first && first.resource.order?.id !== id
          ? report(reply, `${how} placed a second order.`, 'order', 'id')
          : [];
      });
    },
  },
  {
    id: 'payment-declined',
    title: 'A declined payment places no order, and says so',
    practical: true,
    fix: 'Place the order only after the payment is authorized. Answer a decline with the checkout and a `payment_failed` error.',
    needs: [declineProbe, secondDeclineProbe],
    check(audit) {
      const ordered = answersTo(audit, secondDeclineProbe, 'decline-again').find(isOrdered);
      const message = 'A payment that was declined placed an order when it was sent again.';
      if (ordered) return [report(ordered, message, 'status')];
      const isAnnounced = audit.recording.webhooks.some(({ step, webhook }) => step === 'unpaid' && webhook);
      const announced = answersTo(audit, secondDeclineProbe, 'decline')
        .filter(() => isAnnounced)
        .map((reply) => report(reply, 'A webhook announced an order for a checkout whose payment was declined.'));
      return together(firstDecline.check(audit), announced);
    },
  },
  {
    id: 'decline-recoverable',
    title: 'Another card can pay after a decline',
    practical: true,
    impact: 'blocks',
    fix: 'Keep the checkout open after a decline, and forget the failed payment when another is sent.',
    needs: [declineProbe],
    check(audit) {
      const decline = answersTo(audit, declineProbe, 'decline').at(-1);
      const attempts = answersTo(audit, declineProbe, 'pay-at-once');
      const [reply] = attempts;
      if (!decline || !reply) return whyNotTried(audit, declineProbe, decline ? 'pay-at-once' : 'decline');
      if (isOrdered(decline)) return 'The payment was not declined.';
      if (attempts.some(isOrdered)) return [];
      if (attempts.some(({ resource }) => resource.status === 'complete_in_progress'))
        return 'The store was still processing the payment.';
      if (decline.resource.messages.some(({ severity }) => severity && severity !== 'recoverable'))
        return 'The store said that an agent cannot recover from this decline.';
      if (attempts.some(({ resource }) => resource.messages.some(({ code }) => /stock|inventory/.test(code ?? ''))))
        return 'The item sold out.';
      if (!reply.accepted && !/declin|payment/i.test(reasonGiven(reply)) && reasonGiven(reply) === reasonGiven(decline))
        return 'Both payments were refused for another reason.';
      const message = `After a decline, a good payment placed no order. ${reasonGiven(reply)}`;
      return [{ ...report(reply, message.trim(), 'status'), partial: true }];
    },
  },
  {
    id: 'charged-as-shown',
    title: 'The total that is charged is the total last shown',
    practical: true,
    fix: 'Charge the total that the buyer agreed to. If it has changed, place no order: answer with the new totals and a message.',
    needs: [paymentProbe],
    check(audit) {
      const paid = ofKind(audit, 'checkout').flatMap((reply) => {
        const isPaid = isComplete(reply) && isOrdered(reply) && reply.variation !== 'reused_key';
        const shown = isPaid ? replyBefore(audit, reply) : undefined;
        const isPriced = [reply, shown].every((each) => each && totalOf(each.resource.totals) !== undefined);
        return shown && isPriced && !isOrdered(shown) ? [{ reply, shown }] : [];
      });
      return each(paid, whyNotTried(audit, paymentProbe, 'pay'), ({ reply, shown }) => {
        if (totalIn(reply) !== totalIn(shown))
          return report(
            reply,
            `The buyer was shown ${totalIn(shown)}, but the order came to ${totalIn(reply)}.`,
            'totals',
          );
        const [chosen, taken] = [addressIn(shown.body), addressIn(reply.body)];
        const changed = chosen && taken && departuresFrom(chosen, taken).find(({ isLost }) => !isLost);
        return changed && report(reply, `Paying changed the address's ${changed.member}.`, 'fulfillment');
      });
    },
  },
  {
    id: 'completed-uncancelable',
    explains: ['canceled-final', 'read-back'],
    title: 'A completed checkout stays completed',
    fix: 'Answer a cancel of a completed checkout with an error, and leave it as it is. One that changes nothing but gives no error is a warning.',
    ...onStep(paymentProbe, 'cancel-completed', (reply, sibling) => {
      const changed = [reply, sibling('reread')].find(
        (each) => each?.accepted && each.resource.status && each.resource.status !== 'completed',
      );
      if (changed) {
        const status = clip(changed.resource.status ?? '', 40);
        return report(changed, `After cancel_checkout, a checkout that was paid for is ${status}.`, 'status');
      }
      const violation = report(reply, 'Canceling a completed checkout drew no error.', 'messages');
      return !saysNo(reply) && { ...violation, severity: 'warning', impact: 'advice' };
    }),
  },
]);
