import * as oauth from 'oauth4webapi';
import { authFailure } from '../../failures/auth.ts';
import { parseUrl } from '../../http/address.ts';
import type { HttpClient } from '../../http/outbound.ts';
import { parseJson } from '../../http/parse-json.ts';
import { asObject, asString, type JsonObject, stringsIn } from '../../json.ts';
import { clip } from '../../text.ts';
import { allowsHttp, Halt, objectionIn, type Report, through } from './handshake.ts';

const WELL_KNOWN_RESOURCE = '/.well-known/oauth-protected-resource';
const ENDPOINTS = ['authorization_endpoint', 'token_endpoint', 'registration_endpoint', 'revocation_endpoint'] as const;
const OTHER_FIELDS = [
  'token_endpoint_auth_methods_supported',
  'client_id_metadata_document_supported',
  'authorization_response_iss_parameter_supported',
  'id_token_signing_alg_values_supported',
] as const;

export interface StoreAddresses {
  /** The store's own first, then those of its endpoints. */
  origins: readonly [string, ...string[]];
  endpoints: readonly string[];
}

interface Protection {
  issuer: string;
  resource?: string;
  scopes: string[];
}

/** Finds out who issues the store's tokens: whoever its protected-resource metadata names, or else the store itself. */
export async function findIssuer(
  httpClient: HttpClient,
  store: StoreAddresses,
  challenged: string | undefined,
  report: Report,
): Promise<Protection> {
  const ofEndpoints = store.endpoints.slice(0, 2).map((endpoint) => {
    const { origin, pathname } = new URL(endpoint);
    return origin + WELL_KNOWN_RESOURCE + pathname.replace(/\/$/, '');
  });
  for (const url of new Set([challenged ?? [], store.origins[0] + WELL_KNOWN_RESOURCE, ofEndpoints].flat())) {
    const document = await readDocument(httpClient, url);
    const [issuer] = stringsIn(document.authorization_servers);
    if (!issuer) continue;
    const resource = asString(document.resource);
    // Otherwise a store could have us ask for a token that is good somewhere else, and then be shown it.
    if (resource !== undefined && !store.origins.includes(parseUrl(resource)?.origin ?? '')) {
      throw new Halt(authFailure('metadata_invalid', { case: 'resource', detail: `It says ${clip(resource)}.` }));
    }
    report('resource', 'pass', `The store names ${issuer}, at ${new URL(url).pathname}.`);
    return { issuer, resource, scopes: stringsIn(document.scopes_supported) };
  }
  report('resource', 'pass', `There is no protected-resource metadata, so ${store.origins[0]} is its own issuer.`);
  return { issuer: store.origins[0], scopes: [] };
}

async function readDocument(httpClient: HttpClient, url: string): Promise<JsonObject> {
  const headers = { accept: 'application/json' };
  const answer = await httpClient.send({ transport: 'oauth', method: 'GET', url, headers, maxBytes: 64 * 1024 });
  if (!answer.ok) throw new Halt(answer.failure);
  const parsed = parseJson(answer.status === 200 ? answer.text : '');
  return asObject(parsed.ok && parsed.value);
}

/** Reads the issuer's RFC 8414 metadata. OpenID's is tried only after a 404, as UCP asks. */
export async function readServer(
  httpClient: HttpClient,
  issuer: string,
  report: Report,
): Promise<oauth.AuthorizationServer> {
  const url = usableUrl(httpClient, 'The issuer', issuer);
  let response = await oauth.discoveryRequest(url, { ...through(httpClient), algorithm: 'oauth2' });
  if (response.status === 404)
    response = await oauth.discoveryRequest(url, { ...through(httpClient), algorithm: 'oidc' });
  const parsed = parseJson(response.status === 200 ? await response.clone().text() : '');
  if (!parsed.ok) {
    const answered = response.status === 200 ? 'something other than JSON' : `HTTP ${response.status}`;
    throw new Halt(
      authFailure('no_metadata', { status: response.status, detail: `${clip(issuer)} answered ${answered}.` }),
    );
  }
  const named = usableUrl(httpClient, '`issuer`', asObject(parsed.value).issuer);
  if (named.href !== url.href) {
    throw new Halt(authFailure('issuer_mismatch', { detail: `Expected ${clip(issuer)}, found ${clip(named.href)}.` }));
  }
  const server = await oauth.processDiscoveryResponse(url, response).catch((error: unknown) => {
    throw new Halt(authFailure('metadata_invalid', objectionIn(error, httpClient)));
  });
  for (const name of ENDPOINTS) {
    const isRequired = name === 'authorization_endpoint' || name === 'token_endpoint';
    if (isRequired || server[name]) usableUrl(httpClient, `\`${name}\``, server[name]);
  }
  const hasPkce = stringsIn(server.code_challenge_methods_supported).includes('S256');
  const warning = hasPkce ? '' : ' It does not declare PKCE S256, which is sent anyway.';
  report(
    'metadata',
    hasPkce ? 'pass' : 'warn',
    `The issuer matches, and people sign in at ${new URL(server.authorization_endpoint ?? issuer).origin}.${warning}`,
  );
  const needed = [...ENDPOINTS, ...OTHER_FIELDS].map((name) => [name, server[name]]);
  return { ...Object.fromEntries(needed), issuer: server.issuer };
}

function usableUrl(httpClient: HttpClient, what: string, value: unknown): URL {
  const url = typeof value === 'string' ? parseUrl(value) : undefined;
  if (url?.protocol === 'https:' || (url?.protocol === 'http:' && allowsHttp(httpClient))) return url;
  const detail = typeof value === 'string' ? `${what} is not an HTTPS URL: ${clip(value)}` : `${what} is missing.`;
  throw new Halt(authFailure('metadata_invalid', { detail }));
}
