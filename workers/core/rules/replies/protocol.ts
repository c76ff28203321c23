import { asObject } from '../../json.ts';
import { FULLER_BODY } from '../../scenarios/accommodations.ts';
import { outcomeOf } from '../../scenarios/outcome.ts';
import type { RecordedCall } from '../../scenarios/recording.ts';
import { clip } from '../../text.ts';
import { IDENTITY_LINKING, OWN_CAPABILITIES } from '../../ucp/capabilities.ts';
import { sharesVersion } from '../../ucp/negotiation/version.ts';
import { replyVersion } from '../../ucp/payload.ts';
import { entriesOf, readProfile } from '../../ucp/profile/read.ts';
import type { Artifacts, Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, isStep, report } from '../audit-rule.ts';
import { lookupProbe } from '../catalog/lookup.ts';
import { lifecycleProbe } from '../checkout/lifecycle.ts';
import { unknownIdsProbe, zeroQuantityProbe } from '../errors/errors.ts';

const NONE_LISTED = 'No reply listed its capabilities.';

function listedIn({ body }: Reply): string[] {
  return entriesOf(asObject(body.ucp).capabilities, []).map(({ name }) => name);
}

/** Probes of negotiation name other profiles, so other capabilities and versions are right for them. */
function negotiatedReplies({ replies }: Artifacts): Reply[] {
  return replies.filter((reply) => reply.accepted && reply.kind !== undefined && reply.variation !== 'other_profile');
}

function parentsIn({ recording }: Artifacts): Map<string, string[]> {
  return new Map(recording.store?.capabilities.map((capability) => [capability.name, capability.extends ?? []]));
}

function overMcp({ replies }: Artifacts): Reply[] {
  return replies.filter((reply) => reply.carried && reply.accepted && reply.kind !== undefined);
}

