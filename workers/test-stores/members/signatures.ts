// The package's index needs node:crypto; this part of it needs only the keys that it is handed.
import { signMessage, verifyMessage } from 'http-message-signatures/lib/httpbis/index.js';
import { parseDictionary, serializeDictionary } from 'structured-headers';
import type { Json, StoreVisit } from '../kit/merchant.ts';
import type { Profile } from '../kit/profile.ts';
import { profileIn } from '../kit/rest.ts';

const ES256 = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const KEY_ID = 'flower-shop';
const MAX_AGE_SECONDS = 300;

type Jwk = Json & { kty: string };
type Objection = [
  code: 'signature_missing' | 'signature_invalid' | 'key_not_found' | 'digest_mismatch' | 'algorithm_unsupported',
  content: string,
];

async function ownKey({ storage }: StoreVisit): Promise<Jwk> {
  if (!storage.get('signing-key')) {
    const pair = await crypto.subtle.generateKey(ES256, true, ['sign']);
    const made = 'privateKey' in pair && (await crypto.subtle.exportKey('jwk', pair.privateKey));
    // Another request may have made one meanwhile.
    if (!storage.get('signing-key')) storage.put('signing-key', made);
  }
  return storage.get('signing-key') as Jwk;
}

export async function publishKey(profile: Profile, visit: StoreVisit): Promise<void> {
  const { kty, crv, x, y } = await ownKey(visit);
  profile[profile.keys ? 'keys' : 'signing_keys'] = [{ kid: KEY_ID, kty, crv, x, y, use: 'sig', alg: 'ES256' }];
}

/** Every operation must be signed; shaking hands and listing tools need not be. Every reply is signed. */
export async function serveSigned(
  request: Request,
  next: () => Promise<Response>,
  visit: StoreVisit,
): Promise<Response> {
  if ((visit.area !== 'mcp' && visit.area !== 'rest') || request.method === 'OPTIONS') return next();
  const body = await request.clone().arrayBuffer();
  const rpc =
    visit.area === 'mcp'
      ? ((await request
          .clone()
          .json()
          .catch(() => null)) as Json | null)
      : undefined;
  const objection =
    rpc === undefined || rpc?.method === 'tools/call' ? await objectionTo(request, body, visit) : undefined;
  return sign(objection ? refusal(objection, rpc) : await next(), visit);
}

function refusal([code, content]: Objection, rpc: Json | null | undefined): Response {
  const isMalformed = code === 'digest_mismatch' || code === 'algorithm_unsupported';
  const error = { code: isMalformed ? -32600 : -32000, message: content, data: { code, content } };
  return Response.json(rpc ? { jsonrpc: '2.0', id: rpc.id, error } : error.data, { status: isMalformed ? 400 : 401 });
}

async function digestOf(body: ArrayBuffer): Promise<string> {
  return serializeDictionary({ 'sha-256': await crypto.subtle.digest('SHA-256', body) });
}

async function objectionTo(request: Request, body: ArrayBuffer, visit: StoreVisit): Promise<Objection | undefined> {
  const headers = Object.fromEntries(request.headers);
  if (!headers.signature || !headers['signature-input'])
    return ['signature_missing', 'This shop takes only signed requests.'];
  if (body.byteLength > 0 && !headers['content-digest']?.includes(await digestOf(body))) {
    return ['digest_mismatch', 'Content-Digest is not the SHA-256 of the body.'];
  }
  try {
    const [[, input] = []] = parseDictionary(headers['signature-input']);
    const jwk = (await platformKeys(request, visit)).find(({ kid }) => kid === input?.[1].get('keyid'));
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

async function platformKeys(request: Request, visit: StoreVisit): Promise<Jwk[]> {
  const url = profileIn(request.headers.get('ucp-agent'));
  const profile = (url ? await visit.readProfile(url).catch(() => undefined) : undefined) as Profile | null | undefined;
  return (profile?.keys ?? profile?.signing_keys ?? []) as Jwk[];
}

async function sign(response: Response, visit: StoreVisit): Promise<Response> {
  const { status } = response;
  const body = await response.arrayBuffer();
  const hasBody = body.byteLength > 0;
  const headers = {
    ...Object.fromEntries(response.headers),
    ...(hasBody && { 'content-digest': await digestOf(body) }),
  };
  const key = await crypto.subtle.importKey('jwk', await ownKey(visit), ES256, false, ['sign']);
  const signed = await signMessage(
    {
      key: {
        id: KEY_ID,
        sign: async (base) => Buffer.from(await crypto.subtle.sign(ES256, key, Uint8Array.from(base))),
      },
      fields: hasBody ? ['@status', 'content-digest', 'content-type'] : ['@status'],
      params: ['created', 'keyid'],
    },
    { status, headers },
  );
  return new Response(hasBody ? body : null, { status, headers: signed.headers as Record<string, string> });
}
