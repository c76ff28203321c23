import { readChallenge } from '../../auth/challenge.ts';
import { parseUrl } from '../../http/address.ts';
import { asObject } from '../../json.ts';
import { defineProbe } from '../../scenarios/scenario.ts';
import { formatValue } from '../../text.ts';
import { CHECKOUT, ORDER } from '../../ucp/capabilities.ts';
import { type Artifacts, namesCode, type Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, isStep, report, whyNotTried } from '../audit-rule.ts';
import { forbidsForgery } from '../signatures/signatures.ts';
import { linkingConfig, metadataOf } from './server.ts';
import { gatedReads, lacksLinking, serverProbe } from './server-probe.ts';

const MADE_UP_TOKEN = 'cartwright-made-up-token';
const SCOPES: Record<string, string> = { get_checkout: `${CHECKOUT}:manage`, get_order: `${ORDER}:read` };

const tokenProbe = defineProbe({
  id: 'tokens',
  priority: 54,
  steps: ['no-token', 'made-up-token'],
  requests: 4,
  skipIf: lacksLinking,
  run(context) {
    // Naming the profile marks a call as one that the store may rightly turn away.
    const { profileUrl } = context.store;
    return Promise.all(
      gatedReads(context).map(async (read) => {
        const { failure } = await context.call('no-token', ...read, { profileUrl, auth: { omit: 'token' } });
        const reason = forbidsForgery(context) || (failure?.status !== 401 && 'The store asked for no token.');
        if (reason) return context.skip(reason, 'made-up-token');
        return context.call('made-up-token', ...read, { profileUrl, auth: { token: MADE_UP_TOKEN } });
      }),
    );
  },
});

function challengeIn({ exchange }: Reply): string | undefined {
  const header = exchange?.response?.headers['www-authenticate'];
  return header && /(?:^|,)\s*Bearer\b/i.test(header) ? header : undefined;
}

function isLetIn(reply: Reply): boolean {
  return reply.accepted || (reply.outcome === 'declined' && namesCode(reply, 'not_found'));
}

function lacksScope(reply: Reply): boolean {
  const isNamed =
    namesCode(reply, 'insufficient_scope') || readChallenge(challengeIn(reply)).error === 'insufficient_scope';
  return !reply.accepted && isNamed;
}

function isGated(audit: Artifacts, { tool }: Reply): boolean {
  return Object.hasOwn(asObject(linkingConfig(audit).scopes), SCOPES[tool] ?? '');
}

/** Whether the store wants the buyer's token. It may also want a platform's key or signature, which is another matter. */
function wantsIdentity(audit: Artifacts, reply: Reply): boolean {
  if (reply.accepted) return false;
  if (namesCode(reply, 'identity_required')) return true;
  const wantsOther = /signature|api.?key|client/i.test(reply.exchange?.response?.body ?? '');
  const isBasic = /^Basic/i.test(reply.exchange?.response?.headers['www-authenticate'] ?? '');
  return (
    reply.scenario === tokenProbe.id && reply.httpStatus === 401 && isGated(audit, reply) && !wantsOther && !isBasic
  );
}

function challengeProblem(audit: Artifacts, reply: Reply, status: number, code: string): string | undefined {
  if (reply.httpStatus !== status) return `\`${code}\` came with HTTP ${reply.httpStatus}, not ${status}.`;
  const header = challengeIn(reply);
  if (!header) return `A ${status} has no \`WWW-Authenticate: Bearer\` challenge.`;
  const { realm, error, scopes } = readChallenge(header);
  const issuer = metadataOf(audit)?.body.issuer;
  if (!realm) return 'The Bearer challenge has no `realm`.';
  if (typeof issuer === 'string' && realm !== issuer)
    return `The challenge's \`realm\` is ${formatValue(realm)}, not the issuer.`;
  const wanted = status === 403 ? code : reply.step === 'made-up-token' && 'invalid_token';
  if (wanted && error !== wanted) return `The challenge lacks \`error="${wanted}"\`.`;
  if (status === 403 && scopes.length === 0) return 'The challenge does not list the scopes that are needed.';
  const body = reply.exchange?.response?.body ?? '';
  if (!body.includes(`"${code}"`)) return `The body of a ${status} has no message with the code \`${code}\`.`;
  const link = parseUrl(/"continue_url"\s*:\s*"([^"]+)"/.exec(body)?.[1] ?? '')?.searchParams;
  return link?.has('response_type') && link.has('client_id')
    ? 'The `continue_url` is a ready-made authorization request.'
    : undefined;
}