export const protocolRules: AuditRule[] = defineRules({ severity: 'error', page: 'overview' }, [
  {
    id: 'reply-version',
    title: 'Replies are in the negotiated version',
    fix: "Answer in the version of the agent's profile, and say so in `ucp.version`.",
    check(audit) {
      const declared = readProfile(audit.recording.profile?.document).version;
      const versioned = negotiatedReplies(audit).filter(({ body }) => replyVersion(body) !== null);
      return each(versioned, 'No reply named a version.', (reply) => {
        const version = replyVersion(reply.body) ?? '';
        const message = `${reply.tool} answered in ${clip(version, 40)}, though ${audit.version} was negotiated.`;
        return !sharesVersion(version, audit.version, declared) && report(reply, message, 'ucp', 'version');
      });
    },
  },
  {
    id: 'active-capabilities',
    title: 'Replies list only negotiated, relevant capabilities',
    since: '2026-04-08',
    fix: "List the operation's own capability and its negotiated extensions, not the whole profile. An irrelevant one is only noted, since the specification's examples list some too.",
    check(audit) {
      const declared = parentsIn(audit);
      if (declared.size === 0 && !audit.recording.profile) return 'The recording does not have the profile.';
      return each(
        negotiatedReplies(audit).filter((reply) => listedIn(reply).length > 0),
        NONE_LISTED,
        (reply) => {
          const own = reply.operation?.capability;
          const isOtherRoot = (name: string): boolean =>
            name !== own &&
            OWN_CAPABILITIES.some((known) => known.name === name && !known.parents && name !== IDENTITY_LINKING);
          const undeclared = listedIn(reply).find((name) => !declared.has(name) && name !== own);
          const stray = undeclared ?? listedIn(reply).find(isOtherRoot);
          if (stray === undefined) return undefined;
          const why = undeclared ? 'is not in the profile' : 'has nothing to do with that operation';
          const violation = report(
            reply,
            `${reply.tool} lists ${clip(stray, 100)}, which ${why}.`,
            'ucp',
            'capabilities',
          );
          return undeclared ? violation : { ...violation, severity: 'info' };
        },
      );
    },
  },
  {
    id: 'orphan-extension',
    title: 'No extension is active without a parent',
    fix: 'List an extension only beside a capability that it extends.',
    check(audit) {
      const parents = parentsIn(audit);
      return each(
        negotiatedReplies(audit).filter((reply) => listedIn(reply).length > 0),
        NONE_LISTED,
        (reply) => {
          const listed = new Set(listedIn(reply));
          const orphan = [...listed].find(
            (name) => parents.get(name)?.length && !parents.get(name)?.some((parent) => listed.has(parent)),
          );
          const message = `${reply.tool} lists ${clip(orphan ?? '', 100)}, but nothing that it extends.`;
          return orphan !== undefined && report(reply, message, 'ucp', 'capabilities');
        },
      );
    },
  },
  {
    id: 'structured-content',
    title: 'MCP payloads are in `structuredContent`',
    since: '2026-04-08',
    fix: 'Put the resource itself in `result.structuredContent`.',
    check: (audit) =>
      each(
        overMcp(audit),
        'No operation succeeded over MCP.',
        (reply) => !reply.carried?.structured && report(reply, `The result of ${reply.tool} has no structuredContent.`),
      ),
  },
  {
    id: 'text-content',
    title: 'MCP payloads are repeated as text',
    severity: 'warning',
    since: '2026-04-08',
    fix: 'Also send the payload as JSON in `content[]`. Many MCP clients show a model nothing else.',
    check: (audit) =>
      each(
        overMcp(audit),
        'No operation succeeded over MCP.',
        (reply) => !reply.carried?.text && report(reply, `The result of ${reply.tool} has no JSON in content[].`),
      ),
  },
  {
    id: 'json-content-type',
    title: 'REST replies are labeled as JSON',
    fix: 'Send `Content-Type: application/json`.',
    check({ replies }) {
      const answered = replies.filter(
        (reply) => reply.transport === 'rest' && reply.accepted && reply.exchange?.response?.body,
      );
      return each(answered, 'No operation succeeded over REST.', (reply) => {
        const type = reply.exchange?.response?.headers['content-type'] ?? 'nothing';
        return (
          !/^application\/([\w.-]+\+)?json/i.test(type) &&
          report(reply, `${reply.tool} is labeled as ${clip(type, 60)}.`)
        );
      });
    },
  },
  {
    id: 'created-status',
    title: 'Creating over REST answers 201',
    severity: 'warning',
    page: 'checkout-rest',
    fix: 'Answer 201 Created when a cart, checkout or booking is made. Clients generated from the OpenAPI document expect it.',
    check({ replies }) {
      const created = replies.filter(
        (reply) =>
          reply.transport === 'rest' &&
          reply.accepted &&
          reply.operation?.action === 'create' &&
          (reply.scenario === 'journey' || isStep(reply, lifecycleProbe, 'open')) &&
          !asObject(reply.arguments.checkout).cart_id,
      );
      return each(
        created,
        'Nothing was created over REST.',
        (reply) => reply.httpStatus !== 201 && report(reply, `${reply.tool} answered ${reply.httpStatus}.`),
      );
    },
  },
  {
    id: 'no-crash',
    title: 'No request makes the store crash',
    fix: "Find the request in the server's log. Bad input and unknown ids need an error of their own, since an agent takes a server fault as a reason to retry.",
    needs: [unknownIdsProbe, zeroQuantityProbe, lookupProbe, lifecycleProbe],
    explains: ['journey'],
    check({ replies, recording, version }) {
      if (replies.every(({ outcome }) => outcome === 'unanswered')) return 'No call was answered.';
      const cured = recording.accommodations.filter(
        (call) => call.accommodation === 'fuller_body' && outcomeOf(call, version) === 'crashed',
      );
      // An endpoint that is down altogether has been reported for its tool list.
      const isDown = ({ transport, failure }: Reply): boolean =>
        transport === 'mcp' && failure?.code === recording.tool_list?.failure?.code;
      const crashes = [...cured, ...replies.filter((reply) => reply.outcome === 'crashed' && !isDown(reply))];
      const nameOf = ({ tool, scenario, step }: RecordedCall): string =>
        ['journey', 'session', 'test', 'cleanup'].includes(scenario) ? tool : `${tool} (the ${step} probe)`;
      return crashes.map((call) => {
        const alike = crashes.filter((other) => 'accommodation' in other === 'accommodation' in call);
        const others = [...new Set(alike.map(nameOf))].filter((name) => name !== nameOf(call));
        const also = others.length > 0 ? ` So did ${clip(others.join(', '), 2000)}.` : '';
        const cure = 'accommodation' in call ? ` It works with ${FULLER_BODY}.` : '';
        const message = `${nameOf(call)} failed: ${clip(call.failure?.message ?? '', 300)}${cure}${also}`;
        return { ...report(call, message), cause: cure };
      });
    },
  },
  {
    id: 'retry-after',
    title: 'A busy store says when to retry',
    severity: 'warning',
    since: '2026-04-08',
    fix: 'Send `Retry-After` with 429 and 503, and over MCP also `error.data.retry_after`.',
    needs: [lookupProbe],
    check({ recording }) {
      const busy = recording.exchanges.filter(
        ({ transport, response }) => transport !== 'page' && [429, 503].includes(response?.status ?? 0),
      );
      return each(busy, 'The store never answered 429 or 503.', ({ id, response }) => {
        const says = response?.headers['retry-after'] !== undefined || response?.body.includes('retry_after');
        return !says && { message: `A ${response?.status} did not say when to retry.`, path: '$', exchange_id: id };
      });
    },
  },
]);
