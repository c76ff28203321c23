import { lacksSession, requestsFor } from '../../scenarios/probe-requests.ts';
import { defineProbe, MADE_UP_ID } from '../../scenarios/scenario.ts';
import { namesCode, type Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, onStep, report, whyNotTried } from '../audit-rule.ts';
import { cartProbe } from '../cart/cart.ts';
import { lookupProbe } from '../catalog/lookup.ts';
import { overfillProbe } from '../lodging/lodging.ts';
import { unknownOrderProbe } from '../orders/orders.ts';

const INVALID = { invalid: true } as const;

export const unknownIdsProbe = defineProbe({
  id: 'unknown-ids',
  priority: 70,
  steps: ['unknown-item', 'unknown-id'],
  skipIf: lacksSession,
  run(context) {
    const { kind, tools, unknownItem } = requestsFor(context);
    return Promise.all([
      context.call('unknown-item', tools.create, { [kind]: unknownItem }, INVALID),
      context.call('unknown-id', tools.get, { id: MADE_UP_ID }, INVALID),
    ]);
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

export const errorRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'unknown-item',
    title: 'An unknown item is an error',
    fix: 'Answer with an error message such as `item_unavailable`, whose `path` is the line.',
    ...onStep(
      unknownIdsProbe,
      'unknown-item',
      (reply) =>
        tookBadLine(reply) && report(reply, `${reply.tool} took a made-up id, with no message about it.`, 'line_items'),
    ),
  },
  {
    id: 'unknown-id',
    title: 'An unknown checkout id is an error',
    fix: 'Answer with the error `not_found`.',
    ...onStep(
      unknownIdsProbe,
      'unknown-id',
      (reply) =>
        reply.accepted &&
        !namesCode(reply, 'not_found') &&
        report(reply, `${reply.tool} answered a made-up id with no error.`, 'id'),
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
    id: 'business-outcome',
    title: 'Business failures are results with messages',
    since: '2026-04-08',
    page: 'overview',
    fix: 'Answer HTTP 200 with `ucp.status: "error"` and `messages`. HTTP and JSON-RPC errors are for faults in the protocol.',
    needs: [unknownIdsProbe, unknownOrderProbe, lookupProbe, cartProbe, overfillProbe],
    check(audit) {
      const isHttpError = (reply: Reply): boolean => (reply.httpStatus ?? 0) >= 400;
      const failures = audit.replies.filter(
        (reply) =>
          reply.variation === 'invalid' &&
          reply.scenario !== zeroQuantityProbe.id &&
          !['unanswered', 'crashed'].includes(reply.outcome) &&
          (!reply.accepted || isHttpError(reply)),
      );
      return each(failures, whyNotTried(audit, unknownIdsProbe, 'unknown-id'), (reply) => {
        const { failure } = reply;
        if (reply.outcome === 'declined' && !isHttpError(reply))
          return (
            reply.resource.messages.length === 0 &&
            reply.kind !== 'error' &&
            report(reply, `${reply.tool} failed with no messages.`, 'messages')
          );
        // A made-up id may be malformed for this store, which is a fair reason to refuse the arguments.
        if (
          failure?.code === 'invalid_arguments' &&
          !/not[_ ]found|unavailable|stock/i.test(failure.store_message ?? '')
        )
          return false;
        const how = failure?.rpc_code === undefined ? `HTTP ${reply.httpStatus}` : `JSON-RPC error ${failure.rpc_code}`;
        return report(reply, `${reply.tool} (the ${reply.step} probe) failed with ${how}.`);
      });
    },
  },
]);
