import type { Exchange } from '../../../contract/common.ts';
import { asString, type JsonObject, jsonPath } from '../../json.ts';
import { lacksSession, requestsFor } from '../../scenarios/probe-requests.ts';
import { defineProbe, type Fixtures, MADE_UP_ID } from '../../scenarios/scenario.ts';
import { formatValue } from '../../text.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { probeProfileUrl } from '../../ucp/platform-profile.ts';
import { readProfile } from '../../ucp/profile/read.ts';
import { type Artifacts, namesCode, type Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, isStep, onStep, report, whyNotTried } from '../audit-rule.ts';
import { lacksOrder, lacksOrderReads } from '../orders/orders.ts';
import type { Violation } from '../rule.ts';

/** For each curve, its `alg` and the length of a coordinate in base64url. */
const CURVES = new Map<unknown, [alg: string, length: number]>([
  ['P-256', ['ES256', 43]],
  ['P-384', ['ES384', 64]],
  ['Ed25519', ['EdDSA', 43]],
]);

type Request = [tool: string, args: JsonObject];

export function forbidsForgery({ options }: Fixtures): string | false {
  return !options.local && !options.sandbox && 'Made-up credentials go only to a local store. Needs `--sandbox`.';
}

const forgeryProbe = defineProbe({
  id: 'forged-signatures',
  priority: 45,
  steps: ['unsigned', 'other-request', 'other-body'],
  requests: 6,
  skipIf: (known) =>
    forbidsForgery(known) ||
    (!versionHas(known.store.version, 'messageSignatures') && 'This applies from 2026-04-08.') ||
    lacksSession(known),
  run(context) {
    // Naming the profile marks a call as one that the store may rightly turn away.
    const { profileUrl } = context.store;
    async function forge(forged: Request, unsigned: Request, hasBody: boolean): Promise<unknown> {
      const [{ accepted }] = await Promise.all([
        context.call('other-request', ...forged, { profileUrl, auth: { sign: 'other-request' } }),
        context.call('unsigned', ...unsigned, { profileUrl, auth: { omit: 'signature' } }),
      ]);
      return (
        !accepted && hasBody && context.call('other-body', ...forged, { profileUrl, auth: { sign: 'other-body' } })
      );
    }
    const { kind, tools, plain } = requestsFor(context);
    const order: Request = ['get_order', { id: context.session?.last.order?.id }];
    return Promise.all([
      // Whether writes need a signature is asked in a way that opens nothing.
      forge([tools.create, { [kind]: plain() }], [tools.cancel, { id: MADE_UP_ID }], true),
      !lacksOrderReads(context) && !lacksOrder(context) && forge(order, order, context.transport === 'mcp'),
    ]);
  },
});

const newKeyProbe = defineProbe({
  id: 'new-key',
  priority: 30,
  once: true,
  steps: ['new-key'],
  skipIf: (known) =>
    lacksSession(known) ||
    (!versionHas(known.store.version, 'openKeyTypes') && 'This applies from 2026-08-25.') ||
    (!known.servesProfiles && 'The store cannot fetch test profiles from this machine.'),
  run(context) {
    const profileUrl = probeProfileUrl(context.store.profileUrl, 'newkey');
    return context.call('new-key', requestsFor(context).tools.get, { id: context.session?.last.id }, { profileUrl });
  },
});

function isSigned({ request }: Exchange): boolean {
  return 'signature' in request.headers;
}

/** A refused signature is a failure that has the signature's base in place of an exchange. */
function forged(audit: Artifacts): Reply[] {
  return audit.replies.filter(
    (reply) =>
      isStep(reply, forgeryProbe, 'other-request', 'other-body') &&
      (reply.exchange ? isSigned(reply.exchange) : reply.failure?.signature !== undefined),
  );
}

function at({ id, transport }: Exchange, message: string): Violation {
  return { message, exchange_id: id, ...((transport === 'mcp' || transport === 'rest') && { transport }) };
}

