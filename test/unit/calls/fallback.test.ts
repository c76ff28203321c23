import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { RequestError } from '../../../workers/core/request-error.ts';
import {
  CHECKOUT,
  dropConnection,
  errorText,
  rpcError,
  rpcResult,
  startScriptedStore,
} from '../../support/scripted-store.ts';
import { type Handler, startServer } from '../../support/server.ts';

const store = await startScriptedStore();
afterAll(store.close);

const page =
  (status: number): Handler =>
  () =>
    new Response('<html>Oops</html>', { status });
const NEW_CHECKOUT = { checkout: { line_items: [] } };
const OUT_OF_STOCK = {
  ucp: { status: 'error' },
  messages: [{ type: 'error', code: 'out_of_stock', content: 'None left' }],
};

describe('the fallback table', () => {
  test.each<[string, Handler]>([
    ['-32601', (r) => rpcError(r, -32601, 'Method not found')],
    ['-32601 under HTTP 404', (r) => rpcError(r, -32601, 'Method not found', 404)],
    ['an unknown tool as -32602', (r) => rpcError(r, -32602, 'Unknown tool: create_checkout')],
    ['an unknown tool as text', (r) => errorText(r, 'MCP error -32602: Tool create_checkout not found')],
    ['HTTP 404', page(404)],
    ['HTTP 500', page(500)],
    ['HTTP 429 around -32000', (r) => rpcError(r, -32000, 'Rate limit exceeded', 429)],
    ['a dropped connection', dropConnection],
    ['a web page', page(200)],
    ['JSON that is not JSON-RPC', () => ({ success: true })],
    ["another request's response", () => ({ jsonrpc: '2.0', id: 'other', result: {} })],
  ])('%s falls back, with the same key', async (_name, call) => {
    const reply = await store.play({ call }).call('create_checkout', NEW_CHECKOUT);
    expect(reply).toMatchObject({
      ok: true,
      transport: 'rest',
      payload: CHECKOUT,
      fallback: { from: 'mcp', to: 'rest' },
    });
    const key = store.rpc()[0]?.json.params.arguments.meta['idempotency-key'];
    expect(key).toMatch(/^[\da-f-]{36}$/);
    expect(store.rest().map(({ headers }) => headers['idempotency-key'])).toEqual([key]);
    expect(reply.exchanges.slice(-2).map(({ transport }) => transport)).toEqual(['mcp', 'rest']);
  });

  test.each<[string, string | undefined, Handler]>([
    ['-32603', 'internal_error', (r) => rpcError(r, -32603, 'Internal error')],
    ['-32603 under HTTP 500', 'internal_error', (r) => rpcError(r, -32603, 'Internal error', 500)],
    ['invalid arguments under HTTP 400', 'invalid_arguments', (r) => rpcError(r, -32602, 'Invalid params', 400)],
    ['invalid arguments as text', 'invalid_arguments', (r) => errorText(r, 'Input validation error: id')],
    [
      'a failed negotiation',
      'profile_unreachable',
      (r) => rpcError(r, -32001, 'x', 424, { code: 'profile_unreachable' }),
    ],
    ['a refused version', 'version_unsupported', (r) => rpcError(r, -32001, 'x', 422, { code: 'version_unsupported' })],
    [
      'a business outcome under HTTP 409',
      undefined,
      (r) => rpcResult(r, { structuredContent: OUT_OF_STOCK }, { status: 409 }),
    ],
    [
      'a business outcome marked isError',
      undefined,
      (r) => rpcResult(r, { structuredContent: OUT_OF_STOCK, isError: true }),
    ],
    ['an unknown payment method', 'tool_error', (r) => errorText(r, 'Payment method not found')],
    [
      "a tool's own not-found",
      'tool_error',
      (r) => errorText(r, 'Error executing tool create_checkout: cart not found'),
    ],
    ['a card that was not authorized', 'tool_error', (r) => errorText(r, 'Payment authorization failed')],
    ['HTTP 401', 'unauthorized', page(401)],
    ['HTTP 403', 'unauthorized', () => Response.json({ error: 'no' }, { status: 403 })],
    ['a JSON-RPC authorization error', 'unauthorized', (r) => rpcError(r, -32000, 'Unauthorized')],
    ['a reply past the size limit', 'reply_too_large', (r) => rpcResult(r, { filler: 'x'.repeat(5 << 20) })],
    [
      'JSON text past the depth limit',
      'reply_too_large',
      (r) => rpcResult(r, { content: [{ text: '['.repeat(200) }] }),
    ],
  ])('%s does not', async (_name, code, call) => {
    const reply = await store.play({ call }).call('create_checkout', NEW_CHECKOUT);
    expect([reply.ok, reply.failure?.code, reply.fallback]).toEqual([code === undefined, code, null]);
    expect(store.rest()).toEqual([]);
  });

  test('a timeout does not, and is labelled', async () => {
    const shop = store.play();
    await shop.tools();
    shop.script.call = () => undefined;
    const reply = await shop.call('create_checkout', NEW_CHECKOUT, { timeout_ms: 50 });
    expect(reply).toMatchObject({ failure: { code: 'timeout' }, fallback: null, problems: [{ code: 'timeout' }] });
    expect(store.rest()).toEqual([]);
  });

  test('only auto with a domain falls back, and only a tool that REST has', async () => {
    const shop = store.play({ call: page(500) });
    const replies = [
      await shop.call('create_checkout', NEW_CHECKOUT, { transport: 'mcp' }),
      await shop.call('create_checkout', NEW_CHECKOUT, { endpoint: `${store.origin}/mcp` }),
      await shop.call('search_shop_policies_and_faqs'),
      await shop.call('update_cart', { add_items: [] }),
    ];
    expect(replies.map(({ failure }) => failure?.code)).toEqual(Array(4).fill('http_error'));
    expect(store.rest()).toEqual([]);
  });

  test('a session remembers a fallback for that tool alone', async () => {
    const shop = store.play({ call: (r) => rpcError(r, -32601, 'Method not found') });
    const reasons = new Map();
    shop.requestContext.fallbacks = {
      causeOf: (_, tool) => reasons.get(tool),
      remember: (_, tool, why) => void reasons.set(tool, why),
    };
    await shop.call('get_checkout', { id: 'a' });
    const again = await shop.call('get_checkout', { id: 'a' });
    expect(again).toMatchObject({
      fallback: { to: 'rest', failure: { code: 'tool_not_found' } },
      exchanges: [{ transport: 'rest' }],
    });
    await shop.call('get_cart', { id: 'a' });
    expect(store.rpc().map(({ json }) => json.params.name)).toEqual(['get_checkout', 'get_cart']);
  });
});

