import type {
  ClientCredentials,
  ConnectionInput,
  ConnectReply,
  DisconnectReply,
  OAuthInput,
} from '../contract/connections.ts';
import type { DiscoverReply } from '../contract/discover.ts';
import { clientCredential, mayShow, requestToken } from '../core/auth/oauth/client-credentials.ts';
import { redirectUriAt } from '../core/auth/oauth/client-metadata.ts';
import type { StoreAddresses } from '../core/auth/oauth/metadata.ts';
import { type PendingSignIn, startSignIn } from '../core/auth/oauth/start.ts';
import { finishSignIn, type Grant, revokeGrant } from '../core/auth/oauth/tokens.ts';
import { type Address, parseAddress, parseUrl } from '../core/http/address.ts';
import { openHttpClient } from '../core/http/client.ts';
import type { HttpClient } from '../core/http/outbound.ts';
import { discover } from '../core/inspect/discover.ts';
import { invalidField, notFound, RequestError } from '../core/request-error.ts';
import { MINUTE_MS } from '../core/time.ts';
import {
  type ConnectionRow,
  claimConnection,
  countOthers,
  deleteConnection,
  describeConnection,
  findConnection,
  releaseConnection,
  saveConnection,
} from '../db/connections.ts';
import type { ServiceContext } from '../runtime/caller.ts';
import { CLAIM_MS, type ClientGrant } from '../runtime/connections/open.ts';
import { forgetConnections } from '../runtime/connections/source.ts';
import { openSecret, sealSecret } from '../runtime/connections/vault.ts';
import { newId } from '../runtime/ids.ts';
import { createRequestContext } from '../runtime/request-context.ts';

const MAX_CONNECTIONS = 100;
const MAX_ORIGINS = 4;
const SIGN_IN_MS = 10 * MINUTE_MS;
const NOTHING = { connection: null, authorization_url: null, steps: [] };

/** `origin` is where this request came to, and so where a person is sent back to after a consent page. */
export async function connect(context: ServiceContext, input: ConnectionInput, origin: string): Promise<ConnectReply> {
  const { env, db, caller } = context;
  const address = parseAddress(input.domain, 'domain');
  const headers = input.kind === 'header' ? headersOf(input, address) : {};
  if (input.kind === 'oauth' && input.client_secret && !input.client_id)
    throw invalidField('client_id', 'Give it with the secret.');
  const abandoned = new Date(Date.now() - 2 * SIGN_IN_MS).toISOString();
  if ((await countOthers(db, caller.workspaceId, address.host, abandoned)) >= MAX_CONNECTIONS) {
    throw new RequestError(
      409,
      'too_many_connections',
      `A workspace keeps up to ${MAX_CONNECTIONS} connections. Remove one first.`,
    );
  }
  // A store with no profile yet can still be connected to, for its own origin. One that cannot be reached cannot.
  const found = await discover({ domain: input.domain, headers }, createRequestContext(env, caller));
  const { failure, exchanges } = found;
  if (failure?.layer === 'network') return { ok: false, failure, ...NOTHING, exchanges };
  const store = addressesOf(address, found);
  const row = {
    id: newId('con'),
    workspaceId: caller.workspaceId,
    domain: address.host,
    kind: input.kind,
    status: 'connected' as const,
    details: { origins: [...store.origins], scopes: [], header_names: Object.keys(headers), steps: [] },
    busyUntil: 0,
    createdAt: new Date().toISOString(),
  };
  if (input.kind === 'oauth') return beginOAuth(context, { input, address, store, found, origin }, row);
  if (input.kind === 'client_credentials') {
    const { kind: _, domain: __, ...client } = input;
    return connectClient(context, client, { address, store, found }, row);
  }
  return { ok: true, ...NOTHING, connection: await keep(context, row, headers), exchanges };
}

function headersOf(
  { token, headers = {} }: Extract<ConnectionInput, { kind: 'header' }>,
  address: Address,
): Record<string, string> {
  const authorization = token ? `Bearer ${token.replace(/^Bearer +/i, '')}` : address.authorization;
  const pairs = Object.entries({ ...headers, ...(authorization && { authorization }) });
  if (pairs.length === 0) throw invalidField('token', 'Give a token, headers, or a domain in the form user:pass@host.');
  return Object.fromEntries(pairs.map(([name, value]) => [name.toLowerCase(), value.trim()]));
}

/** The origin typed, in the scheme that it answered on, and the endpoints that its profile declares today. */
function addressesOf(address: Address, { exchanges, endpoints: declared }: DiscoverReply): StoreAddresses {
  const answered = parseUrl(exchanges.find(({ response }) => response)?.request.url ?? '');
  const own = answered?.host === address.host ? answered.origin : address.origin;
  const endpoints = declared.flatMap(({ inspected, url }) => (inspected && url && parseUrl(url) ? [url] : []));
  const others = new Set(endpoints.map((url) => new URL(url).origin).filter((origin) => origin !== own));
  const origins = [own, ...[...others].slice(0, MAX_ORIGINS - 1)] as const;
  // With no profile to go by, what was typed may itself be an endpoint.
  return { origins, endpoints: endpoints.length > 0 ? endpoints : [own + address.path] };
}

