import { type InnerList, serializeDictionary } from 'structured-headers';
import type { Signable } from '../../http/credentials.ts';
import { signatureBase } from './base.ts';
import { ES256, type SigningKey } from './key.ts';

const LABEL = 'sig1';
const COVERED_HEADERS = ['ucp-agent', 'idempotency-key', 'content-digest', 'content-type'];

/** The headers that sign a request as UCP asks: RFC 9421 with ES256, and a digest of the body. */
export async function signRequest(request: Signable, key: SigningKey, now: number): Promise<Record<string, string>> {
  const encoder = new TextEncoder();
  const added: Record<string, string> = {};
  if (request.body !== undefined) {
    const digest = await crypto.subtle.digest('SHA-256', encoder.encode(request.body));
    added['content-digest'] = serializeDictionary({ 'sha-256': digest });
  }
  const headers = { ...request.headers, ...added };
  const derived = ['@method', '@authority', '@path', ...(request.url.search ? ['@query'] : [])];
  const components = [...derived, ...COVERED_HEADERS.filter((name) => headers[name] !== undefined)];
  const parameters = new Map<string, string | number>([
    ['created', Math.floor(now / 1000)],
    ['keyid', key.jwk.kid],
  ]);
  const input: InnerList = [components.map((name) => [name, new Map()]), parameters];
  const { base } = signatureBase({ ...request, headers }, input);
  const signature = await crypto.subtle.sign(ES256, key.privateKey, encoder.encode(base));
  return {
    ...added,
    'signature-input': serializeDictionary(new Map([[LABEL, input]])),
    signature: serializeDictionary({ [LABEL]: signature }),
  };
}
