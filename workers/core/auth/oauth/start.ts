import * as oauth from 'oauth4webapi';
import type { Failure } from '../../../contract/common.ts';
import type { OAuthInput } from '../../../contract/connections.ts';
import { authFailure } from '../../failures/auth.ts';
import { parseUrl } from '../../http/address.ts';
import type { HttpClient } from '../../http/outbound.ts';
import { asArray, asObject, asString, objectsIn, stringsIn } from '../../json.ts';
import { IDENTITY_LINKING } from '../../ucp/capabilities.ts';
import { readChallenge } from '../challenge.ts';
import {
  Halt,
  objectionIn,
  type Registration,
  type Report,
  runSteps,
  type Stepped,
  serverSays,
  through,
} from './handshake.ts';
import { findIssuer, readServer, type StoreAddresses } from './metadata.ts';

/** The one scope of January's identity linking, whose profiles list none. */
const JANUARY_SCOPE = 'ucp:scopes:checkout_session';
const AUTH_METHODS = ['none', 'client_secret_basic', 'client_secret_post'];

/** A sign-in that waits for a person. Plain data, stored encrypted. */
export interface PendingSignIn extends Registration {
  redirectUri: string;
  scopes: string[];
  state: string;
  verifier: string;
}

export interface SignInRequest extends Omit<OAuthInput, 'kind' | 'domain'> {
  store: StoreAddresses;
  profile: unknown;
  redirectUri: string;
}

/** Everything up to the consent page. The value's `url` is where to send the person. */
export function startSignIn(
  httpClient: HttpClient,
  request: SignInRequest,
): Promise<Stepped<{ url: string; pending: PendingSignIn }>> {
  return runSteps(httpClient, [], async (report) => {
    const challenge = readChallenge(request.challenge);
    const {
      issuer,
      resource,
      scopes: offered,
    } = await findIssuer(httpClient, request.store, challenge.resourceMetadata, report);
    const server = await readServer(httpClient, issuer, report);
    const demanded = [...new Set([...linkingScopes(request.profile), ...challenge.scopes])];
    const scopes = (request.scopes ?? (demanded.length > 0 ? demanded : offered)).slice(0, 50);
    const client = await findClient(httpClient, server, request, scopes, report);
    const pending = { ...client, server, resource, redirectUri: request.redirectUri, scopes, ...freshSecrets() };
    // A test store's consent page is on our own stores' origin, which only a browser can reach.
    if (!httpClient.testStore) await rehearse(httpClient, { ...pending, ...freshSecrets() });
    report(
      'consent',
      'waiting',
      scopes.length > 0 ? `Asking for ${scopes.join(', ')}.` : 'Asking for no particular scope.',
    );
    return { url: await authorizationUrl(pending), pending };
  });
}

function freshSecrets(): Pick<PendingSignIn, 'state' | 'verifier'> {
  return { state: oauth.generateRandomState(), verifier: oauth.generateRandomCodeVerifier() };
}

function linkingScopes(profile: unknown): string[] {
  const { capabilities } = asObject(asObject(profile).ucp);
  const listed = objectsIn(capabilities).filter(({ name }) => name === IDENTITY_LINKING);
  return objectsIn([...listed, ...asArray(asObject(capabilities)[IDENTITY_LINKING])]).flatMap(({ version, config }) =>
    asString(version)?.startsWith('2026-01') ? [JANUARY_SCOPE] : Object.keys(asObject(asObject(config).scopes)),
  );
}

type Client = Pick<Registration, 'clientId' | 'clientSecret' | 'authMethod'>;

