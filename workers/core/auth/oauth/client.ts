import * as oauth from 'oauth4webapi';
import { authFailure } from '../../failures/auth.ts';
import type { HttpClient } from '../../http/outbound.ts';
import { asString, stringsIn } from '../../json.ts';
import { clientIdAt, describeClient } from './client-metadata.ts';
import { Halt, objectionIn, type Registration, through } from './handshake.ts';

const AUTH_METHODS = ['none', 'client_secret_basic', 'client_secret_post'];

type Client = Pick<Registration, 'clientId' | 'clientSecret' | 'authMethod'>;

interface ClientRequest {
  client_id?: string;
  client_secret?: string;
  redirectUri: string;
  scopes: string[];
}

/** `how` says which way was taken, and why a better one was not. */
export interface FoundClient {
  client: Client;
  how: string;
  isDocument?: true;
}

function methodAmong(server: oauth.AuthorizationServer, methods: string[]): string {
  const supported = stringsIn(server.token_endpoint_auth_methods_supported);
  return methods.find((method) => supported.includes(method)) ?? 'client_secret_basic';
}

/** In the order that MCP gives: a client that was entered, our metadata document, dynamic registration. */
export async function findClient(
  httpClient: HttpClient,
  server: oauth.AuthorizationServer,
  request: ClientRequest,
): Promise<FoundClient> {
  const { client_id: clientId, client_secret: clientSecret, redirectUri } = request;
  if (clientId) {
    const authMethod = clientSecret ? methodAmong(server, AUTH_METHODS.slice(1)) : 'none';
    return { client: { clientId, clientSecret, authMethod }, how: `Using the client ${clientId}, which you entered.` };
  }
  if (server.client_id_metadata_document_supported !== true) return register(httpClient, server, request);
  const { origin } = new URL(redirectUri);
  const document = clientIdAt(origin);
  if (document) {
    const how = `Using our Client ID Metadata Document, ${document}.`;
    return { client: { clientId: document, authMethod: 'none' }, how, isDocument: true };
  }
  const why = `The server takes Client ID Metadata Documents, but Cartwright at ${origin} has no public HTTPS address to serve one from.`;
  if (server.registration_endpoint) return register(httpClient, server, request, why);
  const detail = `Cartwright is at ${origin}, and its redirect URI is ${redirectUri}`;
  throw new Halt(authFailure('registration_refused', { case: 'document_only', detail }));
}

/** Dynamic registration (RFC 7591). `why` says what kept us from using the metadata document. */
export async function register(
  httpClient: HttpClient,
  server: oauth.AuthorizationServer,
  { redirectUri, scopes }: ClientRequest,
  why = '',
): Promise<FoundClient> {
  const ours = `Our redirect URI is ${redirectUri}`;
  if (!server.registration_endpoint)
    throw new Halt(authFailure('registration_refused', { case: 'not_offered', detail: ours }));
  const metadata = {
    ...describeClient(redirectUri),
    token_endpoint_auth_method: methodAmong(server, AUTH_METHODS),
    scope: scopes.join(' ') || undefined,
  };
  try {
    const response = await oauth.dynamicClientRegistrationRequest(server, metadata, through(httpClient));
    // Many servers answer 200 where RFC 7591 says 201.
    const created =
      response.status === 200 ? new Response(response.body, { status: 201, headers: response.headers }) : response;
    const issued = await oauth.processDynamicClientRegistrationResponse(created);
    const client = {
      clientId: String(issued.client_id),
      clientSecret: asString(issued.client_secret),
      authMethod: asString(issued.token_endpoint_auth_method) ?? metadata.token_endpoint_auth_method,
    };
    return { client, how: `Registered as ${client.clientId}. ${why}`.trim() };
  } catch (error) {
    const { code, status, detail } = objectionIn(error, httpClient);
    if (code === 'invalid_redirect_uri')
      throw new Halt(authFailure('redirect_uri_refused', { status, detail: `${ours}. ${detail}` }));
    throw new Halt(authFailure('registration_refused', { status, detail: `${detail} ${why}`.trim() }));
  }
}
