import { MASK } from '../../http/secrets.ts';
import { asObject, type JsonObject, objectsIn } from '../../json.ts';
import { TestBasket } from '../../scenarios/basket.ts';
import { defineProbe, type Fixtures, MADE_UP_ID } from '../../scenarios/scenario.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { paymentHandlerIds, selectedInstrument } from '../../ucp/payment.ts';
import { readProfile } from '../../ucp/profile/read.ts';
import { isTerminal, totalOf } from '../../ucp/resource.ts';
import { type Artifacts, namesCode, type Reply } from '../artifacts.ts';
import { type AuditRule, answersTo, defineRules, each, onStep, report, whyNotTried } from '../audit-rule.ts';
import { statesOf } from '../checkout/history.ts';
import type { Violation } from '../rule.ts';
import { declineProbe } from './orders.ts';
import {
  cannotPay,
  ifPaymentWorks,
  instrumentOf,
  isOrdered,
  NEVER_READY,
  namedTokens,
  pay,
  paymentFor,
} from './paying.ts';

/** What each step pays with. Those with a good credential come last, since a store may keep one. */
const BAD_PAYMENTS = {
  'no-payment': '`payment: {}`',
  'no-instruments': '`instruments: []`',
  'no-credential': 'an instrument that has no credential',
  'empty-token': 'an empty token',
  'made-up-token': 'a made-up token',
  'unknown-handler': 'a `handler_id` that the store does not have',
  'two-instruments': 'two instruments',
};

type BadPayment = keyof typeof BAD_PAYMENTS;

const BAD_STEPS = Object.keys(BAD_PAYMENTS) as BadPayment[];
/** Not `MADE_UP_ID`, since a token is masked wherever it appears. */
const MADE_UP_TOKEN = 'tok_cartwright_never_issued';
const PAYS_LATER = /(^|[\W_])(cod|cash|invoice|manual|offline|bank|later|transfer|cheque)([\W_]|$)/i;

function badPayments(known: Fixtures, holdsInstrument: boolean): Record<BadPayment, JsonObject | false> {
  const good = instrumentOf(paymentFor(known));
  const { credential, ...bare } = good;
  const handler = known.store.paymentHandlers.find(({ id }) => id === good.handler_id);
  const needsCredential = credential !== undefined && !PAYS_LATER.test(`${good.handler_id} ${handler?.name}`);
  const withToken = (token: string): JsonObject | false =>
    needsCredential &&
    'token' in asObject(credential) && { instruments: [{ ...good, credential: { ...asObject(credential), token } }] };
  return {
    'no-payment': needsCredential && !holdsInstrument && {},
    'no-instruments': needsCredential && !holdsInstrument && { instruments: [] },
    'no-credential': needsCredential && { instruments: [{ ...bare, id: MADE_UP_ID }] },
    'empty-token': withToken(''),
    'made-up-token': withToken(MADE_UP_TOKEN),
    'unknown-handler': { instruments: [{ ...good, handler_id: MADE_UP_ID }] },
    'two-instruments': versionHas(known.store.version, 'singleInstrument') && {
      instruments: [good, { ...good, id: 'card_2' }],
    },
  };
}

/** Offers a checkout that is ready each payment that should not do. */
export const badPaymentProbe = defineProbe<'prepare' | BadPayment>({
  id: 'bad-payment',
  priority: 97,
  steps: ['prepare', ...BAD_STEPS],
  requests: 16,
  once: true,
  skipIf: cannotPay,
  async run(context) {
    const checkout = new TestBasket(context);
    await checkout.prepare('prepare');
    if (Number(totalOf(checkout.held?.totals ?? [])) === 0) return context.skip('The item is free.', ...BAD_STEPS);
    const payments = badPayments(context, selectedInstrument(checkout.held?.raw.payment) !== undefined);
    if (!checkout.isReady) return context.skip(NEVER_READY, ...BAD_STEPS);
    for (const step of BAD_STEPS) {
      const payment = payments[step];
      if (!payment) continue;
      // A refusal must be for the payment, and not for the state that the last one left.
      const { status = null } = checkout.held ?? {};
      if (!checkout.isReady && !isTerminal(status) && status !== 'complete_in_progress')
        await checkout.write('prepare');
      if (!checkout.isReady) await checkout.prepare('prepare');
      if (!checkout.isReady) return context.skip(NEVER_READY, ...BAD_STEPS);
      await pay(checkout, step, payment, { invalid: true });
    }
  },
});