async function findClient(
  httpClient: HttpClient,
  server: oauth.AuthorizationServer,
  request: SignInRequest,
  scopes: string[],
  report: Report,
): Promise<Client> {
  const supported = stringsIn(server.token_endpoint_auth_methods_supported);
  const methodAmong = (methods: string[]): string =>
    methods.find((method) => supported.includes(method)) ?? 'client_secret_basic';
  const { client_id: clientId, client_secret: clientSecret, redirectUri } = request;
  if (clientId) {
    report('client', 'pass', `Using the client ${clientId}, which you entered.`);
    return { clientId, clientSecret, authMethod: clientSecret ? methodAmong(AUTH_METHODS.slice(1)) : 'none' };
  }
  const ours = `Our redirect URI is ${redirectUri}`;
  if (!server.registration_endpoint)
    throw new Halt(authFailure('registration_refused', { case: 'not_offered', detail: ours }));
  const metadata = {
    client_name: 'Cartwright',
    redirect_uris: [redirectUri],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    token_endpoint_auth_method: methodAmong(AUTH_METHODS),
    scope: scopes.join(' ') || undefined,
  };
  try {
    const response = await oauth.dynamicClientRegistrationRequest(server, metadata, through(httpClient));
    // Many servers answer 200 where RFC 7591 says 201.
    const created =
      response.status === 200 ? new Response(response.body, { status: 201, headers: response.headers }) : response;
    const client = await oauth.processDynamicClientRegistrationResponse(created);
    report('client', 'pass', `Registered as ${client.client_id}.`);
    const authMethod = asString(client.token_endpoint_auth_method) ?? metadata.token_endpoint_auth_method;
    return { clientId: String(client.client_id), clientSecret: asString(client.client_secret), authMethod };
  } catch (error) {
    const { code, status, detail } = objectionIn(error, httpClient);
    if (code === 'invalid_redirect_uri')
      throw new Halt(authFailure('redirect_uri_refused', { status, detail: `${ours}. ${detail}` }));
    throw new Halt(authFailure('registration_refused', { status, detail }));
  }
}

async function authorizationUrl(pending: PendingSignIn): Promise<string> {
  const url = new URL(pending.server.authorization_endpoint ?? '');
  const parameters = {
    response_type: 'code',
    client_id: pending.clientId,
    redirect_uri: pending.redirectUri,
    scope: pending.scopes.join(' '),
    resource: pending.resource,
    state: pending.state,
    code_challenge: await oauth.calculatePKCECodeChallenge(pending.verifier),
    code_challenge_method: 'S256',
  };
  for (const [name, value] of Object.entries(parameters)) if (value) url.searchParams.set(name, value);
  return url.href;
}

/** A server that dislikes the client or its redirect URI never sends the person back, so it is asked beforehand. */
async function rehearse(httpClient: HttpClient, pending: PendingSignIn): Promise<void> {
  const answer = await httpClient.send({
    transport: 'oauth',
    method: 'GET',
    url: await authorizationUrl(pending),
    manualRedirect: true,
  });
  if (!answer.ok) {
    // A browser may get past a bot filter or a slow page, but nobody is sent to a private address.
    if (answer.failure.code === 'not_public') throw new Halt(answer.failure);
    return;
  }
  const { status, text, headers } = answer;
  const sentBack = headers.location?.startsWith(pending.redirectUri)
    ? parseUrl(headers.location)?.searchParams
    : undefined;
  const error = sentBack?.get('error');
  if (error && error !== 'access_denied' && !error.endsWith('_required')) {
    throw new Halt(authorizationError(error, serverSays(httpClient, error, sentBack?.get('error_description'))));
  }
  if (status !== 400 && status !== 401) return;
  if (/invalid_client|unauthorized_client|(?:unknown|invalid) client/i.test(text)) {
    throw new Halt(authFailure('registration_refused', { case: 'unknown_client', status }));
  }
  if (/redirect[ _-]?ur[il]|callback url/i.test(text)) {
    throw new Halt(authFailure('redirect_uri_refused', { status, detail: `It is ${pending.redirectUri}` }));
  }
}

/** Names the `error` of an authorization response. */
export function authorizationError(code: string | undefined, detail: string): Failure {
  if (code === 'access_denied') return authFailure('consent_denied', { detail });
  if (code === 'invalid_scope') return authFailure('scope_missing', { case: 'unknown', detail });
  if (code === 'unauthorized_client') return authFailure('registration_refused', { case: 'unknown_client', detail });
  return authFailure(code?.includes('redirect_uri') ? 'redirect_uri_refused' : 'authorization_failed', { detail });
}
