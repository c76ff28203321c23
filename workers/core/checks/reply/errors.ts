import { readErrorBody } from '../../ucp/messages.ts';
import type { Purpose } from '../recording.ts';
import { each, isAccepted, probed, type Result, type Rule, type Sighting, seen, told, whyUntried } from './rule.ts';
import { answersTo, namesCode, type Reply, statusOf, type Trail } from './trail.ts';

/** Bad input may come back inside a resource, so long as that resource cannot be bought and says why. */
function tookBadLine(reply: Reply): boolean {
  const { status, messages, lineItems } = reply.resource;
  const isFlagged = messages.some(({ code, path, content }) =>
    /item|product|quantit|stock|not_found|avail|merchandise|stay|propert/i.test(`${code} ${path} ${content}`),
  );
  return isAccepted(reply) && !(isFlagged && (status !== 'ready_for_complete' || lineItems?.length === 0));
}

function negotiationRefusal(trail: Trail, purpose: Purpose, what: string, code: string, status: number): Result {
  return probed(trail, purpose, (reply): Sighting | false => {
    // January has no mapping of its own: a failed negotiation is an escalation with a message.
    const isMapped = trail.version >= '2026-04-08';
    const isRightStatus = !isMapped || reply.transport === 'mcp' || statusOf(reply) === status;
    if (namesCode(reply, code) && isRightStatus) return false;
    // Where the tool's own schema requires `meta`, its absence is fairly called a bad argument.
    if (purpose === 'agent-absent' && reply.transport === 'mcp' && reply.failure?.code === 'invalid_arguments')
      return false;
    if (isAccepted(reply)) return seen(reply, `${reply.tool} was served as usual for ${what}.`);
    const said = readErrorBody(reply.payload)[0]?.code;
    const other = said ? `the code ${told(said)}, not ${code}` : `an error that does not say ${code}`;
    const got = namesCode(reply, code) ? `HTTP ${statusOf(reply)}, not ${status}` : other;
    return seen(reply, `For ${what}, ${reply.tool} got ${got}.`);
  });
}

const BUSINESS_FAILURES: Purpose[] = ['unknown-item', 'unknown-id', 'unknown-product', 'cart-gone', 'overfill'];

export const errorRules: Rule[] = [
  {
    id: 'unknown-item',
    title: 'An unknown item is an error',
    severity: 'error',
    page: 'checkout',
    fix: 'Answer with an error message such as `item_unavailable`, whose `path` is the line.',
    check: (trail) =>
      probed(
        trail,
        'unknown-item',
        (reply) =>
          tookBadLine(reply) && seen(reply, `${reply.tool} took a made-up id, with no message about it.`, 'line_items'),
      ),
  },
  {
    id: 'unknown-id',
    title: 'An unknown checkout id is an error',
    severity: 'error',
    page: 'checkout',
    fix: 'Answer with the error `not_found`.',
    check: (trail) =>
      probed(
        trail,
        'unknown-id',
        (reply) =>
          isAccepted(reply) &&
          !namesCode(reply, 'not_found') &&
          seen(reply, `${reply.tool} answered a made-up id with no error.`, 'id'),
      ),
  },
  {
    id: 'zero-quantity',
    title: 'A quantity of zero is an error',
    severity: 'warning',
    practical: true,
    page: 'checkout',
    fix: 'Validate requests against the schema, in which a quantity is at least 1.',
    check: (trail) =>
      probed(trail, 'zero-quantity', (reply) => {
        const hasLine = (reply.resource.lineItems?.length ?? 0) > 0;
        return (
          hasLine &&
          tookBadLine(reply) &&
          seen(reply, `${reply.tool} took a quantity of 0, with no message about it.`, 'line_items', 0, 'quantity')
        );
      }),
  },
  {
    id: 'business-outcome',
    title: 'Business failures are results with messages',
    severity: 'error',
    since: '2026-04-08',
    page: 'overview',
    fix: 'Answer HTTP 200 with `ucp.status: "error"` and `messages`. HTTP and JSON-RPC errors are for faults in the protocol.',
    check(trail) {
      const isHttpError = (reply: Reply): boolean => (statusOf(reply) ?? 0) >= 400;
      const failures = BUSINESS_FAILURES.flatMap((purpose) => answersTo(trail, purpose)).filter(
        (reply) => !isAccepted(reply) || isHttpError(reply),
      );
      return each(failures, whyUntried(trail, 'unknown-id'), (reply) => {
        const { failure } = reply;
        if (reply.outcome === 'declined' && !isHttpError(reply))
          return (
            reply.resource.messages.length === 0 &&
            reply.kind !== 'error' &&
            seen(reply, `${reply.tool} failed with no messages.`, 'messages')
          );
        // A made-up id may be malformed for this store, which is a fair reason to refuse the arguments.
        if (failure?.code === 'invalid_arguments' && !/not[_ ]found|unavailable|stock/i.test(failure.message))
          return false;
        const how = failure?.rpc_code === undefined ? `HTTP ${statusOf(reply)}` : `JSON-RPC error ${failure.rpc_code}`;
        return seen(reply, `${reply.tool} (the ${reply.purpose} probe) failed with ${how}.`);
      });
    },
  },
  {
    id: 'agent-required',
    title: 'A request that names no profile is refused',
    severity: 'error',
    since: '2026-04-08',
    page: 'overview',
    fix: 'Answer 400 (over MCP, -32001) with the code `invalid_profile_url`.',
    check: (trail) =>
      negotiationRefusal(trail, 'agent-absent', 'a request with no profile', 'invalid_profile_url', 400),
  },
  {
    id: 'agent-unreachable',
    title: "The agent's profile is fetched",
    severity: 'error',
    since: '2026-04-08',
    page: 'overview',
    fix: 'Fetch the profile that a request names. If that fails, answer 424 (over MCP, -32001) with the code `profile_unreachable`.',
    check: (trail) =>
      negotiationRefusal(trail, 'agent-missing', 'a profile that answers 404', 'profile_unreachable', 424),
  },
  {
    id: 'agent-malformed',
    title: 'A malformed profile is refused',
    severity: 'error',
    since: '2026-04-08',
    page: 'overview',
    fix: 'Validate the profile, and answer 422 (over MCP, -32001) with the code `profile_malformed`.',
    check: (trail) =>
      negotiationRefusal(trail, 'agent-malformed', 'a profile whose `ucp` is not an object', 'profile_malformed', 422),
  },
  {
    id: 'agent-version',
    title: 'An unsupported version is refused',
    severity: 'error',
    page: 'overview',
    fix: "Read the version from the agent's profile, and answer with the code `version_unsupported`: from 2026-04-08, as 422 or -32001.",
    check: (trail) =>
      negotiationRefusal(trail, 'agent-future', 'a profile of version 2999-01-01', 'version_unsupported', 422),
  },
  {
    id: 'agent-disjoint',
    title: 'An agent with no shared capability is told so',
    severity: 'error',
    since: '2026-04-08',
    page: 'overview',
    fix: 'Answer HTTP 200 with an error message whose code is `capabilities_incompatible`.',
    check: (trail) =>
      negotiationRefusal(trail, 'agent-disjoint', 'a profile with no capabilities', 'capabilities_incompatible', 200),
  },
];
