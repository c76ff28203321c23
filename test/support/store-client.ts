import { findTestStore } from '../../workers/test-stores/directory.ts';
import { type HostOptions, hostTestStore } from '../../workers/test-stores/host.ts';
import { PUBLIC_KEY } from '../../workers/test-stores/kit/profile.ts';
import { digestOf, signedHeaders } from '../../workers/test-stores/kit/signing.ts';
import { loopbackProfileReader } from '../../workers/test-stores/loopback-profiles.ts';

// biome-ignore lint/suspicious/noExplicitAny: tests reach into replies whose shape is the thing under test
export type Loose = any;

const PLATFORM = 'https://platform.example/profile.json';
/** The same platform's profile for reading orders, which has a key. */
const SIGNING_PLATFORM = 'https://platform.example/signing.json';

export interface StoreReply {
  status: number;
  payload: Loose;
  /** The JSON-RPC error code, on MCP. */
  rpcCode?: number;
}

const VERBS: Record<string, [method: string, path: string]> = {
  create: ['POST', ''],
  get: ['GET', '/ID'],
  update: ['PUT', '/ID'],
  cancel: ['POST', '/ID/cancel'],
  complete: ['POST', '/ID/complete'],
};
const RESOURCES: Record<string, string> = {
  cart: '/carts',
  checkout: '/checkout-sessions',
  order: '/orders',
  booking: '/booking-sessions',
};
const SEARCHES: Record<string, string> = {
  search_catalog: '/catalog/search',
  lookup_catalog: '/catalog/lookup',
  get_product: '/catalog/product',
};

function restRoute(tool: string, id: string): [method: string, path: string] {
  const [verb = '', resource = ''] = tool.split('_');
  const [method = '', path = ''] = VERBS[verb] ?? [];
  return SEARCHES[tool] ? ['POST', SEARCHES[tool]] : [method, RESOURCES[resource] + path.replace('ID', id)];
}

interface ClientOptions extends Omit<HostOptions, 'store'> {
  domain?: string;
  transport?: 'mcp' | 'rest';
  /** What comes before `/mcp` and `/rest`, for an older version. */
  prefix?: string;
  /** Shown each successful HTTP reply's payload. */
  onPayload?(tool: string, payload: Loose): void;
}

/** A bare client of a fresh in-process test store, which uses none of the core. */
export function storeClient(options: ClientOptions = {}) {
  const { domain = 'flower-shop.local', prefix = '' } = options;
  const store = findTestStore(domain);
  if (!store) throw new Error(`${domain} is not a test store.`);
  const version = prefix.slice(1) || '2026-08-25';
  const signingProfile = {
    ucp: { version, capabilities: { 'dev.ucp.shopping.order': [{ version }] } },
    keys: [PUBLIC_KEY],
  };
  const { readProfile = loopbackProfileReader() } = options;
  const answer = hostTestStore({
    ...options,
    store,
    readProfile: async (url) => (url === SIGNING_PLATFORM ? signingProfile : readProfile(url)),
  });

  async function fetch(path: string, init: RequestInit = {}) {
    const request = new Request(`https://${domain}${path}`, init);
    const body = typeof init.body === 'string' ? init.body : '';
    if (!`${request.headers.get('ucp-agent')} ${body}`.includes(SIGNING_PLATFORM)) return answer(request);
    const headers = {
      ...Object.fromEntries(request.headers),
      'ucp-agent': `profile="${SIGNING_PLATFORM}"`,
      ...(body && { 'content-digest': await digestOf(new TextEncoder().encode(body)) }),
    };
    const fields = ['@method', '@authority', '@path', ...Object.keys(headers)];
    const signed = await signedHeaders({ method: request.method, url: request.url, headers }, fields);
    return answer(new Request(request, { headers: signed }));
  }

  async function rpc(method: string, params: object = {}) {
    const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
    const response = await fetch(`${prefix}/mcp`, { method: 'POST', headers, body });
    return { status: response.status, ...((await response.json()) as Loose) };
  }

  async function send(
    tool: string,
    args: Loose,
    {
      key = crypto.randomUUID() as string,
      profile = tool === 'get_order' ? SIGNING_PLATFORM : PLATFORM,
      transport = options.transport ?? 'mcp',
    } = {},
  ): Promise<StoreReply> {
    if (transport === 'mcp' || tool === 'search_properties') {
      const meta = { 'ucp-agent': { profile }, 'idempotency-key': key };
      const { status, result, error } = await rpc('tools/call', { name: tool, arguments: { meta, ...args } });
      return { status, payload: result?.structuredContent ?? error?.data, rpcCode: error?.code };
    }
    const { id, ...rest } = args;
    const [method, path] = restRoute(tool, id);
    const headers = { 'ucp-agent': `profile="${profile}"`, 'idempotency-key': key };
    const response = await fetch(`${prefix}/rest${path}`, {
      method,
      headers,
      body: JSON.stringify(Object.values(rest)[0]),
    });
    return { status: response.status, payload: await response.json() };
  }

  /** The payload of a call that the store must not refuse. */
  async function call(tool: string, args: Loose): Promise<Loose> {
    const { status, payload, rpcCode } = await send(tool, args);
    if (status >= 300 || rpcCode) throw new Error(`${tool} was refused: ${JSON.stringify(payload)}`);
    options.onPayload?.(tool, payload);
    return payload;
  }

  return { fetch, rpc, send, call };
}

export const ADDRESS = {
  street_address: '1 Main St',
  address_locality: 'Springfield',
  address_region: 'IL',
  postal_code: '62701',
  address_country: 'US',
};

export function lines(id = 'sunflowers-classic', quantity = 1) {
  return [{ item: { id }, quantity }];
}

/** A flower-shop checkout with everything that it needs to be paid for. */
export function readyCheckout(line_items = lines()) {
  const method = { type: 'shipping', destinations: [ADDRESS], groups: [{ selected_option_id: 'standard' }] };
  return { line_items, buyer: { email: 'buyer@example.com' }, fulfillment: { methods: [method] } };
}

export function paymentWith(...tokens: string[]) {
  const instruments = tokens.map((token, index) => ({
    id: `card_${index}`,
    handler_id: 'test_card',
    type: 'card',
    credential: { type: 'token', token },
  }));
  return { payment: { instruments } };
}

export function codesIn(payload: Loose): string[] {
  return payload.messages.map(({ code }: Loose) => code);
}
