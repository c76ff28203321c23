import { base64url } from 'jose';
import { parseUrl } from '../../http/address.ts';
import type { Answer, OutboundRequest } from '../../http/outbound.ts';
import { asObject, asString, type JsonObject, stringsIn, tryParse } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { checkoutBasics, line } from '../../scenarios/probe-requests.ts';
import {
  type AuditOptions,
  defineProbe,
  type Fixtures,
  MADE_UP_ID,
  type ProbeContext,
} from '../../scenarios/scenario.ts';
import { CHECKOUT, IDENTITY_LINKING, ORDER } from '../../ucp/capabilities.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { callOn } from '../../ucp/requests.ts';
import { forbidsForgery } from '../signatures/signatures.ts';

/** No redirect is followed, so nothing is ever sent to these. */
const OWN_REDIRECT = 'http://127.0.0.1:8400/callback';
const FOREIGN_REDIRECT = 'https://stranger.invalid/callback';
/** Its name is reserved never to resolve, so it is no platform's. */
const FOREIGN_PROFILE = 'https://stranger.invalid/.well-known/ucp';
const LOOPBACK = /^(?:localhost|127\.0\.0\.1|\[::1\])$/;
/** Not `MADE_UP_ID`, since a secret is masked wherever it appears. */
const MADE_UP_SECRET = 'cartwright-never-issued';
const VERIFIER = 'cartwright-audit-verifier-of-at-least-43-characters';

const DISCOVERY_STEPS = ['resource', 'metadata', 'openid', 'unknown-client'] as const;
const CLIENT_STEPS = [
  'token-unknown-client',
  'register',
  'authorize',
  'longer-redirect',
  'other-port',
  'plain-pkce',
  'no-pkce',
  'token-wrong-secret',
] as const;
const CODE_STEPS = [
  'code',
  'token-no-pkce',
  'token-no-verifier',
  'token-wrong-verifier',
  'token-other-redirect',
  'token',
  'in-scope',
  'as-ourselves',
  'as-stranger',
  'revoke',
  'token-revoked',
  'read-revoked',
] as const;
export type ServerStep = (typeof DISCOVERY_STEPS | typeof CLIENT_STEPS | typeof CODE_STEPS)[number];

type Context = ProbeContext<ServerStep>;
type Client = NonNullable<AuditOptions['oauthClient']>;
type Form = Record<string, string | undefined>;

export function lacksLinking({ store }: Fixtures): string | false {
  return (
    !store.capabilities.some(({ name }) => name === IDENTITY_LINKING) && 'The store does not offer identity linking.'
  );
}

/** The reads that a store may keep behind a scope. */
export function gatedReads({ has, session, store }: Fixtures): [tool: string, args: JsonObject][] {
  const reads: [string, JsonObject][] = [];
  if (has(CHECKOUT)) reads.push(['get_checkout', { id: session?.last.id ?? MADE_UP_ID }]);
  if (has(ORDER) && versionHas(store.version, 'orderReads'))
    reads.push(['get_order', { id: session?.last.order?.id ?? MADE_UP_ID }]);
  return reads;
}

function originOf({ store, options }: Fixtures): string {
  const urls = store.endpoints.map(({ url }) => new URL(url));
  const own = urls.find(({ host }) => host === store.merchant) ?? (options.local ? urls[0] : undefined);
  return `${own?.protocol ?? 'https:'}//${store.merchant}`;
}

async function send(
  context: Context,
  step: ServerStep,
  request: Omit<OutboundRequest, 'transport'>,
): Promise<Answer | undefined> {
  const [host = '', own = ''] = [request.url, originOf(context)].map((url) => parseUrl(url)?.hostname);
  if (!host) return void context.skip('The metadata gives no address for it.', step);
  if (context.options.local && host !== own && !(LOOPBACK.test(host) && LOOPBACK.test(own)))
    return void context.skip("A local store's links to other hosts are not fetched.", step);
  const delivery = await context.http(step, { transport: 'oauth', maxBytes: 64 * 1024, ...request });
  return delivery?.ok ? delivery : undefined;
}

function documentIn(answer: Answer | undefined): JsonObject {
  return asObject(answer && answer.status < 300 && tryParse(answer.text));
}

async function discover(context: Context): Promise<JsonObject> {
  const get = (step: ServerStep, url: string): Promise<Answer | undefined> =>
    send(context, step, { method: 'GET', url, headers: { accept: 'application/json' } });
  const origin = originOf(context);
  const [named] = stringsIn(
    documentIn(await get('resource', `${origin}/.well-known/oauth-protected-resource`)).authorization_servers,
  );
  const issuer = parseUrl(named ?? origin) ?? new URL(origin);
  const path = issuer.pathname.replace(/\/$/, '');
  const answer = await get('metadata', `${issuer.origin}/.well-known/oauth-authorization-server${path}`);
  return documentIn(
    answer?.status === 404 ? await get('openid', `${issuer.origin}${path}/.well-known/openid-configuration`) : answer,
  );
}