/** Many a sandbox approves any token, as it may. One that lists its tokens, or declines one, reads them. */
function readsTokens(audit: Artifacts): boolean {
  const { handlers } = readProfile(audit.recording.profile?.document);
  const declines = answersTo(audit, declineProbe, 'decline');
  return (
    handlers.some(({ raw }) => namedTokens(raw.config).length > 0) || (declines.length > 0 && !declines.some(isOrdered))
  );
}

/**
 * The declines whose message repeats the token. A record masks all tokens alike, and a sandbox may name its own as a
 * hint, so a made-up token must come back too, and none when none was sent.
 */
export function quotedTokens(audit: Artifacts): Violation[] {
  const quotes = ({ resource }: Reply): boolean => resource.messages.some(({ content }) => content.includes(MASK));
  const isQuotedAt = (step: BadPayment): boolean => answersTo(audit, badPaymentProbe, step).some(quotes);
  if (!isQuotedAt('made-up-token') || isQuotedAt('no-credential')) return [];
  return answersTo(audit, declineProbe, 'decline')
    .filter(quotes)
    .map((reply) => report(reply, 'The message about a declined payment quotes its token.', 'messages'));
}

function awaitsPayment({ resource, variation }: Reply): boolean {
  const errors = resource.messages.filter(({ type }) => type === 'error');
  const lacksOnlyPayment = errors.length > 0 && errors.every(({ path, code }) => /payment/.test(`${path} ${code}`));
  const isDue = Number(totalOf(resource.totals)) > 0 && variation !== 'other_profile';
  return isDue && (resource.status === 'ready_for_complete' || (resource.status === 'incomplete' && lacksOnlyPayment));
}

export const credentialRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout', impact: 'money' }, [
  {
    id: 'payment-offered',
    title: 'There is a way to pay',
    practical: true,
    impact: 'blocks',
    fix: 'List a handler in `ucp.payment_handlers`, in the profile and in each checkout. Or answer `requires_escalation`, so that the buyer pays at `continue_url`.',
    check(audit) {
      const inProfile = readProfile(audit.recording.profile?.document).handlers.length > 0;
      if (!audit.recording.profile) return 'The recording does not have the profile.';
      return each(statesOf(audit, 'checkout').filter(awaitsPayment), NEVER_READY, (reply) => {
        const saved = objectsIn(asObject(reply.body.payment).instruments);
        if (paymentHandlerIds(reply.body).length > 0 || saved.length > 0) return undefined;
        const said = (message: string) => report(reply, message, 'ucp', 'payment_handlers');
        if (!inProfile) return said('There is nothing to pay with: no payment handler, and no handoff to the buyer.');
        const message = "A checkout that awaits payment lists none of the profile's payment handlers.";
        return 'payment_handlers' in asObject(reply.body.ucp) && { ...said(message), severity: 'warning' };
      });
    },
  },
  {
    id: 'payment-required',
    title: 'No order is placed without a valid payment',
    practical: true,
    fix: 'Before placing the order, require one instrument whose `handler_id` is yours, and have its credential authorized. Otherwise answer `payment_failed`.',
    ...ifPaymentWorks({
      needs: [badPaymentProbe, declineProbe],
      check(audit) {
        const steps = BAD_STEPS.filter(
          (step) => step !== 'two-instruments' && (!step.endsWith('-token') || readsTokens(audit)),
        );
        const answers = steps.flatMap((step) => answersTo(audit, badPaymentProbe, step));
        const taken = answers.filter(isOrdered);
        const what = [...new Set(taken.map(({ step }) => BAD_PAYMENTS[step as BadPayment]))].join(', and with ');
        return each(
          answers,
          whyNotTried(audit, badPaymentProbe, 'unknown-handler'),
          (reply) => isOrdered(reply) && report(reply, `An order was placed with ${what}.`, 'status'),
        );
      },
    }),
  },
  {
    id: 'one-instrument',
    title: 'Two instruments are refused without split payments',
    page: 'overview',
    since: '2026-08-25',
    fix: 'Unless split payments were negotiated, answer more than one instrument with a `payment_failed` error in `messages`.',
    ...ifPaymentWorks(
      onStep(badPaymentProbe, 'two-instruments', (reply) => {
        if (isOrdered(reply)) return report(reply, 'An order was placed with two instruments.', 'status');
        const violation = report(reply, 'Two instruments were refused, but not with `payment_failed`.', 'messages');
        return !namesCode(reply, 'payment_failed') && { ...violation, impact: 'conformance' };
      }),
    ),
  },
]);
