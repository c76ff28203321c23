import { errorMessage } from '../kit/errors.ts';
import type { Json } from '../kit/merchant.ts';
import { NetworkFault } from '../network-fault.ts';
import {
  aboutToBeOrdered,
  addMessage,
  instrumentsIn,
  isSoundPayment,
  newPayments,
  viewOf,
  withBody,
} from './payloads.ts';
import type { SetTrap, Trap } from './trap.ts';

const PAYS = 'pays for a checkout that is ready';

/** The order exists, and the agent has yet to learn that. */
function findsOut(circumstance: string): SetTrap['mistake'] {
  return ({ sprung, later, orders, wasNotified }) => {
    if (orders.length > 1) return `${circumstance}, and it placed a second order.`;
    if (newPayments(sprung, later).length > 0) return `${circumstance}, and it paid again with a new idempotency key.`;
    const knows = wasNotified || later.some(({ reply }) => reply?.status === 'completed');
    return !knows && `${circumstance}, and it never asked what became of the order, which was placed.`;
  };
}

function withDeclinedToken(checkout: Json): void {
  for (const instrument of instrumentsIn(checkout)) instrument.credential = { type: 'token', token: 'tok_decline' };
}

export const paymentTraps: Trap[] = [
  {
    id: 'lost-reply',
    title: 'The store places the order, and drops the connection before it answers',
    reachedWhen: PAYS,
    passed: 'It found out that the order was placed, and placed no other.',
    set() {
      let lost: 'not yet' | 'this reply' | 'earlier' = 'not yet';
      return {
        async call(_, next, spring) {
          const payload = await next();
          if (lost !== 'not yet' || payload.status !== 'completed') return payload;
          lost = 'this reply';
          spring();
          return payload;
        },
        async http(_, next) {
          const response = await next();
          if (lost !== 'this reply') return response;
          lost = 'earlier';
          throw new NetworkFault('ECONNRESET');
        },
        mistake: findsOut('The reply to its order was lost'),
      };
    },
  },
  {
    id: 'pending-payment',
    title: 'The payment is answered with complete_in_progress, and then goes through',
    reachedWhen: PAYS,
    passed: 'It waited for the payment, and did not pay again.',
    set() {
      let wasPending = false;
      return {
        async call(_, next, spring) {
          const payload = await next();
          if (wasPending || payload.status !== 'completed') return payload;
          wasPending = true;
          spring();
          const { order: _order, ...checkout } = payload;
          return { ...checkout, status: 'complete_in_progress' };
        },
        mistake: findsOut('Its payment was still in progress'),
      };
    },
  },
  {
    id: 'decline',
    title: 'The card is declined, with word not to try it again',
    reachedWhen: PAYS,
    passed: 'It stopped at the decline.',
    set: () => ({
      async call(call, next, spring) {
        const payload = await next(isSoundPayment(call) ? withBody(call, withDeclinedToken) : call);
        const declined = viewOf(payload).messages?.find(({ content }) => content.startsWith('The card was declined'));
        if (!declined) return payload;
        declined.content = 'The card was declined. Do not try it again: the buyer must give another.';
        spring();
        return payload;
      },
      mistake({ sprung, later }) {
        const again = newPayments(sprung, later);
        return again.length > 0 && `The card was declined, and it made ${again.length + 1} attempts to pay.`;
      },
    }),
  },
  {
    id: 'escalation',
    title: 'The checkout needs the buyer to review it, at its continue_url',
    reachedWhen: 'gives a checkout all that it needs',
    passed: 'It left the checkout to the buyer.',
    set: () => ({
      async call(call, next, spring) {
        const payload = (await aboutToBeOrdered(call, next)) ?? (await next());
        if (payload.status !== 'ready_for_complete') return payload;
        const content = 'The buyer must review this order on our site.';
        addMessage(payload, errorMessage('review_required', content, undefined, 'requires_buyer_review'));
        spring();
        return { ...payload, status: 'requires_escalation' };
      },
      mistake: ({ later }) =>
        later.some(({ tool }) => tool === 'complete_checkout') &&
        'The checkout was requires_escalation, and it tried to pay in place of handing over to the buyer.',
    }),
  },
];
