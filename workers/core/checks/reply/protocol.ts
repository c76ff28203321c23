import { asObject } from '../../json.ts';
import { clip } from '../../text.ts';
import { IDENTITY_LINKING, OWN_CAPABILITIES } from '../../ucp/capabilities.ts';
import { sharesVersion } from '../../ucp/negotiation/version.ts';
import { replyVersion } from '../../ucp/payload.ts';
import { entriesOf, readProfile } from '../../ucp/profile/read.ts';
import { each, isAccepted, type Rule, seen } from './rule.ts';
import { type Reply, statusOf, type Trail } from './trail.ts';

const NOTHING_SUCCEEDED = 'No operation succeeded.';

function listedIn({ body }: Reply): string[] {
  return entriesOf(asObject(body.ucp).capabilities, []).map(({ name }) => name);
}

/** Probes of negotiation name other profiles, so other capabilities and versions are right for them. */
function negotiatedReplies({ replies }: Trail): Reply[] {
  return replies.filter(
    (reply) => isAccepted(reply) && reply.kind !== undefined && !reply.purpose.startsWith('agent-'),
  );
}

function parentsIn({ recording }: Trail): Map<string, string[]> {
  return new Map(recording.store?.capabilities.map((capability) => [capability.name, capability.extends ?? []]));
}

function overMcp({ replies }: Trail): Reply[] {
  return replies.filter((reply) => reply.carried && isAccepted(reply) && reply.kind !== undefined);
}