type Unsealed = Omit<ConnectionRow, 'sealed'>;

async function keep(
  { env, db }: ServiceContext,
  unsealed: Unsealed,
  secret: object,
): Promise<ConnectReply['connection']> {
  const row = { ...unsealed, sealed: sealSecret(env, unsealed, secret) };
  await saveConnection(db, row);
  forgetConnections(row.workspaceId);
  return describeConnection(row);
}

interface OpenedClient {
  input: OAuthInput;
  address: Address;
  store: StoreAddresses;
  found: DiscoverReply;
  origin: string;
}

async function beginOAuth(
  context: ServiceContext,
  { input, address, store, found, origin }: OpenedClient,
  row: Unsealed,
): Promise<ConnectReply> {
  const httpClient = await openHttpClient(createRequestContext(context.env, context.caller).env, address);
  const redirectUri = redirectUriAt(origin);
  const started = await startSignIn(httpClient, { ...input, store, profile: found.manifest, redirectUri });
  const shown = { steps: started.steps, exchanges: [...found.exchanges, ...httpClient.exchanges] };
  if (!started.ok) return { ok: false, failure: started.failure, ...NOTHING, ...shown };
  const { url, pending } = started.value;
  const details = { ...row.details, scopes: pending.scopes, steps: started.steps };
  const connection = await keep(context, { ...row, status: 'pending', details }, pending);
  return { ok: true, connection, authorization_url: url, ...shown };
}

/** Fetches the first token at once, so that wrong credentials are never stored. */
async function connectClient(
  context: ServiceContext,
  client: ClientCredentials,
  { address, store, found }: Pick<OpenedClient, 'address' | 'store' | 'found'>,
  row: Unsealed,
): Promise<ConnectReply> {
  if (!store.endpoints.some((url) => mayShow(client, new URL(url))))
    throw invalidField(
      'token_url',
      'This store has no endpoint at Shopify. Give the address that issues its own tokens.',
    );
  const httpClient = await openHttpClient(createRequestContext(context.env, context.caller).env, address);
  const issued = await requestToken(httpClient, client, address, Date.now());
  const exchanges = [...found.exchanges, ...httpClient.exchanges];
  if (!issued.ok) return { ok: false, failure: issued.failure, ...NOTHING, exchanges };
  const { token } = issued;
  const header_names = Object.keys(clientCredential(client, token).headers ?? {});
  const details = { ...row.details, scopes: token.scopes, header_names };
  const connection = await keep(context, { ...row, details }, { client, token } satisfies ClientGrant);
  return { ok: true, ...NOTHING, connection, exchanges };
}

function clientFor({ env, caller }: ServiceContext, row: ConnectionRow): Promise<HttpClient> {
  return openHttpClient(
    createRequestContext(env, caller).env,
    parseAddress(row.details.origins[0] ?? row.domain, 'domain'),
  );
}

export async function completeOAuth(context: ServiceContext, id: string, callbackUrl: string): Promise<ConnectReply> {
  const { env, db, caller } = context;
  const row = await findConnection(db, { workspaceId: caller.workspaceId, id });
  if (!row) throw notFound('connection');
  const pending = row.status === 'pending' ? openSecret<PendingSignIn>(env, row) : undefined;
  const now = Date.now();
  if (!pending || !(await claimConnection(db, row, now, CLAIM_MS))) {
    throw new RequestError(409, 'not_pending', 'This connection is not waiting for a sign-in.');
  }
  const httpClient = await clientFor(context, row);
  const isLate = now > Date.parse(row.createdAt) + SIGN_IN_MS;
  const finished = await finishSignIn(httpClient, pending, {
    url: new URL(callbackUrl),
    steps: row.details.steps,
    isLate,
    now,
  });
  const shown = { authorization_url: null, steps: finished.steps, exchanges: httpClient.exchanges };
  if (!finished.ok) {
    // An answer with the wrong state may be a forgery, which must not be able to end the real sign-in.
    await (finished.failure.code === 'state_mismatch' ? releaseConnection(db, row, {}) : deleteConnection(db, row));
    return { ok: false, failure: finished.failure, connection: null, ...shown };
  }
  const details = { ...row.details, scopes: finished.value.scopes, steps: finished.steps };
  return {
    ok: true,
    connection: await keep(context, { ...row, status: 'connected', details }, finished.value),
    ...shown,
  };
}

/** Forgets the credential first, so that a store that is down cannot keep it alive here. */
export async function disconnect(context: ServiceContext, id: string): Promise<DisconnectReply> {
  const row = await deleteConnection(context.db, { workspaceId: context.caller.workspaceId, id });
  if (!row) throw notFound('connection');
  forgetConnections(row.workspaceId);
  if (row.kind !== 'oauth' || row.status === 'pending') return { revoked: null };
  const grant = openSecret<Grant>(context.env, row);
  return { revoked: grant !== undefined && (await revokeGrant(await clientFor(context, row), grant)) };
}