describe('an order', () => {
  const PAY = { id: 'chk_1', checkout: { payment: { instruments: [] } } };
  const allowed = { allow_purchase: true };
  const COMPLETED = { ...CHECKOUT, status: 'completed', order: { id: 'ord_1' } };

  test.each(['complete_checkout', 'complete_booking_session', 'placeOrder'])('by %s needs leave', async (tool) => {
    await expect(store.play().call(tool, PAY)).rejects.toMatchObject({
      data: { status: 409, code: 'purchase_not_allowed' },
    });
    expect(store.requests).toEqual([]);
  });

  test('is stopped when only its description gives it away', async () => {
    const shop = store.play({ tools: [{ name: 'do_it', description: 'Places the order.' }] });
    await expect(shop.call('do_it')).rejects.toMatchObject({ data: { code: 'purchase_not_allowed' } });
    expect(store.rpc()).toEqual([]);
  });

  test('goes over REST when MCP cannot be reached at all', async () => {
    const gone = await startServer(() => undefined);
    await gone.close();
    const reply = await store
      .play({ mcpUrl: `${gone.origin}/mcp`, rest: () => COMPLETED })
      .call('complete_checkout', PAY, allowed);
    expect(reply).toMatchObject({ ok: true, transport: 'rest', problems: [{ code: 'transport_error' }] });
  });

  test('whose reply is lost is not reported as our rate limit, which would invite a second', async () => {
    const shop = store.play({ call: dropConnection });
    shop.requestContext.env.admit = async () => {
      if (store.rpc().length > 0) throw new RequestError(429, 'rate_limited', 'Try again in a minute.');
    };
    expect((await shop.call('complete_checkout', PAY, allowed)).failure?.code).toBe('outcome_unknown');
    await expect(shop.call('complete_checkout', PAY, allowed)).rejects.toMatchObject({ data: { status: 429 } });
    expect(store.rpc()).toHaveLength(1);
  });

  test('sent again with its key is the same bytes, since stores compare the raw body', async () => {
    const shop = store.play();
    for (const key of ['one', 'one', 'two']) {
      await shop.call('complete_checkout', { ...PAY, meta: { 'idempotency-key': key } }, allowed);
    }
    const [first, again, other] = store.rpc();
    expect(again?.body).toBe(first?.body);
    expect(other?.json.id).not.toBe(first?.json.id);
  });

  test('whose stream is cut, and cannot be resumed, is unknown whatever the GET is told', async () => {
    const headers = { 'content-type': 'text/event-stream' };
    const server = await startServer((r) => {
      if (r.method === 'GET') return new Response(null, { status: 401 });
      if (r.json.method === 'tools/call') return new Response('id: 1\nretry: 0\ndata:\n\n', { headers });
      return rpcResult(r, { tools: [] });
    });
    const reply = await store.play({ mcpUrl: `${server.origin}/mcp` }).call('complete_checkout', PAY, allowed);
    await server.close();
    expect(reply.failure?.code).toBe('outcome_unknown');
    expect(server.requests.filter(({ body }) => body.includes('complete_checkout'))).toHaveLength(1);
  });

  // Each way for a request to end, and whether a store that ends it so can have taken the order first.
  const ENDINGS: [mayOrder: boolean, Handler][] = [
    [true, dropConnection],
    [true, page(500)],
    [true, page(502)],
    [true, page(200)],
    [true, () => new Response('{"jsonrpc":"2.0","id', { headers: { 'content-type': 'application/json' } })],
    [true, () => new Response(': hello\n\n', { headers: { 'content-type': 'text/event-stream' } })],
    [true, ({ url }) => new Response(null, { status: 302, headers: { location: url } })],
    [true, ({ url }) => new Response(null, { status: 303, headers: { location: url } })],
    [
      true,
      (r) =>
        r.path === '/mcp' ? rpcError(r, -32603, 'Tool not found: send_receipt', 500) : page(504)(r, undefined as never),
    ],
    [true, (r) => (r.path === '/mcp' ? errorText(r, 'Shipping method not found') : page(408)(r, undefined as never))],
    [true, (r) => (r.path === '/mcp' ? errorText(r, 'After paying: Unknown tool: send_receipt') : new Response(''))],
    [
      true,
      (r) => (r.path === '/mcp' ? rpcError(r, -32000, 'Invalid session for this checkout', 400) : new Response('')),
    ],
    [true, (r) => (r.path === '/mcp' ? rpcError(r, -32000, 'Receipt not found', 404) : new Response(''))],
    [false, page(404)],
    [false, page(401)],
    [false, (r) => (r.path === '/mcp' ? rpcError(r, -32601, 'Method not found') : page(405)(r, undefined as never))],
  ];

  test('is never placed twice, and never said to have failed when it was placed', async () => {
    const step = fc.option(fc.record({ ending: fc.nat(ENDINGS.length - 1), orders: fc.boolean() }), { freq: 3 });
    const steps = fc.array(step, { maxLength: 6 });
    const property = fc.asyncProperty(steps, steps, fc.boolean(), async (early, late, hasSession) => {
      let orders = 0;
      // This store ignores idempotency keys, as some do.
      const scripted = (script: typeof early, isOrder: (body: string) => boolean, answer: Handler): Handler => {
        const left = [...script];
        return (request, response) => {
          const next = left.shift();
          const [mayOrder, end] = next ? (ENDINGS[next.ending] as (typeof ENDINGS)[number]) : [true, answer];
          if (isOrder(request.path + request.body) && mayOrder && (next?.orders ?? true)) orders++;
          return end(request, response);
        };
      };
      const state = () => (orders > 0 ? COMPLETED : CHECKOUT);
      const headers: Record<string, string> = hasSession ? { 'mcp-session-id': 's' } : {};
      const operate = scripted(
        late,
        (text) => text.includes('complete'),
        (r) => (r.path === '/mcp' ? rpcResult(r, { structuredContent: state() }) : state()),
      );
      const greet = scripted(
        early.slice(0, 2),
        () => false,
        (r) => rpcResult(r, { tools: [] }, { headers }),
      );
      const reply = await store
        .play({ initialize: greet, list: greet, call: operate, rest: operate })
        .call('complete_checkout', PAY, allowed);
      expect(orders).toBeLessThanOrEqual(1);
      if (reply.ok) expect(orders).toBe(1);
      else if (orders === 1) expect(reply.failure?.code).toBe('outcome_unknown');
    });
    await fc.assert(property, { seed: 7, numRuns: 400 });
  }, 120_000);

  test.each([
    [409, CHECKOUT, 'http_error'],
    [402, CHECKOUT, 'http_error'],
    [409, { ...CHECKOUT, status: 'complete_in_progress' }, 'outcome_unknown'],
    [409, COMPLETED, undefined],
    [408, CHECKOUT, 'outcome_unknown'],
    [500, CHECKOUT, 'outcome_unknown'],
  ])('that gets HTTP %i over MCP is refused only if the checkout bears that out (%#)', async (status, state, code) => {
    const call: Handler = (r) =>
      r.body.includes('complete_checkout')
        ? rpcError(r, -32000, 'No.', status)
        : rpcResult(r, { structuredContent: state });
    const reply = await store.play({ call }).call('complete_checkout', PAY, allowed);
    expect([reply.failure?.code, reply.transport]).toEqual([code, 'mcp']);
  });

  test.each([
    ['mcp', CHECKOUT, 'outcome_unknown'],
    ['rest', CHECKOUT, 'outcome_unknown'],
    ['mcp', COMPLETED, undefined],
    ['rest', COMPLETED, undefined],
  ] as const)('whose reply is lost over %s is read again', async (transport, state, code) => {
    const answer: Handler = (r, response) => {
      if ((r.path + r.body).includes('complete')) return dropConnection(r, response);
      return r.path === '/mcp' ? rpcResult(r, { structuredContent: state }) : state;
    };
    const reply = await store
      .play({ call: answer, rest: answer })
      .call('complete_checkout', PAY, { ...allowed, transport });
    expect([reply.failure?.layer, reply.failure?.code]).toEqual([code && transport, code]);
    expect(reply.payload).toEqual(code ? null : COMPLETED);
  });
});