export const challengeRules: AuditRule[] = defineRules(
  { severity: 'error', page: 'identity-linking', since: '2026-04-08' },
  [
    {
      id: 'scope-enforced',
      title: 'A checkout that the profile puts behind a scope needs a token',
      fix: `Answer 401 \`identity_required\` to a checkout call with no token. If guests may check out, take \`${SCOPES.get_checkout}\` out of \`config.scopes\`.`,
      needs: [tokenProbe],
      check(audit) {
        // An order may also be shown to its platform, which `order-private` looks into.
        const reads = audit.replies.filter(
          (reply) => isStep(reply, tokenProbe, 'no-token') && reply.tool === 'get_checkout',
        );
        const telling = reads.filter((reply) => isGated(audit, reply) && (reply.accepted || reply.httpStatus === 401));
        return each(
          telling,
          reads.length > 0
            ? 'Checkouts need no scope, or none was opened.'
            : whyNotTried(audit, tokenProbe, 'no-token'),
          (reply) =>
            reply.accepted &&
            report(reply, `The profile demands ${SCOPES.get_checkout}, but a checkout was read with no token.`),
        );
      },
    },
    {
      id: 'token-checked',
      title: 'A made-up token is refused',
      since: undefined,
      impact: 'privacy',
      fix: "Validate every token's issuer, audience, expiry, scopes and client, and answer 401 when any fails.",
      needs: [tokenProbe],
      check(audit) {
        const tried = audit.replies.filter(
          (reply) => isStep(reply, tokenProbe, 'made-up-token') && (isLetIn(reply) || reply.httpStatus === 401),
        );
        return each(
          tried,
          whyNotTried(audit, tokenProbe, 'made-up-token'),
          (reply) => isLetIn(reply) && report(reply, `${reply.tool} wants a token, but took a made-up one.`),
        );
      },
    },
    {
      id: 'token-revoked',
      title: 'Revoking a refresh token voids its access token',
      since: undefined,
      impact: 'privacy',
      fix: 'Void every access token of a grant when its refresh token is revoked, and look for that on each request.',
      needs: [tokenProbe, serverProbe],
      check(audit) {
        const refusesMadeUp = ({ tool, transport }: Reply): boolean =>
          audit.replies.some(
            (reply) =>
              isStep(reply, tokenProbe, 'made-up-token') &&
              reply.tool === tool &&
              reply.transport === transport &&
              reply.httpStatus === 401,
          );
        const tried = audit.replies.filter(
          (reply) => isStep(reply, serverProbe, 'read-revoked') && refusesMadeUp(reply),
        );
        // A 403 is for a token that is good, but not for this.
        return each(
          tried,
          whyNotTried(audit, serverProbe, 'read-revoked'),
          (reply) =>
            (isLetIn(reply) || reply.httpStatus === 403) &&
            report(reply, `${reply.tool} still knew an access token after it was revoked.`),
        );
      },
    },
    {
      id: 'scope-whole',
      title: 'The scope for checkouts covers each of their operations',
      since: undefined,
      impact: 'blocks',
      fix: 'Let one scope open every operation of a capability. A platform asks for no other.',
      needs: [serverProbe],
      check(audit) {
        const tried = audit.replies.filter((reply) => isStep(reply, serverProbe, 'in-scope'));
        const isKnown = (reply: Reply): boolean => isLetIn(reply) || reply.httpStatus === 404;
        // Where every call is refused, it is for something other than one operation's scope.
        return each(tried.some(isKnown) ? tried : [], whyNotTried(audit, serverProbe, 'in-scope'), (reply) => {
          const violation = report(
            reply,
            `${reply.tool} wants more than the scope for checkouts, which other operations take.`,
          );
          return lacksScope(reply) && { ...violation, partial: true };
        });
      },
    },
    {
      id: 'token-bound',
      title: "A token is refused beside another platform's profile",
      impact: 'privacy',
      page: 'overview',
      fix: "Keep each client's profile with its registration, and refuse a request whose `UCP-Agent` names another.",
      needs: [tokenProbe, serverProbe],
      check(audit) {
        const sameCall = (step: string, { tool }: Reply): Reply[] =>
          audit.replies.filter((reply) => reply.step === step && reply.tool === tool);
        const tried = audit.replies.filter(
          (reply) =>
            isStep(reply, serverProbe, 'as-stranger') &&
            sameCall('made-up-token', reply).some(({ httpStatus }) => httpStatus === 401) &&
            sameCall('as-ourselves', reply).some(isLetIn) &&
            (isLetIn(reply) || [401, 403].includes(reply.httpStatus ?? 0)),
        );
        return each(
          tried,
          whyNotTried(audit, serverProbe, 'as-stranger'),
          (reply) =>
            isLetIn(reply) && report(reply, `${reply.tool} took one token from the profiles of two platforms.`),
        );
      },
    },
    {
      id: 'bearer-challenge',
      title: 'A missing token or scope gets a Bearer challenge',
      fix: 'Answer 401 `identity_required` or 403 `insufficient_scope`, with `WWW-Authenticate: Bearer realm="ISSUER"`. Add `error="invalid_token"` for a bad token, or `error="insufficient_scope"` and every `scope` that is needed.',
      needs: [tokenProbe, serverProbe],
      check(audit) {
        const refusals = audit.replies.flatMap((reply): [Reply, number, string][] => {
          if (wantsIdentity(audit, reply)) return [[reply, 401, 'identity_required']];
          return lacksScope(reply) ? [[reply, 403, 'insufficient_scope']] : [];
        });
        return each(refusals, 'The store asked for no token.', ([reply, status, code]) => {
          const problem = challengeProblem(audit, reply, status, code);
          return !!problem && report(reply, problem);
        });
      },
    },
  ],
);