export const signatureRules: AuditRule[] = defineRules({ severity: 'error', page: 'signatures', since: '2026-04-08' }, [
  {
    id: 'signature-checked',
    title: 'A signature that does not verify is refused',
    impact: 'privacy',
    fix: "Verify the signature with the key in the platform's profile, and Content-Digest against the body. Answer `signature_invalid` or `digest_mismatch`.",
    needs: [forgeryProbe],
    check(audit) {
      const isDemanded = ({ tool, transport }: Reply): boolean =>
        audit.replies.some(
          (reply) =>
            isStep(reply, forgeryProbe, 'unsigned') &&
            (reply.tool === 'get_order') === (tool === 'get_order') &&
            reply.transport === transport &&
            !reply.accepted &&
            (namesCode(reply, 'signature_missing') ||
              (reply.httpStatus === 401 && !namesCode(reply, 'identity_required'))),
        );
      // A store that neither wants signatures nor makes them may ignore ours.
      const signsReplies = audit.recording.exchanges.some(({ reply_signature }) => reply_signature);
      if (forged(audit).length === 0) return whyNotTried(audit, forgeryProbe, 'other-request');
      const telling = forged(audit).filter(
        (reply) => isDemanded(reply) || (signsReplies && reply.tool !== 'get_order'),
      );
      if (telling.length === 0) return 'The store does not use signatures for the call that was tried.';
      return telling.flatMap((reply) => {
        const what =
          reply.step === 'other-body'
            ? 'a body that its Content-Digest does not match'
            : 'a signature that was made for another request';
        const found = report(reply, `${reply.tool} took ${what}.`);
        return reply.accepted ? [isDemanded(reply) ? found : { ...found, severity: 'warning', impact: 'advice' }] : [];
      });
    },
  },
  {
    id: 'signature-es256',
    title: 'ES256 signatures can be verified',
    fix: 'Support ECDSA on P-256, the one algorithm that every platform may count on.',
    needs: [forgeryProbe],
    check(audit) {
      const refusedAs = (code: string): Exchange[] =>
        audit.recording.exchanges.filter(
          (each) => isSigned(each) && each.response?.body.slice(0, 2000).includes(`"${code}"`),
        );
      const refused = refusedAs('algorithm_unsupported').map((each) => at(each, 'ES256 was refused as unsupported.'));
      const hasVerified = refused.length > 0 || refusedAs('signature_invalid').length > 0;
      return hasVerified ? refused : 'The store was not seen to verify a signature.';
    },
  },
  {
    id: 'signature-other-keys',
    title: "A key of an unknown type in the platform's profile is passed over",
    since: '2026-08-25',
    fix: 'Skip the keys whose `kty`, `crv` or `alg` you do not know, and use the rest of the profile.',
    ...onStep(
      newKeyProbe,
      'new-key',
      (reply) => !reply.accepted && report(reply, 'A profile was refused for having a key of an unknown type.'),
      // A store may also keep a checkout from every profile but the one that opened it.
      (reply) => reply.accepted || namesCode(reply, 'profile_malformed'),
    ),
  },
  {
    id: 'reply-signature',
    title: 'Signed replies verify',
    fix: 'Sign `@status`, `content-digest` and `content-type` of the reply as it leaves, with a key in the profile, and give ECDSA as raw r and s.',
    check: ({ recording }) =>
      each(
        recording.exchanges.filter(({ reply_signature }) => reply_signature),
        'No reply was signed, which is allowed.',
        (exchange) =>
          exchange.reply_signature === 'failed' &&
          at(exchange, `A reply's signature does not verify. ${exchange.reply_signature_problem ?? ''}`.trim()),
      ),
  },
  {
    id: 'key-curve',
    title: 'Published keys fit their curve',
    since: undefined,
    fix: 'Export the public key as a JWK with a library: each coordinate at its full width in base64url, and the `alg` of its curve.',
    check({ recording: { profile } }) {
      const keys = readProfile(profile?.document).keys.filter(({ jwk }) => CURVES.has(jwk.crv));
      return each(keys, 'No key of a well-known curve is published.', ({ jwk, path }) => {
        const [alg, length] = CURVES.get(jwk.crv) ?? [];
        const where = { path: jsonPath(path), exchange_id: profile?.served?.exchangeId };
        const name = formatValue(jwk.kid ?? '');
        const short = ['x', 'y'].find(
          (member) => /^[\w-]+$/.test(asString(jwk[member]) ?? '') && asString(jwk[member])?.length !== length,
        );
        if (short) return { ...where, message: `The \`${short}\` of key ${name} is not a ${jwk.crv} coordinate.` };
        const fits = jwk.alg === undefined || jwk.alg === alg || jwk.alg === jwk.crv;
        return (
          !fits && { ...where, message: `Key ${name} is on ${jwk.crv}, but its \`alg\` is ${formatValue(jwk.alg)}.` }
        );
      });
    },
  },
]);
