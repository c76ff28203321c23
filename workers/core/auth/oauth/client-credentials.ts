import type { Failure } from '../../../contract/common.ts';
import type { ClientCredentials } from '../../../contract/connections.ts';
import { authFailure } from '../../failures/auth.ts';
import { storeSaid } from '../../failures/define.ts';
import type { Address } from '../../http/address.ts';
import type { Credential, CredentialSource } from '../../http/credentials.ts';
import type { Answer, Delivery, HttpClient } from '../../http/outbound.ts';
import { asObject, asString, tryParse } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { clip } from '../../text.ts';
import { HOUR_MS } from '../../time.ts';
import { BUYER_IP_HEADER, isShopifyEndpoint, isShopifyHost, shopifyTokenUrl } from '../../ucp/shopify.ts';

/** An agent's own token, which no person approves. Plain data, stored encrypted. */
export interface ClientToken {
  accessToken: string;
  expiresAt: number | null;
  scopes: string[];
}

/** `isFinal` when the credentials were refused. After an outage it is worth trying again. */
export type Issued = { ok: true; token: ClientToken } | { ok: false; failure: Failure; isFinal: boolean };

function isShopifys({ token_url }: ClientCredentials): boolean {
  return token_url === undefined || isShopifyHost(new URL(token_url));
}

/** Shopify's token is good at every store of Shopify's, so no other server is ever shown it. */
export function mayShow(client: ClientCredentials, url: URL): boolean {
  return !isShopifys(client) || isShopifyEndpoint(url);
}

/** The `client_credentials` grant. Shopify takes JSON and names no token type, so the OAuth library cannot ask it. */
export async function requestToken(
  httpClient: HttpClient,
  client: ClientCredentials,
  { hostname }: Address,
  now: number,
): Promise<Issued> {
  const { client_id, client_secret, scopes = [], token_url: url = shopifyTokenUrl(hostname) } = client;
  if (!/^https:/i.test(url) && !httpClient.local) return refused(authFailure('client_refused', { case: 'not_https' }));
  const grant = { grant_type: 'client_credentials', ...(scopes.length > 0 && { scope: scopes.join(' ') }) };
  const post = (type: string, body: string, more = {}): Promise<Delivery> => {
    const headers = { accept: 'application/json', 'content-type': `application/${type}`, ...more };
    return httpClient.send({
      transport: 'oauth',
      method: 'POST',
      url,
      headers,
      body,
      manualRedirect: true,
      maxBytes: 64 * 1024,
    });
  };
  const postForm = (fields: Record<string, string>, more = {}): Promise<Delivery> =>
    post('x-www-form-urlencoded', `${new URLSearchParams(fields)}`, more);
  const withSecret = { ...grant, client_id, client_secret };
  const basic = `Basic ${btoa([client_id, client_secret].map(formEncoded).join(':'))}`;
  let answer = await (isShopifys(client)
    ? post('json', toJson(withSecret))
    : postForm(grant, { authorization: basic }));
  // RFC 6749 makes Basic mandatory, yet many servers look only in the body.
  if (!isShopifys(client) && answer.ok && isRefusal(answer)) answer = await postForm(withSecret);
  if (!answer.ok) return { ok: false, failure: answer.failure, isFinal: false };
  return readToken(answer, httpClient, isShopifys(client) ? HOUR_MS : Number.POSITIVE_INFINITY, now);
}

function formEncoded(text: string): string {
  return `${new URLSearchParams({ '': text })}`.slice(1);
}

function isRefusal({ status }: Answer): boolean {
  return [400, 401, 403].includes(status);
}

function refused(failure: Failure): Issued {
  return { ok: false, failure, isFinal: true };
}

function readToken(answer: Answer, httpClient: HttpClient, longestMs: number, now: number): Issued {
  const { status, text, url } = answer;
  const reply = asObject(tryParse(text.replace(/^\ufeff/, '')));
  const accessToken = asString(reply.access_token) ?? '';
  const isBearer = /^bearer$/i.test(asString(reply.token_type) ?? 'bearer') && /^[\x21-\x7e]+$/.test(accessToken);
  if (status === 200 && isBearer) {
    const lifeMs = Math.min(Number(reply.expires_in) > 0 ? Number(reply.expires_in) * 1000 : longestMs, longestMs);
    const scopes = asString(reply.scope)?.split(/[ ,]/).filter(Boolean).slice(0, 100) ?? [];
    return { ok: true, token: { accessToken, expiresAt: Number.isFinite(lifeMs) ? now + lifeMs : null, scopes } };
  }
  const said = storeSaid(clip(httpClient.mask(asString(reply.error_description) ?? asString(reply.error) ?? ''), 300));
  const detail = [`${clip(httpClient.mask(url))} answered HTTP ${status}.`, said].filter(Boolean).join(' ');
  return isRefusal(answer)
    ? refused(authFailure('client_refused', { status, detail }))
    : { ok: false, failure: authFailure('client_refused', { case: 'no_token', status, detail }), isFinal: false };
}

/** With no token yet, it counts as run out, so that one is fetched when a request first needs it. */
export function clientCredential(client: ClientCredentials, token?: ClientToken): Omit<Credential, 'id'> {
  const headers = token && {
    authorization: `Bearer ${token.accessToken}`,
    ...(client.buyer_ip && { [BUYER_IP_HEADER.toLowerCase()]: client.buyer_ip }),
  };
  return {
    headers,
    accepts: (url) => mayShow(client, url),
    token: { expiresAt: token ? token.expiresAt : 0, spent: false },
  };
}

/** For the command and the library, which store nothing. A failure lasts for one visit. */
export function credentialsInMemory(client: ClientCredentials, now: () => number): CredentialSource {
  const id = 'client_credentials';
  const tokens = new Map<string, ClientToken>();
  const issuerFor = ({ hostname }: Address): string => client.token_url ?? shopifyTokenUrl(hostname);
  const current = (address: Address): Credential => ({
    id,
    ...clientCredential(client, tokens.get(issuerFor(address))),
  });
  return {
    find: async (address) => [current(address)],
    async renew(address, stale, httpClient): Promise<Credential[]> {
      const held = current(address);
      const isStale = stale.some(
        (each) => each.id === id && each.headers?.authorization === held.headers?.authorization,
      );
      const issued = isStale ? await requestToken(httpClient, client, address, now()) : undefined;
      if (issued?.ok) tokens.set(issuerFor(address), issued.token);
      if (issued?.ok !== false) return [current(address)];
      return [{ id, accepts: held.accepts, token: { expiresAt: null, spent: true, failure: issued.failure } }];
    },
  };
}
