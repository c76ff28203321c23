import { servedWell, soundProfile, specCapability } from './profiles.ts';
import { type SeenRequest, startServer } from './server.ts';

export type ChangeableStore = Awaited<ReturnType<typeof startChangeableStore>>;

const VERSION = '2026-08-25';

function tool(name: string, required: string[] = []) {
  const properties = { id: { type: 'string', description: 'The id of the cart.' }, cart: { type: 'object' } };
  return { name, description: `Does ${name} for the buyer.`, inputSchema: { type: 'object', properties, required } };
}

/** A store with carts over MCP and REST, on loopback. A test changes its members to change what it does. */
export async function startChangeableStore() {
  async function answerRpc({ json }: SeenRequest) {
    const reply = (body: object) => ({ jsonrpc: '2.0', id: json.id, ...body });
    if (json.id === undefined) return new Response(null, { status: 202 });
    if (json.method === 'tools/list') return reply({ result: { tools: store.tools } });
    if (json.method === 'initialize') {
      const serverInfo = { name: 'changeable', version: '1' };
      return reply({ result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo } });
    }
    if (store.rpcError) return reply({ error: { code: store.rpcError, message: 'Not today.' } });
    return reply({ result: { content: [], structuredContent: { ...store.cart, ...json.params.arguments.cart } } });
  }

  const server = await startServer(async (request) => {
    await store.gate;
    if (store.down) return new Response('Down for repairs.', { status: 503 });
    if (request.path === '/.well-known/ucp') return servedWell(store.profile);
    return request.path === '/mcp' ? answerRpc(request) : store.cart;
  });

  const profile = soundProfile(server.origin, VERSION);
  profile.ucp.services['dev.ucp.shopping'].push({
    version: VERSION,
    transport: 'rest',
    endpoint: `${server.origin}/v1`,
  });
  profile.ucp.capabilities['dev.ucp.shopping.cart'] = specCapability(VERSION);

  const store = {
    ...server,
    profile,
    tools: [tool('create_cart'), tool('get_cart', ['id'])],
    cart: {
      id: 'cart-1',
      currency: 'USD',
      line_items: [{ id: 'line-1', quantity: 1 }],
      totals: [{ type: 'total', amount: 3500 }],
    } as Record<string, unknown>,
    /** Answers everything with 503. */
    down: false,
    /** Answers each tool call with this JSON-RPC error. */
    rpcError: 0,
    /** Every answer waits for this. */
    gate: undefined as Promise<void> | undefined,
  };
  return store;
}

/** Makes the store keep its answers until the function returned is called. */
export function holdAnswers(store: ChangeableStore) {
  let open = () => {};
  store.gate = new Promise((resolve) => {
    open = resolve;
  });
  return open;
}
