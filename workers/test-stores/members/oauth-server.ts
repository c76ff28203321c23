import { base64url } from 'jose';
import { z } from 'zod';
import { readJson } from '../kit/http.ts';
import type { StoreVisit } from '../kit/merchant.ts';
import { serveConsent } from './consent.ts';
import { type Client, issue, LIFETIME_SECONDS, randomId, redeem, SCOPES } from './grants.ts';

const NO_STORE = { 'cache-control': 'no-store' };

const registration = z.object({
  client_name: z.string().max(100).default('An app'),
  redirect_uris: z.array(z.string().max(500).refine(isRedirectUri)).min(1).max(5),
});

/** An OAuth 2.1 server for public clients: the code flow with PKCE, metadata documents, registration, rotating refresh and revocation. */
export async function serveOAuth(request: Request, visit: StoreVisit): Promise<Response | undefined> {
  if (visit.path === '/oauth/authorize') return serveConsent(request, visit);
  if (visit.pagesOnly) return undefined;
  switch (`${request.method} ${visit.path}`) {
    case 'GET /.well-known/oauth-protected-resource':
      return Response.json({
        resource: visit.origin,
        authorization_servers: [visit.origin],
        scopes_supported: Object.keys(SCOPES),
      });
    case 'GET /.well-known/oauth-authorization-server':
      return Response.json(metadata(visit));
    case 'POST /oauth/register':
      return register(await readJson(request), visit);
    case 'POST /oauth/token':
      return grantTokens(new URLSearchParams(await request.text()), visit);
    case 'POST /oauth/revoke':
      return revoke(new URLSearchParams(await request.text()), visit);
    default:
      return undefined;
  }
}

function metadata({ origin, pagesUrl }: StoreVisit): object {
  return {
    issuer: origin,
    authorization_endpoint: `${pagesUrl}/oauth/authorize`,
    token_endpoint: `${origin}/oauth/token`,
    registration_endpoint: `${origin}/oauth/register`,
    revocation_endpoint: `${origin}/oauth/revoke`,
    scopes_supported: Object.keys(SCOPES),
    response_types_supported: ['code'],
    grant_types_supported: ['authorization_code', 'refresh_token'],
    code_challenge_methods_supported: ['S256'],
    token_endpoint_auth_methods_supported: ['none'],
    client_id_metadata_document_supported: true,
    authorization_response_iss_parameter_supported: true,
  };
}

function refuse(error: string, description: string): Response {
  return Response.json({ error, error_description: description }, { status: 400, headers: NO_STORE });
}

function isRedirectUri(text: string): boolean {
  if (!URL.canParse(text) || text.includes('#')) return false;
  const { protocol, hostname } = new URL(text);
  return protocol === 'https:' || (protocol === 'http:' && ['localhost', '127.0.0.1', '[::1]'].includes(hostname));
}

function register(body: unknown, { storage }: StoreVisit): Response {
  const { data, error } = registration.safeParse(body);
  if (!data) {
    return error.issues.some(({ path }) => path[0] === 'redirect_uris')
      ? refuse('invalid_redirect_uri', 'Give one to five redirect URIs, on HTTPS or on loopback.')
      : refuse('invalid_client_metadata', 'Send a JSON object, with a client_name of at most 100 characters.');
  }
  const clientId = randomId('client');
  storage.put(`client/${clientId}`, { name: data.client_name, redirectUris: data.redirect_uris } satisfies Client);
  return Response.json(
    { ...data, client_id: clientId, token_endpoint_auth_method: 'none' },
    { status: 201, headers: NO_STORE },
  );
}

async function grantTokens(form: URLSearchParams, visit: StoreVisit): Promise<Response> {
  const type = form.get('grant_type');
  if (type !== 'authorization_code' && type !== 'refresh_token') {
    return refuse('unsupported_grant_type', 'Use authorization_code or refresh_token.');
  }
  if (!visit.storage.get(`client/${form.get('client_id')}`))
    return refuse('invalid_client', 'No such client is registered.');
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(form.get('code_verifier') ?? ''));
  // Nothing is awaited between reading a code or refresh token and deleting it, so each works once.
  const [kind, secret] =
    type === 'refresh_token' ? (['refresh', form.get(type)] as const) : (['code', form.get('code')] as const);
  const code = kind === 'code' ? redeem(visit, 'code', secret) : undefined;
  const ticket = kind === 'code' ? code : redeem(visit, 'refresh', secret);
  visit.storage.delete(`${kind}/${secret}`);
  if (!ticket || ticket.clientId !== form.get('client_id')) {
    return refuse('invalid_grant', 'It is unknown, used, expired or for another client.');
  }
  if (code && code.redirectUri !== form.get('redirect_uri')) return refuse('invalid_grant', 'redirect_uri differs.');
  if (code && (!form.get('code_verifier') || code.challenge !== base64url.encode(new Uint8Array(digest)))) {
    return refuse('invalid_grant', 'code_verifier does not match the challenge.');
  }
  const tokens = {
    access_token: issue(visit, 'access', ticket.grantId),
    token_type: 'Bearer',
    expires_in: LIFETIME_SECONDS.access,
    refresh_token: issue(visit, 'refresh', ticket.grantId),
    scope: ticket.scopes.join(' '),
  };
  return Response.json(tokens, { headers: NO_STORE });
}

function revoke(form: URLSearchParams, visit: StoreVisit): Response {
  const ticket = redeem(visit, 'refresh', form.get('token')) ?? redeem(visit, 'access', form.get('token'));
  if (ticket?.clientId === form.get('client_id')) visit.storage.delete(`grant/${ticket.grantId}`);
  return new Response(null, { headers: NO_STORE });
}
