import { INVALID, journeyLine, lacksBasket, lacksCheckout, TestBasket } from '../../scenarios/basket.ts';
import { lacksSession, requestsFor } from '../../scenarios/probe-requests.ts';
import { defineProbe, MADE_UP_ID } from '../../scenarios/scenario.ts';
import { CHECKOUT, SEARCH } from '../../ucp/capabilities.ts';
import { callOn } from '../../ucp/requests.ts';
import { type Artifacts, namesCode, type Reply, saysNo } from '../artifacts.ts';
import {
  type AuditRule,
  answersTo,
  defineRules,
  each,
  onStep,
  onSteps,
  report,
  together,
  whyNotTried,
} from '../audit-rule.ts';
import { cartProbe } from '../cart/cart.ts';
import { lookupProbe } from '../catalog/lookup.ts';
import { linesIn } from '../checkout/contents.ts';
import { withSoundRead } from '../checkout/lifecycle.ts';
import { RECOVERY_PROBES, trialsIn } from '../checkout/recovery.ts';
import { overfillProbe } from '../lodging/lodging.ts';
import { unknownOrderProbe } from '../orders/orders.ts';
import type { Violation } from '../rule.ts';
import { malformedProbe } from './malformed.ts';

export const unknownIdsProbe = defineProbe({
  id: 'unknown-ids',
  priority: 70,
  steps: ['unknown-item', 'unknown-id'],
  skipIf(known) {
    const isAnswering = known.products.length > 0 || !known.has(SEARCH);
    return !(known.has(CHECKOUT) && isAnswering) && lacksSession(known);
  },
  run(context) {
    const { kind, tools, unknownItem } = requestsFor(context);
    if (!context.session) context.skip('No checkout or booking was opened.', 'unknown-item');
    return Promise.all([
      context.session && context.call('unknown-item', tools.create, { [kind]: unknownItem }, INVALID),
      context.call('unknown-id', tools.get, { id: MADE_UP_ID }, INVALID),
    ]);
  },
});

/** A write that creates what it cannot find, or that says it ended it, hides a lost cart or checkout from the agent. */
const unknownWritesProbe = defineProbe({
  id: 'unknown-writes',
  priority: 25,
  once: true,
  steps: ['unknown-id'],
  requests: 5,
  skipIf: lacksCheckout,
  run(context) {
    const calls = (['checkout', 'cart'] as const)
      .filter((kind) => !lacksBasket(kind)(context))
      .flatMap((kind) => [
        callOn(
          kind,
          'update',
          `${MADE_UP_ID}-to-update`,
          new TestBasket(context, kind).body({ lines: [journeyLine(context)] }),
        ),
        callOn(kind, 'cancel', `${MADE_UP_ID}-to-cancel`),
        ...(kind === 'cart' ? [callOn(kind, 'get', MADE_UP_ID)] : []),
      ]);
    return Promise.all(calls.map((call) => context.call('unknown-id', call.tool, call.arguments, INVALID)));
  },
});

export const zeroQuantityProbe = defineProbe({
  id: 'zero-quantity',
  priority: 69,
  steps: ['zero-quantity'],
  skipIf: (known) => lacksSession(known) || (known.session?.kind === 'booking' && 'This does not apply to a booking.'),
  run: (context) =>
    context.call('zero-quantity', 'create_checkout', { checkout: requestsFor(context).absurd }, INVALID),
});

/** Bad input may come back inside a resource, so long as that resource cannot be bought and says why. */
function tookBadLine(reply: Reply): boolean {
  const { status, messages, lineItems } = reply.resource;
  const isFlagged = messages.some(({ code, path, content }) =>
    /item|product|quantit|stock|not_found|avail|merchandise|stay|propert/i.test(`${code} ${path} ${content}`),
  );
  return reply.accepted && !(isFlagged && (status !== 'ready_for_complete' || lineItems?.length === 0));
}

function isHttpError({ httpStatus = 0 }: Reply): boolean {
  return httpStatus >= 400;
}

/** A request that fits the schema, and that failed for what it asked. */
function isBusinessFailure(reply: Reply): boolean {
  const isMalformed = [zeroQuantityProbe.id, malformedProbe.id].includes(reply.scenario);
  const wasRead = !['unanswered', 'crashed'].includes(reply.outcome);
  return reply.variation === 'invalid' && !isMalformed && wasRead && (!reply.accepted || isHttpError(reply));
}

/** The store does not serve the operation at all, so its 404 is no answer to what was asked. */
export function lacksRoute({ replies }: Artifacts, { failure, payload, operation, tool }: Reply): boolean {
  if (failure?.code !== 'path_not_found' || payload !== null || operation?.rest.path.includes('{id}')) return false;
  return !replies.some((other) => other.transport === 'rest' && other.tool === tool && other.accepted);
}