function encoded(form: Form): string {
  return new URLSearchParams(Object.entries(form).filter((entry): entry is [string, string] => !!entry[1])).toString();
}

const CHECKOUT_SCOPE = /^(?:ucp:scopes:checkout_session|dev\.ucp\.shopping\.checkout:manage)$/;

function scopeToAsk(server: JsonObject): string | undefined {
  const supported = stringsIn(server.scopes_supported);
  const wanted = supported.filter((name) => CHECKOUT_SCOPE.test(name) || name === `${ORDER}:read`);
  return wanted.join(' ') || supported.find((name) => name.includes('ucp'));
}

/** Uses a good token on each operation that its scope covers, and then beside another platform's profile. */
async function useToken(context: Context, token: string, scope = ''): Promise<void> {
  // Naming the profile marks a call as one that the store may rightly turn away.
  const asUs = { profileUrl: context.store.profileUrl, auth: { token } };
  if (context.has(CHECKOUT) && scope.split(' ').some((name) => CHECKOUT_SCOPE.test(name))) {
    // Later versions do not say that the scope covers reads.
    const actions = versionHas(context.store.version, 'fixedCheckoutScope')
      ? (['get', 'cancel'] as const)
      : (['cancel'] as const);
    const body = checkoutBasics(context, { lines: [line(context.itemId ?? MADE_UP_ID, 1)] });
    const calls = [
      ...actions.map((action) => callOn('checkout', action, MADE_UP_ID)),
      callOn('checkout', 'update', `${MADE_UP_ID}-to-update`, body),
    ];
    await Promise.all(calls.map((call) => context.call('in-scope', call.tool, call.arguments, asUs)));
  } else context.skip('The server gave no token with the scope for checkouts.', 'in-scope');
  for (const read of gatedReads(context)) {
    await context.call('as-ourselves', ...read, asUs);
    await context.call('as-stranger', ...read, { ...asUs, profileUrl: FOREIGN_PROFILE });
  }
}

/** The requests of one client to one authorization server. */
class OAuthRequests {
  readonly #context: Context;
  readonly #server: JsonObject;
  readonly #client: Client;

  constructor(context: Context, server: JsonObject, client: Client) {
    this.#context = context;
    this.#server = server;
    this.#client = client;
  }

