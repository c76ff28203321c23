import { parseDictionary } from 'structured-headers';
import type { JsonObject } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { clip } from '../../text.ts';
import { type Message, readSignature, type Signature, signatureBase } from './base.ts';

type Flaw = { component: string | null; reason: string };
export type Verdict = { ok: true; base: string; bodyChecked: boolean } | ({ ok: false; base: string | null } & Flaw);

const CURVES = new Map<unknown, { name: string; namedCurve?: string; hash?: string; bytes: number }>([
  ['P-256', { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256', bytes: 64 }],
  ['P-384', { name: 'ECDSA', namedCurve: 'P-384', hash: 'SHA-384', bytes: 96 }],
  ['Ed25519', { name: 'Ed25519', bytes: 64 }],
]);
const CLOCK_SKEW_MS = 60_000;

/** Verifies an RFC 9421 signature against a profile's JWKs, and says which part is at fault when it fails. */
export async function verifyMessage(
  message: Message,
  keys: readonly JsonObject[],
  policy: { now: number; required: readonly string[] },
): Promise<Verdict> {
  const signature = readSignature(
    message.headers,
    keys.map(({ kid }) => kid),
  );
  if (!signature) {
    const reason = 'Signature and Signature-Input must be structured fields that share a label.';
    return { ok: false, base: null, component: 'signature-input', reason };
  }
  const { base, missing } = signatureBase(message, signature.input);
  if (base === undefined) {
    const reason = `It covers ${clip(missing, 60)}, which is absent, repeated or has a parameter that UCP does not use.`;
    return { ok: false, base: null, component: clip(missing, 60), reason };
  }
  const flaw = checkTerms(signature, policy) ?? (await checkBytes(message, signature, keys));
  if (flaw) return { ok: false, base, ...flaw };
  if (!signature.components.includes('content-digest') || (await digestMatches(message))) {
    return { ok: true, base, bodyChecked: true };
  }
  // The digest is of the compressed bytes, which a Worker never sees.
  if (/gzip|br|deflate/.test(message.headers['content-encoding'] ?? '')) return { ok: true, base, bodyChecked: false };
  return {
    ok: false,
    base,
    component: 'content-digest',
    reason: 'Content-Digest does not match the body that arrived.',
  };
}

function checkTerms(
  { input, components }: Signature,
  { now, required }: { now: number; required: readonly string[] },
): Flaw | undefined {
  const uncovered = required.find((name) => !components.includes(name));
  if (uncovered) return { component: uncovered, reason: `It does not cover ${uncovered}.` };
  const expires = input[1].get('expires');
  const hasExpired = typeof expires === 'number' && expires * 1000 + CLOCK_SKEW_MS < now;
  return hasExpired ? { component: 'expires', reason: 'It has expired.' } : undefined;
}

async function checkBytes(
  message: Message,
  { input, bytes }: Signature,
  keys: readonly JsonObject[],
): Promise<Flaw | undefined> {
  const keyId = input[1].get('keyid');
  const jwk = keys.find(({ kid }) => kid !== undefined && kid === keyId);
  const name = toJson(clip(String(keyId ?? ''), 80));
  if (!jwk) return { component: 'keyid', reason: `The profile publishes no key ${name}.` };
  const curve = CURVES.get(jwk.crv);
  const point = { kty: jwk.kty, crv: jwk.crv, x: jwk.x, y: jwk.y } as { kty: string };
  const key = curve && (await crypto.subtle.importKey('jwk', point, curve, false, ['verify']).catch(() => undefined));
  if (!curve || !key)
    return { component: 'keyid', reason: `The key ${name} is not a valid P-256, P-384 or Ed25519 key.` };
  if (bytes.length !== curve.bytes) {
    const hint = bytes[0] === 0x30 ? ' It looks like DER, where r and s side by side are wanted.' : '';
    return { component: 'signature', reason: `It is ${bytes.length} bytes long instead of ${curve.bytes}.${hint}` };
  }
  const verifies = (candidate: Message): Promise<boolean> =>
    crypto.subtle
      .verify(curve, key, bytes, new TextEncoder().encode(signatureBase(candidate, input).base))
      .catch(() => false);
  if (await verifies(message)) return undefined;
  for (const { component, value, candidate } of likelyOriginals(message)) {
    if (await verifies(candidate)) {
      return {
        component,
        reason: `It would verify if ${component} were ${clip(value, 80)}, so that was changed after signing.`,
      };
    }
  }
  return { component: null, reason: `It was made over another base, or with another key than ${name}.` };
}

/** What frameworks and proxies often change once a reply is signed. If one of these verifies, that was the change. */
function likelyOriginals(message: Message): { component: string; value: string; candidate: Message }[] {
  const bare = message.headers['content-type']?.split(';')[0] ?? '';
  const types = [bare, `${bare}; charset=utf-8`, `${bare}; charset=UTF-8`, `${bare};charset=UTF-8`];
  return [
    ...types.map((value) => ({
      component: 'content-type',
      value,
      candidate: { ...message, headers: { ...message.headers, 'content-type': value } },
    })),
    ...[200, 201].map((status) => ({ component: '@status', value: String(status), candidate: { ...message, status } })),
  ];
}

async function digestMatches({ headers, body }: Message): Promise<boolean> {
  let digests: ReturnType<typeof parseDictionary>;
  try {
    digests = parseDictionary(headers['content-digest'] ?? '');
  } catch {
    return false;
  }
  const algorithm = ['sha-256', 'sha-512'].find((name) => digests.has(name));
  const claimed = algorithm && digests.get(algorithm)?.[0];
  if (!algorithm || !(claimed instanceof ArrayBuffer)) return false;
  const actual = await crypto.subtle.digest(algorithm, new TextEncoder().encode(body ?? ''));
  return new Uint8Array(actual).join() === new Uint8Array(claimed).join();
}
