import * as oauth from 'oauth4webapi';
import type { Failure } from '../../../contract/common.ts';
import type { OAuthInput } from '../../../contract/connections.ts';
import { authFailure } from '../../failures/auth.ts';
import { parseUrl } from '../../http/address.ts';
import type { HttpClient } from '../../http/outbound.ts';
import { asArray, asObject, objectsIn } from '../../json.ts';
import { IDENTITY_LINKING } from '../../ucp/capabilities.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { readChallenge } from '../challenge.ts';
import { type FoundClient, findClient, register } from './client.ts';
import { Halt, type Registration, runSteps, type Stepped, serverSays } from './handshake.ts';
import { findIssuer, readServer, type StoreAddresses } from './metadata.ts';

/** The one scope of January's identity linking, whose profiles list none. */
const JANUARY_SCOPE = 'ucp:scopes:checkout_session';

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
    const wanted = { ...request, scopes };
    const pendingFor = ({ client }: FoundClient): PendingSignIn => {
      return { ...client, server, resource, redirectUri: request.redirectUri, scopes, ...freshSecrets() };
    };
    let found = await findClient(httpClient, server, wanted);
    let refusal = await rehearse(httpClient, pendingFor(found));
    if (found.isDocument && refusal?.code === 'registration_refused') {
      const detail = `It is ${found.client.clientId}`;
      if (!server.registration_endpoint)
        throw new Halt(authFailure('registration_refused', { case: 'document_refused', detail }));
      found = await register(
        httpClient,
        server,
        wanted,
        `The server refused our Client ID Metadata Document. ${detail}`,
      );
      refusal = await rehearse(httpClient, pendingFor(found));
    }
    report('client', 'pass', found.how);
    if (refusal) throw new Halt(refusal);
    const pending = pendingFor(found);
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
    typeof version === 'string' && versionHas(version, 'fixedCheckoutScope')
      ? [JANUARY_SCOPE]
      : Object.keys(asObject(asObject(config).scopes)),
  );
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
async function rehearse(httpClient: HttpClient, pending: PendingSignIn): Promise<Failure | undefined> {
  // A test store's consent page is on our own stores' origin, which only a browser can reach.
  if (httpClient.testStore) return undefined;
  const answer = await httpClient.send({
    transport: 'oauth',
    method: 'GET',
    url: await authorizationUrl(pending),
    manualRedirect: true,
  });
  if (!answer.ok) {
    // A browser may get past a bot filter or a slow page, but nobody is sent to a private address.
    return answer.failure.code === 'not_public' ? answer.failure : undefined;
  }
  const { status, text, headers } = answer;
  const sentBack = headers.location?.startsWith(pending.redirectUri)
    ? parseUrl(headers.location)?.searchParams
    : undefined;
  const error = sentBack?.get('error');
  if (error && error !== 'access_denied' && !error.endsWith('_required')) {
    return authorizationError(error, serverSays(httpClient, error, sentBack?.get('error_description')));
  }
  if (status !== 400 && status !== 401) return undefined;
  if (/invalid_client|unauthorized_client|(?:unknown|invalid) client|metadata document/i.test(text)) {
    return authFailure('registration_refused', { case: 'unknown_client', status });
  }
  if (/redirect[ _-]?ur[il]|callback url/i.test(text)) {
    return authFailure('redirect_uri_refused', { status, detail: `It is ${pending.redirectUri}` });
  }
  return undefined;
}

/** Names the `error` of an authorization response. */
export function authorizationError(code: string | undefined, detail: string): Failure {
  if (code === 'access_denied') return authFailure('consent_denied', { detail });
  if (code === 'invalid_scope') return authFailure('scope_missing', { case: 'unknown', detail });
  if (code === 'unauthorized_client') return authFailure('registration_refused', { case: 'unknown_client', detail });
  return authFailure(code?.includes('redirect_uri') ? 'redirect_uri_refused' : 'authorization_failed', { detail });
}