  /** Gives the code, if the server approves with no person present. */
  async authorize(step: ServerStep, changes: Form = {}): Promise<string | undefined> {
    const { client_id, redirect_uri } = this.#client;
    const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(VERIFIER));
    const pkce = { code_challenge: base64url.encode(new Uint8Array(digest)), code_challenge_method: 'S256' };
    const query = encoded({
      response_type: 'code',
      client_id,
      redirect_uri,
      scope: scopeToAsk(this.#server),
      state: crypto.randomUUID(),
      ...pkce,
      ...changes,
    });
    const endpoint = asString(this.#server.authorization_endpoint) ?? '';
    const url = `${endpoint}${endpoint.includes('?') ? '&' : '?'}${query}`;
    const location = (await send(this.#context, step, { method: 'GET', url, manualRedirect: true }))?.headers.location;
    return (location?.startsWith(redirect_uri) && parseUrl(location)?.searchParams.get('code')) || undefined;
  }

  redeem(step: ServerStep, code: string | undefined, changes: Form = {}): Promise<JsonObject> | undefined {
    const form = {
      grant_type: 'authorization_code',
      code,
      redirect_uri: this.#client.redirect_uri,
      code_verifier: VERIFIER,
    };
    return code ? this.post(step, 'token_endpoint', { ...form, ...changes }) : undefined;
  }

  async post(step: ServerStep, endpoint: string, form: Form): Promise<JsonObject> {
    const { client_id, client_secret } = this.#client;
    const methods = stringsIn(this.#server.token_endpoint_auth_methods_supported);
    const inBody =
      !client_secret || (methods.includes('client_secret_post') && !methods.includes('client_secret_basic'));
    const basic = `Basic ${btoa(`${encodeURIComponent(client_id)}:${encodeURIComponent(client_secret ?? '')}`)}`;
    const headers = { 'content-type': 'application/x-www-form-urlencoded', ...(!inBody && { authorization: basic }) };
    const body = encoded({ ...form, ...(inBody && { client_id, client_secret }) });
    const url = asString(this.#server[endpoint]) ?? '';
    return documentIn(await send(this.#context, step, { method: 'POST', url, headers, body, manualRedirect: true }));
  }
}

async function register(context: Context, server: JsonObject): Promise<Client | undefined> {
  const url = asString(server.registration_endpoint);
  if (!url) return undefined;
  const methods = stringsIn(server.token_endpoint_auth_methods_supported);
  const body = toJson({
    client_name: 'Cartwright audit',
    redirect_uris: [OWN_REDIRECT],
    grant_types: ['authorization_code', 'refresh_token'],
    token_endpoint_auth_method: ['client_secret_basic', 'client_secret_post', 'none'].find((each) =>
      methods.includes(each),
    ),
  });
  const made = documentIn(
    await send(context, 'register', { method: 'POST', url, headers: { 'content-type': 'application/json' }, body }),
  );
  const client_id = asString(made.client_id);
  return client_id ? { client_id, client_secret: asString(made.client_secret), redirect_uri: OWN_REDIRECT } : undefined;
}

async function tryAsClient(context: Context, server: JsonObject, client: Client): Promise<unknown> {
  const oauth = new OAuthRequests(context, server, client);
  const hasPkce = versionHas(context.store.version, 'strictOAuth');
  const port = /^(http:\/\/(?:127\.0\.0\.1|\[::1\]))(?::\d+)?(\/.*)$/.exec(client.redirect_uri);
  const noPkce = { code_challenge: undefined, code_challenge_method: undefined };
  const [code] = await Promise.all([
    oauth.authorize('authorize'),
    oauth.authorize('longer-redirect', { redirect_uri: `${client.redirect_uri}/more` }),
    port && oauth.authorize('other-port', { redirect_uri: `${port[1]}:49152${port[2]}` }),
    hasPkce && oauth.authorize('plain-pkce', { code_challenge: VERIFIER, code_challenge_method: 'plain' }),
    hasPkce &&
      oauth
        .authorize('no-pkce', noPkce)
        .then((bare) => oauth.redeem('token-no-pkce', bare, { code_verifier: undefined })),
    client.client_secret &&
      new OAuthRequests(context, server, { ...client, client_secret: MADE_UP_SECRET }).redeem(
        'token-wrong-secret',
        MADE_UP_SECRET,
      ),
  ]);
  if (!code) return context.skip('A person must sign in before the store gives a code.', ...CODE_STEPS);
  const redeemNew = async (step: ServerStep, changes: Form): Promise<unknown> =>
    oauth.redeem(step, await oauth.authorize('code'), changes);
  const [tokens] = await Promise.all([
    oauth.redeem('token', code),
    hasPkce && redeemNew('token-no-verifier', { code_verifier: undefined }),
    hasPkce && redeemNew('token-wrong-verifier', { code_verifier: VERIFIER.toUpperCase() }),
    redeemNew('token-other-redirect', { redirect_uri: FOREIGN_REDIRECT }),
  ]);
  const refresh_token = asString(tokens?.refresh_token);
  const token = asString(tokens?.access_token);
  if (token) await useToken(context, token, asString(tokens?.scope) ?? scopeToAsk(server));
  await oauth.post('revoke', 'revocation_endpoint', { token: refresh_token ?? token });
  // Naming the profile marks a call as one that the store may rightly turn away.
  const { profileUrl } = context.store;
  if (token)
    await Promise.all(
      gatedReads(context).map((read) => context.call('read-revoked', ...read, { profileUrl, auth: { token } })),
    );
  return refresh_token && oauth.post('token-revoked', 'token_endpoint', { grant_type: 'refresh_token', refresh_token });
}

/** Any store has its metadata read. Only a local one or a sandbox is sent what a client should not send. */
export const serverProbe = defineProbe<ServerStep>({
  id: 'oauth',
  priority: 55,
  once: true,
  steps: [...DISCOVERY_STEPS, ...CLIENT_STEPS, ...CODE_STEPS],
  // A public store's share. The others have requests to spare.
  requests: DISCOVERY_STEPS.length,
  skipIf: lacksLinking,
  async run(context) {
    const server = await discover(context);
    const stranger = new OAuthRequests(context, server, { client_id: MADE_UP_ID, redirect_uri: FOREIGN_REDIRECT });
    await stranger.authorize('unknown-client');
    const reason = forbidsForgery(context);
    if (reason) return context.skip(reason, ...CLIENT_STEPS, ...CODE_STEPS);
    await stranger.redeem('token-unknown-client', MADE_UP_SECRET);
    const client = context.options.oauthClient ?? (await register(context, server));
    if (client) return tryAsClient(context, server, client);
    return context.skip('Needs a client that the store knows, as `--oauth-client`.', ...CLIENT_STEPS, ...CODE_STEPS);
  },
});
