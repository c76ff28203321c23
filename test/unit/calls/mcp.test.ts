import { afterAll, describe, expect, test } from 'vitest';
import { listTools } from '../../../workers/core/inspect/tools.ts';
import { CHECKOUT, rpcError, rpcResult, startScriptedStore } from '../../support/scripted-store.ts';
import type { Handler } from '../../support/server.ts';

const store = await startScriptedStore();
afterAll(store.close);

const tool = (name: string) => ({ name, description: 'Does a thing.', inputSchema: { type: 'object' } });
const codes = (notes: { code: string }[]) => notes.map(({ code }) => code);
const unknownMethod: Handler = (r) => rpcError(r, -32601, 'Method not found');

describe('round trips', () => {
  test('a warm call is one request', async () => {
    const shop = store.play({ tools: [tool('get_checkout')] });
    await shop.tools();
    store.requests.length = 0;
    const reply = await shop.call('get_checkout', { id: 'a' });
    expect([store.requests.length, reply.exchanges.length, reply.payload]).toEqual([1, 1, CHECKOUT]);
  });

  test('a call warms the cache itself, even with no tool list to be had', async () => {
    const shop = store.play({ initialize: unknownMethod, list: unknownMethod });
    await shop.call('get_checkout', { id: 'a' });
    expect((await shop.call('get_checkout', { id: 'a' })).exchanges).toHaveLength(1);
  });

  test('a cold search does not wait for the tool list, and its exchange comes last', async () => {
    const searched = Promise.withResolvers<void>();
    const reply = await store
      .play({
        list: async (r) => searched.promise.then(() => rpcResult(r, { tools: [tool('search_catalog')] })),
        call: (r) => {
          searched.resolve();
          return rpcResult(r, { structuredContent: { products: [] } });
        },
      })
      .call('search_catalog', { catalog: { query: 'rose' } });
    expect(store.rpc()).toHaveLength(1);
    expect(reply.exchanges.at(-1)?.request.body).toContain('tools/call');
  });

  test('strangers and other credentials never share a session', async () => {
    const shop = store.play({
      initialize: (r) => rpcResult(r, {}, { headers: { 'mcp-session-id': crypto.randomUUID() } }),
    });
    await shop.tools();
    await shop.tools();
    await shop.tools({ headers: { authorization: 'Bearer another-one' } });
    await listTools({ domain: store.origin }, { ...shop.requestContext, scope: 'stranger' });
    expect(store.rpc('initialize')).toHaveLength(3);
    expect(new Set(store.rpc('tools/list').map(({ headers }) => headers['mcp-session-id'])).size).toBe(3);
  });

  test('an expired session is renewed once and no more', async () => {
    const initialize: Handler = (r) => rpcResult(r, {}, { headers: { 'mcp-session-id': 's' } });
    const shop = store.play({ transports: ['mcp'], initialize, call: () => new Response(null, { status: 404 }) });
    expect((await shop.call('get_checkout', { id: 'a' })).failure).toMatchObject({ code: 'http_error', status: 404 });
    expect([store.rpc('initialize').length, store.rpc().length]).toEqual([2, 2]);
  });
});

describe('awkward servers', () => {
  test('one with no initialize is noted and listed', async () => {
    const reply = await store.play({ initialize: unknownMethod, tools: [tool('a')] }).tools();
    expect(reply.tools).toHaveLength(1);
    expect(codes(reply.advice)).toContain('no_initialize');
  });

  test('a January one that takes operations as methods is called that way', async () => {
    const call: Handler = (r, response) =>
      r.json.method === 'get_checkout' ? rpcResult(r, CHECKOUT) : unknownMethod(r, response);
    const shop = store.play({ version: '2026-01-23', initialize: unknownMethod, list: unknownMethod, call });
    const reply = await shop.call('get_checkout', { id: 'a' });
    expect(reply).toMatchObject({ transport: 'mcp', payload: CHECKOUT });
    expect(codes(reply.advice)).toContain('operations_as_methods');
    expect((await shop.call('get_checkout', { id: 'a' })).exchanges).toHaveLength(1);
  });

  test('an event stream is read up to the matching response, though it stays open', async () => {
    const call: Handler = ({ json }, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.write('id: 1\r\ndata:\r\n\r\n: ping\r\n\r\ndata: {"jsonrpc":"2.0","id":"other","result":{}}\r\n\r\n');
      response.write(
        `data: {"jsonrpc":"2.0","id":${json.id},\r\ndata: "result":{"structuredContent":{"n":"é"}}}\r\n\r\n`,
      );
    };
    expect((await store.play({ call }).call('get_cart')).payload).toEqual({ n: 'é' });
  });

  test.each([
    ['an unlabelled, unfinished event', (json: string) => `event: message\ndata: ${json}`],
    ['a byte order mark', (json: string) => `\ufeff${json}`],
    ["PHP's notices", (json: string) => `<br />\n<b>Warning</b>: Undefined index in a.php<br />\n${json}`],
  ])('JSON is recovered from %s', async (_name, wrap) => {
    const call: Handler = async (r) => new Response(wrap(await rpcResult(r, { structuredContent: CHECKOUT }).text()));
    expect((await store.play({ call }).call('get_cart')).payload).toEqual(CHECKOUT);
  });

  test('a secret that the store echoes is masked everywhere', async () => {
    const call: Handler = (r) => rpcError(r, -32603, `Choked on ${r.headers['x-api-key']}`);
    const reply = await store.play({ call }).call('get_cart', {}, { headers: { 'x-api-key': 'very-secret-value' } });
    expect(reply.failure?.message).toContain('Choked on');
    expect(JSON.stringify(reply)).not.toContain('very-secret-value');
  });

  test('429, 502 and 503 each have their own fix', async () => {
    const fixes = new Set();
    for (const status of [429, 500, 502, 503]) {
      const busy = () => new Response('Busy', { status, headers: { 'retry-after': '7' } });
      for (const transport of ['mcp', 'rest'] as const) {
        const { failure } = await store.play({ call: busy, rest: busy }).call('get_cart', { id: 'a' }, { transport });
        expect(failure).toMatchObject({ layer: transport, status, message: expect.stringContaining('Retry-After: 7') });
        if (transport === 'mcp') fixes.add(failure?.fix);
      }
    }
    expect(fixes.size).toBe(4);
  });
});

