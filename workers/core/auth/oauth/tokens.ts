import * as oauth from 'oauth4webapi';
import type { HandshakeStep } from '../../../contract/connections.ts';
import { authFailure } from '../../failures/auth.ts';
import type { HttpClient } from '../../http/outbound.ts';
import { clip } from '../../text.ts';
import { Halt, objectionIn, type Registration, runSteps, type Stepped, through } from './handshake.ts';
import { authorizationError, type PendingSignIn } from './start.ts';

/** A finished sign-in. Plain data, stored encrypted. */
export interface Grant extends Registration {
  accessToken: string;
  refreshToken?: string;
  expiresAt: number | null;
  scopes: string[];
}

type Client = [oauth.AuthorizationServer, oauth.Client, oauth.ClientAuth];

function clientOf({ server, clientId, clientSecret, authMethod }: Registration): Client {
  const withSecret = authMethod === 'client_secret_post' ? oauth.ClientSecretPost : oauth.ClientSecretBasic;
  return [
    server,
    { client_id: clientId },
    clientSecret && authMethod !== 'none' ? withSecret(clientSecret) : oauth.None(),
  ];
}

function tokenOptions(httpClient: HttpClient, { resource }: Registration): oauth.TokenEndpointRequestOptions {
  return { ...through(httpClient), additionalParameters: resource ? { resource } : {} };
}

function grantFrom(reply: oauth.TokenEndpointResponse, earlier: Registration & Partial<Grant>, now: number): Grant {
  if (reply.token_type !== 'bearer' || !/^[\x21-\x7e]+$/.test(reply.access_token)) {
    throw new Halt(authFailure('token_exchange_failed', { detail: 'What was issued is not a usable bearer token.' }));
  }
  const { server, clientId, clientSecret, authMethod, resource } = earlier;
  return {
    ...{ server, clientId, clientSecret, authMethod, resource },
    accessToken: reply.access_token,
    refreshToken: reply.refresh_token ?? earlier.refreshToken,
    expiresAt: reply.expires_in ? now + reply.expires_in * 1000 : null,
    scopes: reply.scope?.split(' ').filter(Boolean).slice(0, 100) ?? earlier.scopes ?? [],
  };
}

interface Callback {
  url: URL;
  /** The handshake as `startSignIn` left it. */
  steps: readonly HandshakeStep[];
  isLate: boolean;
  now: number;
}

/** Checks the address that the person was sent back to, and exchanges its code. */
export function finishSignIn(
  httpClient: HttpClient,
  pending: PendingSignIn,
  callback: Callback,
): Promise<Stepped<Grant>> {
  return runSteps(httpClient, callback.steps, async (report) => {
    if (callback.isLate) throw new Halt(authFailure('expired', { case: 'sign_in' }));
    const parameters = checkCallback(httpClient, pending, callback.url);
    report('consent', 'pass', 'Approved, and the state matches.');
    const grant = grantFrom(await exchangeCode(httpClient, pending, parameters), pending, callback.now);
    const life = grant.expiresAt
      ? `It lasts ${Math.round((grant.expiresAt - callback.now) / 1000)} s`
      : 'It states no end';
    report('token', 'pass', `Got a bearer token. ${life}, and ${grant.refreshToken ? 'can' : 'cannot'} be refreshed.`);
    const withheld = pending.scopes.filter((scope) => !grant.scopes.includes(scope));
    if (withheld.length > 0)
      report('scopes', 'warn', `Not granted: ${withheld.join(', ')}. Calls that need one will fail.`);
    else report('scopes', 'pass', grant.scopes.length > 0 ? `Granted ${grant.scopes.join(', ')}.` : 'None was needed.');
    return grant;
  });
}

function checkCallback(httpClient: HttpClient, pending: PendingSignIn, url: URL): URLSearchParams {
  const { server, state } = pending;
  if (url.searchParams.get('state') !== state) throw new Halt(authFailure('state_mismatch'));
  const issuer = url.searchParams.get('iss');
  if (issuer ? issuer !== server.issuer : server.authorization_response_iss_parameter_supported) {
    const detail = `Expected ${clip(server.issuer)}, found ${issuer ? clip(issuer) : 'none'}.`;
    throw new Halt(authFailure('issuer_mismatch', { case: 'callback', detail }));
  }
  try {
    const parameters = oauth.validateAuthResponse(server, { client_id: pending.clientId }, url, state);
    if (!parameters.get('code')) throw new Halt(authFailure('authorization_failed'));
    return parameters;
  } catch (error) {
    const { code, detail } = objectionIn(error, httpClient);
    throw new Halt(authorizationError(code, detail));
  }
}

async function exchangeCode(
  httpClient: HttpClient,
  pending: PendingSignIn,
  parameters: URLSearchParams,
): Promise<oauth.TokenEndpointResponse> {
  const [server, client, auth] = clientOf(pending);
  const { redirectUri, verifier } = pending;
  try {
    const response = await oauth.authorizationCodeGrantRequest(
      server,
      client,
      auth,
      parameters,
      redirectUri,
      verifier,
      tokenOptions(httpClient, pending),
    );
    return await oauth.processAuthorizationCodeResponse(server, client, response);
  } catch (error) {
    throw new Halt(authFailure('token_exchange_failed', objectionIn(error, httpClient)));
  }
}

/** `refused` is final. After `unavailable`, such as an outage, it is worth trying again later. */
export async function refreshGrant(
  httpClient: HttpClient,
  grant: Grant,
  now: number,
): Promise<Grant | 'refused' | 'unavailable'> {
  if (!grant.refreshToken) return 'refused';
  const [server, client, auth] = clientOf(grant);
  try {
    const response = await oauth.refreshTokenGrantRequest(
      server,
      client,
      auth,
      grant.refreshToken,
      tokenOptions(httpClient, grant),
    );
    return grantFrom(await oauth.processRefreshTokenResponse(server, client, response), grant, now);
  } catch (error) {
    if (error instanceof Halt) return 'unavailable';
    const { status } = objectionIn(error, httpClient);
    return status === 400 || status === 401 ? 'refused' : 'unavailable';
  }
}

/** Whether the server confirmed that both tokens are void. */
export async function revokeGrant(httpClient: HttpClient, grant: Grant): Promise<boolean> {
  if (!grant.server.revocation_endpoint) return false;
  const revoke = async (hint: string, token: string | undefined): Promise<boolean> => {
    if (!token) return true;
    const options = { ...through(httpClient), additionalParameters: { token_type_hint: hint } };
    return oauth.revocationRequest(...clientOf(grant), token, options).then(
      (response) => response.status === 200,
      () => false,
    );
  };
  const confirmed = [
    await revoke('refresh_token', grant.refreshToken),
    await revoke('access_token', grant.accessToken),
  ];
  return confirmed.every(Boolean);
}
