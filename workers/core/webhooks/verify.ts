import { verifyMessage } from '../auth/signatures/verify.ts';
import type { Webhook } from '../environment.ts';
import type { JsonObject } from '../json.ts';
import { formatValue } from '../text.ts';
import { versionHas } from '../ucp/dialect.ts';

type Checked = NonNullable<Webhook['signature']>;

/** The order page's own example leaves `ucp-agent` uncovered, so that is not demanded. */
const COVERED = ['@method', '@authority', '@path', 'content-digest', 'content-type'];

/** Checks a webhook's signature, in the form that its version demands, against the keys in the store's profile. */
export async function verifyWebhook(
  { url, headers, body }: Pick<Webhook, 'url' | 'headers' | 'body'>,
  { version, keys, now }: { version: string; keys: readonly JsonObject[]; now: number },
): Promise<Checked> {
  const [wanted, other] = versionHas(version, 'messageSignatures')
    ? ['Signature', 'Request-Signature']
    : ['Request-Signature', 'Signature'];
  const signature = headers[wanted.toLowerCase()];
  if (!signature) {
    const instead = headers[other.toLowerCase()] ? ` ${other} belongs to another version than ${version}.` : '';
    return { status: 'missing', problem: `It has no ${wanted} header.${instead}` };
  }
  if (!versionHas(version, 'messageSignatures')) return verifyDetached(signature, body, keys);
  const message = { method: 'POST', url: new URL(url), headers, body };
  const verdict = await verifyMessage(message, keys, { now, required: COVERED });
  return verdict.ok ? { status: 'verified' } : failed(verdict.reason);
}

function failed(problem: string): Checked {
  return { status: 'failed', problem };
}

/** RFC 7797 lets the body be signed as it is or in base64url, and the JWS header says which. */
async function verifyDetached(jws: string, body: string, keys: readonly JsonObject[]): Promise<Checked> {
  const { base64url, decodeProtectedHeader, flattenedVerify } = await import('jose');
  const [, encoded, signature = ''] = /^([\w-]+)\.\.([\w-]+)$/.exec(jws.trim()) ?? [];
  if (!encoded) return failed('Request-Signature is not a detached JWT, which is `header..signature`.');
  try {
    const { kid, b64 } = decodeProtectedHeader({ protected: encoded });
    const jwk = keys.find((key) => kid !== undefined && key.kid === kid);
    if (!jwk) return failed(`The profile publishes no key ${formatValue(kid ?? '')}.`);
    const payload = b64 === false ? new TextEncoder().encode(body) : base64url.encode(body);
    await flattenedVerify({ protected: encoded, payload, signature }, { ...jwk });
    return { status: 'verified' };
  } catch {
    return failed('The JWT was not made over this body with the key that it names.');
  }
}
