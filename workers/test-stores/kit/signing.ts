// The package's index needs node:crypto; this part of it needs only the keys that it is handed.
import { signMessage, verifyMessage } from 'http-message-signatures/lib/httpbis/index.js';
import { parseDictionary, serializeDictionary } from 'structured-headers';
import type { Profile } from './documents.ts';
import { ProtocolError } from './errors.ts';
import type { Json, StoreVisit } from './merchant.ts';
import { PUBLIC_KEY } from './profile.ts';
import { profileIn } from './rest.ts';

const ES256 = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const MAX_AGE_SECONDS = 300;
/** The stores sell nothing, so their key need be no secret, and this way every copy of them has the same one. */
const KEY_SEED = 'Cartwright test stores';

type Jwk = Json & { kty: string };
type Objection = [
  code: 'signature_missing' | 'signature_invalid' | 'key_not_found' | 'digest_mismatch' | 'algorithm_unsupported',
  content: string,
];
type Signed = { headers: Record<string, string> } & ({ status: number } | { method: string; url: string });

export async function digestOf(body: ArrayBuffer | Uint8Array<ArrayBuffer>): Promise<string> {
  return serializeDictionary({ 'sha-256': await crypto.subtle.digest('SHA-256', body) });
}

/** The message's headers, with a signature over `fields`. */
export async function signedHeaders(message: Signed, fields: string[]): Promise<Record<string, string>> {
  const d = Buffer.from(await crypto.subtle.digest('SHA-256', Buffer.from(KEY_SEED))).toString('base64url');
  const key = await crypto.subtle.importKey('jwk', { ...PUBLIC_KEY, d }, ES256, false, ['sign']);
  const sign = async (base: Buffer): Promise<Buffer> =>
    Buffer.from(await crypto.subtle.sign(ES256, key, Uint8Array.from(base)));
  const config = { key: { id: PUBLIC_KEY.kid, sign }, fields, params: ['created', 'keyid'] };
  const signed = await ('status' in message ? signMessage(config, message) : signMessage(config, message));
  return signed.headers;
}

/** Why a request is not signed by the platform that it names, if it is not. */
export async function signatureError(request: Request, visit: StoreVisit): Promise<ProtocolError | undefined> {
  const objection = await objectionTo(request, await request.arrayBuffer(), visit);
  if (!objection) return undefined;
  const isMalformed = objection[0] === 'digest_mismatch' || objection[0] === 'algorithm_unsupported';
  return new ProtocolError(
    ...objection,
    isMalformed ? { status: 400, rpcCode: -32600 } : { status: 401, rpcCode: -32000 },
  );
}

async function objectionTo(request: Request, body: ArrayBuffer, visit: StoreVisit): Promise<Objection | undefined> {
  const headers = Object.fromEntries(request.headers);
  if (!headers.signature || !headers['signature-input'])
    return ['signature_missing', 'This shop wants this request signed.'];
  if (body.byteLength > 0 && !headers['content-digest']?.includes(await digestOf(body))) {
    return ['digest_mismatch', 'Content-Digest is not the SHA-256 of the body.'];
  }
  try {
    const [[, input] = []] = parseDictionary(headers['signature-input']);
    const find = async (fresh: boolean): Promise<Jwk | undefined> =>
      (await platformKeys(request, visit, fresh)).find(({ kid }) => kid === input?.[1].get('keyid'));
    // The platform may have changed its key since its profile was kept.
    const jwk = (await find(false)) ?? (await find(true));
    if (!jwk)
      return [
        'key_not_found',
        'The profile in UCP-Agent has no key with this keyid, or is one that this shop does not read.',
      ];
    if (jwk.crv !== 'P-256') return ['algorithm_unsupported', 'This shop verifies ES256 only.'];
    const covered = Array.isArray(input?.[0]) ? input[0].map(([name]) => name) : [];
    const present = ['ucp-agent', 'idempotency-key', 'content-digest', 'content-type'].filter((name) => headers[name]);
    const wanted = ['@method', '@authority', '@path', ...(new URL(request.url).search ? ['@query'] : []), ...present];
    const uncovered = wanted.find((name) => !covered.includes(name));
    if (uncovered) return ['signature_invalid', `The signature must cover ${uncovered}.`];
    const key = await crypto.subtle.importKey('jwk', jwk, ES256, false, ['verify']);
    const verify = (base: Uint8Array, signature: Uint8Array): Promise<boolean> =>
      crypto.subtle.verify(ES256, key, Uint8Array.from(signature), Uint8Array.from(base));
    const config = { keyLookup: async () => ({ verify }), maxAge: MAX_AGE_SECONDS, tolerance: 60 };
    const isValid = await verifyMessage(config, { method: request.method, url: request.url, headers });
    return isValid ? undefined : ['signature_invalid', 'The signature does not match the request.'];
  } catch (error) {
    return ['signature_invalid', `The signature cannot be checked: ${(error as Error).message}`];
  }
}

async function platformKeys(request: Request, visit: StoreVisit, fresh: boolean): Promise<Jwk[]> {
  const url = profileIn(request.headers.get('ucp-agent'));
  const profile = (url ? await visit.readProfile(url, { fresh }).catch(() => undefined) : undefined) as
    | Profile
    | null
    | undefined;
  return (profile?.keys ?? profile?.signing_keys ?? []) as Jwk[];
}