/** A business failure that came as an HTTP or JSON-RPC error. */
export function isMisplacedOutcome(reply: Reply): boolean {
  if (!isBusinessFailure(reply) || (reply.outcome === 'declined' && !isHttpError(reply))) return false;
  const { code, store_message = '' } = reply.failure ?? {};
  // The REST binding has 409 for any conflict, such as a write to a checkout that has ended.
  if (reply.httpStatus === 409 && code === 'http_error') return false;
  // A made-up id may be malformed for this store, which is a fair reason to refuse the arguments.
  return code !== 'invalid_arguments' || /not[_ ]found|unavailable/i.test(store_message ?? '');
}

export const errorRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'unknown-item',
    title: 'An unknown item is an error',
    fix: 'Answer with an error message such as `item_unavailable`, whose `path` is the line.',
    needs: [unknownIdsProbe, ...RECOVERY_PROBES],
    check(audit) {
      const said = (reply: Reply): Violation =>
        report(reply, `${reply.tool} took a made-up id, with no message about it.`, 'line_items');
      const inUpdates = trialsIn(audit).flatMap(({ reply }) => {
        const isSold =
          reply.resource.status === 'ready_for_complete' &&
          linesIn(reply.body).some(({ itemId }) => itemId === MADE_UP_ID);
        const isSilent = reply.accepted && reply.resource.messages.length === 0;
        return reply.step === 'unknown-item' && (isSold || isSilent) ? said(reply) : [];
      });
      return together(
        onStep(unknownIdsProbe, 'unknown-item', (reply) => tookBadLine(reply) && said(reply)).check(audit),
        inUpdates,
      );
    },
  },
  {
    id: 'unknown-id',
    title: 'An unknown cart or checkout id is an error',
    fix: 'Answer a read, an update or a cancel with the error `not_found`.',
    ...withSoundRead(
      onSteps([unknownIdsProbe, unknownWritesProbe], 'unknown-id', (reply) => {
        const isRefused =
          reply.operation?.action === 'get' ? !reply.accepted || namesCode(reply, 'not_found') : saysNo(reply);
        return !isRefused && report(reply, `${reply.tool} answered a made-up id with no error.`, 'id');
      }),
    ),
  },
  {
    id: 'zero-quantity',
    title: 'A quantity of zero is an error',
    severity: 'warning',
    practical: true,
    fix: 'Validate requests against the schema, in which a quantity is at least 1.',
    ...onStep(zeroQuantityProbe, 'zero-quantity', (reply) => {
      const hasLine = (reply.resource.lineItems?.length ?? 0) > 0;
      return (
        hasLine &&
        tookBadLine(reply) &&
        report(reply, `${reply.tool} took a quantity of 0, with no message about it.`, 'line_items', 0, 'quantity')
      );
    }),
  },
  {
    id: 'required-member',
    title: 'A request that lacks a required member is an error',
    severity: 'warning',
    practical: true,
    fix: 'Validate each request against its schema, and name the member that is missing.',
    needs: [malformedProbe],
    check: (audit) =>
      each(
        (['no-items', 'no-item', 'no-ids'] as const).flatMap((step) => answersTo(audit, malformedProbe, step)),
        whyNotTried(audit, malformedProbe, 'no-items'),
        (reply) => {
          if (reply.step === 'no-ids') return !saysNo(reply) && report(reply, 'A lookup with no ids succeeded.');
          const what = reply.step === 'no-item' ? 'a line with no item' : 'a request with no items';
          const isEmptyDraft = reply.resource.lineItems?.length === 0 && saysNo(reply);
          const message = `${reply.tool} took ${what}, with no message about it.`;
          return tookBadLine(reply) && !isEmptyDraft && report(reply, message, 'line_items');
        },
      ),
  },
  {
    id: 'business-outcome',
    title: 'Business failures are results with messages',
    since: '2026-04-08',
    page: 'overview',
    fix: 'Answer HTTP 200 with `ucp.status: "error"` and `messages`. HTTP and JSON-RPC errors are for faults in the protocol.',
    needs: [unknownIdsProbe, unknownOrderProbe, lookupProbe, cartProbe, overfillProbe],
    check: (audit) =>
      each(
        audit.replies.filter((reply) => isBusinessFailure(reply) && !lacksRoute(audit, reply)),
        whyNotTried(audit, unknownIdsProbe, 'unknown-id'),
        (reply) => {
          const { failure, tool, step } = reply;
          const how =
            failure?.rpc_code === undefined ? `HTTP ${reply.httpStatus}` : `JSON-RPC error ${failure.rpc_code}`;
          const what = /^unknown-|-unknown$|-gone$/.test(step) ? 'an unknown id' : 'a business failure';
          if (isMisplacedOutcome(reply))
            return report(reply, `${tool} answers ${what} with ${how}, not a result with messages.`);
          const isSilent =
            reply.outcome === 'declined' && reply.resource.messages.length === 0 && reply.kind !== 'error';
          return isSilent && report(reply, `${tool} failed with no messages.`, 'messages');
        },
      ),
  },
]);
