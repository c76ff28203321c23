import { lacksSession, requestsFor } from '../../scenarios/probe-requests.ts';
import { defineProbe, type Fixtures, MADE_UP_ID } from '../../scenarios/scenario.ts';
import { ORDER } from '../../ucp/capabilities.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { readId } from '../../ucp/payload.ts';
import { probeProfileUrl } from '../../ucp/platform-profile.ts';
import type { Resource } from '../../ucp/resource.ts';
import { type Artifacts, namesCode, ofKind, type Reply, reasonGiven } from '../artifacts.ts';
import { type AuditRule, answersTo, defineRules, each, onStep, report, whyNotTried } from '../audit-rule.ts';
import { contentsOf } from '../checkout/contents.ts';
import { contradictionsIn } from './consistency.ts';
import { ORDER_PROBES } from './full-order.ts';
import { differencesFrom } from './same-order.ts';

const NO_ORDER = 'No order was placed. Needs `--sandbox` or `--allow-purchase`.';
const NONE_READ = 'No order was placed and read back. Needs `--sandbox`, and any credentials that order reads need.';

export function lacksOrder({ session }: Fixtures): string | false {
  return !(session?.last.status === 'completed' && session.last.order) && NO_ORDER;
}

export function lacksOrderReads({ has, store }: Fixtures): string | false {
  return (!has(ORDER) || !versionHas(store.version, 'orderReads')) && 'The store has no way to read an order.';
}

/** The completed checkout that an order came from. */
function paidFor(audit: Artifacts, orderId: unknown): Resource | undefined {
  const paid = ofKind(audit, 'checkout').filter(({ resource }) => resource.order?.id === readId(orderId));
  // A store that gives one order id to two checkouts leaves it open which to compare with.
  return new Set(paid.map(({ resource }) => resource.id)).size === 1
    ? paid.find(({ resource }) => resource.status === 'completed')?.resource
    : undefined;
}

const orderProbe = defineProbe({
  id: 'order',
  priority: 50,
  steps: ['update-completed', 'reread'],
  skipIf: ({ session }) => session?.last.status !== 'completed' && NO_ORDER,
  async run(context) {
    const { kind, tools, enlarged } = requestsFor(context);
    const paid = context.session?.last;
    await context.call('update-completed', tools.update, { id: paid?.id, [kind]: enlarged(paid) });
    await context.call('reread', tools.get, { id: paid?.id }, { invalid: true });
  },
});

/** From the widest opening to the narrowest. Naming a profile proves nothing, since anyone can. */
const CALLERS = {
  'order-anonymous': 'no profile',
  'order-stranger': "another platform's profile",
  'order-named': "our profile's address",
} as const;
const CALLER_STEPS = Object.keys(CALLERS) as (keyof typeof CALLERS)[];

const privacyProbe = defineProbe({
  id: 'order-privacy',
  priority: 86,
  steps: CALLER_STEPS,
  skipIf: (known) => lacksOrderReads(known) || lacksOrder(known),
  run({ call, store, session, servesProfiles }) {
    const readAs = (step: keyof typeof CALLERS, profileUrl: string | null): Promise<unknown> =>
      call(step, 'get_order', { id: session?.last.order?.id }, { profileUrl, auth: { omit: 'credentials' } });
    return Promise.all([
      readAs('order-anonymous', null),
      readAs('order-named', store.profileUrl),
      servesProfiles && readAs('order-stranger', probeProfileUrl(store.profileUrl, 'stranger')),
    ]);
  },
});

export const unknownOrderProbe = defineProbe({
  id: 'unknown-order',
  priority: 68,
  steps: ['unknown-order'],
  skipIf: (known) => lacksOrderReads(known) || lacksSession(known),
  run: ({ call }) => call('unknown-order', 'get_order', { id: MADE_UP_ID }, { invalid: true }),
});

function isTurnedAway(reply: Reply): boolean {
  return (
    reply.httpStatus === 401 ||
    reply.httpStatus === 403 ||
    (!reply.accepted &&
      /unauthori[sz]ed|forbidden|identity_required|signature_/.test(reply.exchange?.response?.body ?? ''))
  );
}

