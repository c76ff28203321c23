import { storeSaid } from '../../failures/define.ts';
import { FULLER_BODY } from '../../scenarios/accommodations.ts';
import { outcomeOf } from '../../scenarios/outcome.ts';
import type { AccommodationId, RecordedCall } from '../../scenarios/recording.ts';
import { clip } from '../../text.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { operationFor } from '../../ucp/operations.ts';
import { RELEASES } from '../../ucp/versions.ts';
import type { Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report } from '../audit-rule.ts';

// What the audit had to work around in order to go on. An ordinary agent would not have.

/** `tried` picks the accepted calls that show the store to need no such help. */
function accommodated(
  id: AccommodationId,
  tried: (reply: Reply) => boolean,
  ifNone: string,
  describe: (call: RecordedCall) => string,
): AuditRule['check'] {
  return ({ recording, replies }) => {
    const violations = recording.accommodations.flatMap((call) =>
      call.accommodation === id ? report(call, describe(call)) : [],
    );
    return violations.length > 0 || replies.some((reply) => reply.accepted && tried(reply)) ? violations : ifNone;
  };
}

export const accommodationRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'reply-wrapped',
    title: 'A reply is the resource itself, with no wrapper',
    page: 'overview',
    fix: 'Put the members of the resource at the top of `structuredContent`, or of the REST body. Examples in the specification once had the wrapper too.',
    check: ({ replies }) =>
      each(
        replies.filter(
          ({ kind, transport, version }) => kind && !(transport === 'mcp' && versionHas(version, 'wrappedResults')),
        ),
        'No operation succeeded.',
        (reply) =>
          reply.wrapper !== undefined &&
          report(reply, `The reply to ${reply.tool} is wrapped in {"${reply.wrapper}": …}.`, reply.wrapper),
      ),
  },
  {
    id: 'update-method',
    title: 'Updates over REST take PUT',
    impact: 'blocks',
    page: 'checkout-rest',
    fix: 'Serve the update at PUT, which replaces the whole resource. UCP has no PATCH.',
    check: accommodated(
      'patch',
      ({ transport, operation }) => transport === 'rest' && operation?.action === 'update',
      'Nothing was updated over REST.',
      ({ tool, failure }) => `${tool} takes PATCH, and answers ${failure?.status} to the PUT that UCP wants.`,
    ),
  },
  {
    id: 'flat-arguments',
    title: 'Tools read their arguments where UCP puts them',
    impact: 'blocks',
    explains: ['tool-arguments'],
    page: 'checkout-mcp',
    fix: 'Read the request from the argument named after it: `catalog`, `cart`, `checkout` or `booking`, beside `meta` and `id`.',
    check: accommodated(
      'flat_arguments',
      ({ transport, operation }) => transport === 'mcp' && Boolean(operation?.bodyKey),
      'No operation succeeded over MCP.',
      ({ tool }) => `${tool} reads flat arguments, not ${operationFor(tool)?.bodyKey}.* as agents send them.`,
    ),
  },
  {
    id: 'optional-members',
    title: 'A request needs no member that the schema leaves optional',
    fix: "Accept a request with only the required members, and look up an item's title and the currency yourself. Ask for anything else with a message.",
    check({ recording, replies }) {
      const refused = recording.accommodations.filter((call) => call.accommodation === 'fuller_body');
      if (refused.length === 0)
        return replies.some(({ accepted, operation }) => accepted && operation?.action === 'create')
          ? []
          : 'Nothing was created.';
      // A crash is `no-crash`'s to report.
      const turnedDown = refused.filter(
        (call) => outcomeOf(call, recording.store?.version ?? RELEASES[0]) !== 'crashed',
      );
      return each(turnedDown, 'The store crashed instead of refusing.', (call) =>
        report(
          call,
          `${call.tool} refuses a valid request, and takes it with ${FULLER_BODY}. ${clip(storeSaid(call.failure?.store_message) ?? '', 300)}`.trim(),
        ),
      );
    },
  },
]);