describe('a tool list', () => {
  const paged =
    (next: (page: number) => string | undefined, size = 1): Handler =>
    (r) => {
      const page = Number(r.json.params.cursor ?? 0);
      const tools = Array.from({ length: size }, (_, index) => tool(`tool_${page}_${index}`));
      return rpcResult(r, { tools, nextCursor: next(page) });
    };

  test.each<[string, Handler, number, boolean]>([
    ['is read to its last page', paged((page) => (page < 2 ? `${page + 1}` : undefined)), 3, false],
    ['stops at a cursor that loops', paged((page) => (page === 1 ? '2' : '1')), 3, true],
    [
      'is not doubled when the cursor is ignored',
      (r) => rpcResult(r, { tools: [tool('a')], nextCursor: 'x' }),
      1,
      true,
    ],
    ['stops at 50 pages', paged((page) => `${page + 1}`), 50, true],
    ['stops at 1,000 tools', paged((page) => `${page + 1}`, 600), 1000, true],
  ])('%s', async (_name, list, count, isCut) => {
    const reply = await store.play({ list }).tools();
    expect([reply.tools.length, codes(reply.advice).includes('tool_list_cut')]).toEqual([count, isCut]);
  });

  const pageOf =
    (name: string, nextCursor?: string): Handler =>
    (r) =>
      rpcResult(r, { tools: [tool(name)], nextCursor });

  test.each<[string, Handler, string[], string[]]>([
    ['goes on at an empty cursor', pageOf('c'), ['a', 'b', 'c'], []],
    ['is whole when an empty cursor leads back to the start', pageOf('a', '2'), ['a', 'b'], ['tool_list_empty_cursor']],
    [
      'is whole when an empty cursor is refused',
      (r) => rpcError(r, -32602, 'Invalid cursor'),
      ['a', 'b'],
      ['tool_list_empty_cursor'],
    ],
    ['stops at a second empty cursor', pageOf('c', ''), ['a', 'b', 'c'], ['tool_list_cut']],
  ])('%s', async (_name, atEmpty, names, advice) => {
    const pages = { undefined: pageOf('a', '2'), '2': pageOf('b', ''), '': atEmpty };
    const reply = await store.play({ list: (r, response) => pages[r.json.params.cursor](r, response) }).tools();
    expect([reply.ok, reply.tools.map(({ name }) => name)]).toEqual([true, names]);
    expect(codes(reply.advice).filter((code) => code.startsWith('tool_list'))).toEqual(advice);
  });

  test('is too large by the sum of its pages', async () => {
    const list: Handler = (r) =>
      rpcResult(r, { tools: [], filler: 'x'.repeat(1 << 20), nextCursor: crypto.randomUUID() });
    expect((await store.play({ list }).tools()).failure?.code).toBe('reply_too_large');
  });

  test('keeps its good entries among bad ones', async () => {
    const reply = await store
      .play({ tools: [null, { name: 7 }, { name: 'odd', inputSchema: 'x' }, tool('fine')] })
      .tools();
    expect(reply.tools.map(({ name }) => name)).toEqual(['odd', 'fine']);
    expect(codes(reply.advice)).toContain('tool_unreadable');
  });

  test('over REST is the operations of the active capabilities', async () => {
    const reply = await store.play({ transports: ['rest'], version: '2026-01-23' }).tools();
    const actions = ['create', 'get', 'update', 'complete', 'cancel'];
    expect(reply.tools.map(({ name }) => name)).toEqual(actions.map((action) => `${action}_checkout`));
    expect(reply.transport).toBe('rest');
  });
});