export const orderRules: AuditRule[] = defineRules({ severity: 'error', page: 'order' }, [
  {
    id: 'completed-final',
    title: 'A completed checkout cannot be updated',
    page: 'checkout',
    fix: 'Refuse to change a completed checkout.',
    ...onStep(orderProbe, 'update-completed', (reply, sibling) => {
      const changed = [reply, sibling('reread')].find(
        (each) =>
          each?.accepted &&
          (each.resource.status !== 'completed' ||
            (each.kind === 'checkout' && contentsOf(each.body) === contentsOf(reply.sent))),
      );
      return changed && report(changed, `${reply.tool} changed a completed checkout.`, 'status');
    }),
  },
  {
    id: 'order-readable',
    title: 'An order that was placed can be read',
    since: '2026-04-08',
    capability: ORDER,
    fix: "Serve `get_order` and `GET /orders/{id}` under the id in the checkout's `order`, as soon as that is given out.",
    check(audit) {
      const reads = audit.replies.filter(
        (reply) =>
          reply.step === 'read-order' && !['unanswered', 'crashed'].includes(reply.outcome) && !isTurnedAway(reply),
      );
      return each(
        reads,
        NONE_READ,
        (reply) =>
          !reply.accepted && report(reply, `The order just placed cannot be read. ${reasonGiven(reply)}`.trim()),
      );
    },
  },
  {
    id: 'order-matches',
    explainsInPlace: ['webhook-payload'],
    title: 'The order is the checkout that was paid',
    practical: true,
    impact: 'money',
    since: '2026-04-08',
    capability: ORDER,
    fix: 'Make the order from the completed checkout: its id as `checkout_id`, and its lines, prices, totals, currency and address.',
    needs: ORDER_PROBES,
    check(audit) {
      const pairs = ofKind(audit, 'order').flatMap((reply) => {
        const checkout = paidFor(audit, reply.arguments.id);
        return checkout ? [{ reply, checkout }] : [];
      });
      return each(pairs, NONE_READ, ({ reply, checkout }) =>
        differencesFrom(checkout, reply.body).map((found) => ({ ...report(reply, found.message), ...found })),
      );
    },
  },
  {
    id: 'order-consistent',
    title: "An order's statuses and references follow from its lines",
    severity: 'warning',
    since: '2026-04-08',
    capability: ORDER,
    fix: "Derive each line's `status` from its quantities, and refer to lines by their own `id`, in the unit that they are priced in. Let a line's expectations add up to its quantity.",
    needs: ORDER_PROBES,
    check: (audit) =>
      each(ofKind(audit, 'order'), NONE_READ, (reply) =>
        contradictionsIn(reply.body, reply.version).map((found) => ({ ...report(reply, found.message), ...found })),
      ),
  },
  {
    id: 'unknown-order',
    title: 'An unknown order id is an error',
    since: '2026-04-08',
    capability: ORDER,
    fix: 'Answer with the error `not_found`.',
    needs: [unknownOrderProbe],
    check: (audit) =>
      each(
        answersTo(audit, unknownOrderProbe, 'unknown-order').filter((reply) => !isTurnedAway(reply)),
        whyNotTried(audit, unknownOrderProbe, 'unknown-order'),
        (reply) =>
          reply.accepted &&
          !namesCode(reply, 'not_found') &&
          report(reply, 'get_order answered a made-up id with no error.', 'id'),
      ),
  },
  {
    id: 'order-private',
    title: 'An order is shown only to an authenticated caller',
    impact: 'privacy',
    since: '2026-04-08',
    capability: ORDER,
    fix: "Demand a signature, a token or an API key for order reads. Anyone can name a profile, and an order holds the buyer's name and address.",
    needs: [privacyProbe],
    check(audit) {
      for (const step of CALLER_STEPS) {
        const served = answersTo(audit, privacyProbe, step).filter(
          ({ accepted, resource }) => accepted && resource.id !== null,
        );
        if (served.length > 0)
          return served.map((reply) =>
            report(reply, `A request with ${CALLERS[step]} and no credentials read the order.`),
          );
      }
      const isRead = ofKind(audit, 'order').length > 0;
      const refusals = answersTo(audit, privacyProbe, 'order-named').filter((reply) => isRead || isTurnedAway(reply));
      return refusals.length > 0 ? [] : whyNotTried(audit, privacyProbe, 'order-named');
    },
  },
]);