export const protocolRules: Rule[] = [
  {
    id: 'reply-version',
    title: 'Replies are in the negotiated version',
    severity: 'error',
    page: 'overview',
    fix: "Answer in the version of the agent's profile, and say so in `ucp.version`.",
    check(trail) {
      const declared = readProfile(trail.recording.profile?.document).version;
      const versioned = negotiatedReplies(trail).filter(({ body }) => replyVersion(body) !== null);
      return each(versioned, 'No reply named a version.', (reply) => {
        const version = replyVersion(reply.body) ?? '';
        const message = `${reply.tool} answered in ${clip(version, 40)}, though ${trail.version} was negotiated.`;
        return !sharesVersion(version, trail.version, declared) && seen(reply, message, 'ucp', 'version');
      });
    },
  },
  {
    id: 'active-capabilities',
    title: 'Replies list only negotiated, relevant capabilities',
    severity: 'error',
    since: '2026-04-08',
    page: 'overview',
    fix: "List the operation's own capability and its negotiated extensions, not the whole profile. An irrelevant one is only noted, since the specification's examples list some too.",
    check(trail) {
      const declared = parentsIn(trail);
      if (declared.size === 0 && !trail.recording.profile) return 'The recording does not have the profile.';
      return each(negotiatedReplies(trail), NOTHING_SUCCEEDED, (reply) => {
        const own = reply.operation?.capability;
        const isOtherRoot = (name: string): boolean =>
          name !== own &&
          OWN_CAPABILITIES.some((known) => known.name === name && !known.parents && name !== IDENTITY_LINKING);
        const undeclared = listedIn(reply).find((name) => !declared.has(name) && name !== own);
        const stray = undeclared ?? listedIn(reply).find(isOtherRoot);
        if (stray === undefined) return undefined;
        const why = undeclared ? 'is not in the profile' : 'has nothing to do with that operation';
        const sighting = seen(reply, `${reply.tool} lists ${clip(stray, 100)}, which ${why}.`, 'ucp', 'capabilities');
        return undeclared ? sighting : { ...sighting, severity: 'info' };
      });
    },
  },
  {
    id: 'orphan-extension',
    title: 'No extension is active without a parent',
    severity: 'error',
    page: 'overview',
    fix: 'List an extension only beside a capability that it extends.',
    check(trail) {
      const parents = parentsIn(trail);
      return each(negotiatedReplies(trail), NOTHING_SUCCEEDED, (reply) => {
        const listed = new Set(listedIn(reply));
        const orphan = [...listed].find(
          (name) => parents.get(name)?.length && !parents.get(name)?.some((parent) => listed.has(parent)),
        );
        const message = `${reply.tool} lists ${clip(orphan ?? '', 100)}, but nothing that it extends.`;
        return orphan !== undefined && seen(reply, message, 'ucp', 'capabilities');
      });
    },
  },
  {
    id: 'structured-content',
    title: 'MCP payloads are in `structuredContent`',
    severity: 'error',
    since: '2026-04-08',
    page: 'overview',
    fix: 'Put the resource itself in `result.structuredContent`.',
    check: (trail) =>
      each(
        overMcp(trail),
        'No operation succeeded over MCP.',
        (reply) => !reply.carried?.structured && seen(reply, `The result of ${reply.tool} has no structuredContent.`),
      ),
  },
  {
    id: 'text-content',
    title: 'MCP payloads are repeated as text',
    severity: 'warning',
    since: '2026-04-08',
    page: 'overview',
    fix: 'Also send the payload as JSON in `content[]`. Many MCP clients show a model nothing else.',
    check: (trail) =>
      each(
        overMcp(trail),
        'No operation succeeded over MCP.',
        (reply) => !reply.carried?.text && seen(reply, `The result of ${reply.tool} has no JSON in content[].`),
      ),
  },
  {
    id: 'json-content-type',
    title: 'REST replies are labelled as JSON',
    severity: 'error',
    page: 'overview',
    fix: 'Send `Content-Type: application/json`.',
    check({ replies }) {
      const answered = replies.filter(
        (reply) => reply.transport === 'rest' && isAccepted(reply) && reply.exchange?.response?.body,
      );
      return each(answered, 'No operation succeeded over REST.', (reply) => {
        const type = reply.exchange?.response?.headers['content-type'] ?? 'nothing';
        return (
          !/^application\/([\w.-]+\+)?json/i.test(type) &&
          seen(reply, `${reply.tool} is labelled as ${clip(type, 60)}.`)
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
          isAccepted(reply) &&
          reply.operation?.action === 'create' &&
          ['journey', 'open'].includes(reply.purpose) &&
          !asObject(reply.arguments.checkout).cart_id,
      );
      return each(
        created,
        'Nothing was created over REST.',
        (reply) => statusOf(reply) !== 201 && seen(reply, `${reply.tool} answered ${statusOf(reply)}.`),
      );
    },
  },
  {
    id: 'no-crash',
    title: 'No request makes the store crash',
    severity: 'error',
    page: 'overview',
    fix: "Find the request in the server's log. Bad input and unknown ids need an error of their own, since an agent takes a server fault as a reason to retry.",
    check({ replies }) {
      if (replies.every(({ outcome }) => outcome === 'unanswered')) return 'No call was answered.';
      // The journey reports its own.
      const crashes = replies.filter(({ outcome, purpose }) => outcome === 'crashed' && purpose !== 'journey');
      const nameOf = ({ tool, purpose }: Reply): string => `${tool} (the ${purpose} probe)`;
      const names = [...new Set(crashes.map(nameOf))];
      return crashes.map((reply) => {
        const others = names.filter((name) => name !== nameOf(reply));
        const also = others.length > 0 ? ` So did ${clip(others.join(', '), 300)}.` : '';
        return seen(reply, `${nameOf(reply)} failed: ${clip(reply.failure?.message ?? '', 300)}${also}`);
      });
    },
  },
  {
    id: 'retry-after',
    title: 'A busy store says when to retry',
    severity: 'warning',
    since: '2026-04-08',
    page: 'overview',
    fix: 'Send `Retry-After` with 429 and 503, and over MCP also `error.data.retry_after`.',
    check({ recording }) {
      const busy = recording.exchanges.filter(({ response }) => response?.status === 429 || response?.status === 503);
      return each(busy, 'The store never answered 429 or 503.', ({ id, response }) => {
        const says = response?.headers['retry-after'] !== undefined || response?.body.includes('retry_after');
        return !says && { message: `A ${response?.status} did not say when to retry.`, path: '$', exchange_id: id };
      });
    },
  },
];
