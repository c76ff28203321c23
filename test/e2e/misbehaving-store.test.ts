import type { ServerResponse } from 'node:http';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type SeenRequest, startServer, type TestServer } from '../support/server.ts';
import { sharedApp } from '../support/shared.ts';

// One server, with an MCP endpoint for each way of misbehaving. All of it goes through the built Worker.

const app = await sharedApp();

const JSON_TYPE = { 'content-type': 'application/json' };
const PLAIN_TOOL = {
  name: 'get_thing',
  description: 'Reads the thing.',
  annotations: { readOnlyHint: true },
  inputSchema: { type: 'object' },
};

const rpc = (id: unknown, result: string) => `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${result}}`;
const carrying = (id: unknown, payload: string) => rpc(id, `{"content":[],"structuredContent":${payload}}`);

function keepWriting(response: ServerResponse, piece: string, everyMs: number) {
  const timer = setInterval(() => response.write(piece), everyMs);
  response.once('close', () => clearInterval(timer));
}

function refBomb() {
  const level = (n: number) => [`d${n}`, { allOf: [{ $ref: `#/$defs/d${n + 1}` }, { $ref: `#/$defs/d${n + 1}` }] }];
  const $defs = { ...Object.fromEntries(Array.from({ length: 60 }, (_, n) => level(n))), d60: { type: 'string' } };
  return { type: 'object', properties: { text: { $ref: '#/$defs/d0' } }, $defs };
}

const SCHEMAS = {
  'ref-bomb': refBomb(),
  pattern: { type: 'object', properties: { text: { type: 'string', pattern: '^(a+)+$' } } },
};

const CALLS: Record<string, (id: unknown, response: ServerResponse) => unknown> = {
  drip: (_id, response) => keepWriting(response.writeHead(200, JSON_TYPE), ' ', 50),
  silent: () => undefined,
  endless: (_id, response) => keepWriting(response.writeHead(200, JSON_TYPE), ' '.repeat(500_000), 1),
  'endless-events': (_id, response) =>
    keepWriting(response.writeHead(200, { 'content-type': 'text/event-stream' }), ': ping\n\n', 20),
  bomb: (_id, response) => {
    const member = gzipSync(Buffer.alloc(16 * 2 ** 20, ' '));
    response.writeHead(200, { ...JSON_TYPE, 'content-encoding': 'gzip' }).end(Buffer.concat(Array(64).fill(member)));
  },
  deep: (id, response) => response.end(carrying(id, `${'{"a":'.repeat(100_000)}1${'}'.repeat(100_000)}`)),
  'deep-text': (id, response) =>
    response.end(
      rpc(id, JSON.stringify({ content: [{ type: 'text', text: `${'['.repeat(100_000)}${']'.repeat(100_000)}` }] })),
    ),
  wide: (id, response) => response.end(carrying(id, `{"a":[${'{},'.repeat(1_000_000)}0]}`)),
  redirects: (_id, response) => response.writeHead(307, { location: '/redirects' }).end(),
  reset: (id, response) =>
    response
      .writeHead(200, JSON_TYPE)
      .write(carrying(id, '{"a":1}').slice(0, -3), () => setTimeout(() => response.destroy(), 50)),
  'bad-utf8': (id, response) => response.end(Buffer.from(carrying(id, '{"title":"caf\xe9"}'), 'latin1')),
  proto: (id, response) =>
    response.end(carrying(id, '{"__proto__":{"polluted":true},"constructor":{"prototype":{"polluted":true}}}')),
  largest: (id, response) => response.end(carrying(id, `{"text":"${'ā'.repeat(2_090_000)}"}`)),
};

function misbehave({ path, json }: SeenRequest, response: ServerResponse) {
  const way = path.slice(1);
  const answer = (result: object) => ({ jsonrpc: '2.0', id: json.id, result });
  if (json.id === undefined) return new Response(null, { status: 202 });
  if (json.method === 'initialize') return answer({ protocolVersion: '2025-11-25', capabilities: {} });
  if (json.method === 'tools/list') {
    return answer({
      tools: [{ ...PLAIN_TOOL, inputSchema: SCHEMAS[way] ?? PLAIN_TOOL.inputSchema }],
      nextCursor: way === 'cursors' ? 'again' : undefined,
    });
  }
  return CALLS[way] ? void CALLS[way](json.id, response) : answer({ content: [], structuredContent: { fine: true } });
}

let store: TestServer;
beforeAll(async () => {
  store = await startServer(misbehave);
});
afterAll(() => store.close());

const ask = (route: string, way: string, more = {}) =>
  app.api('POST', `/inspect/${route}`, { endpoint: `${store.origin}/${way}`, ...more });
const call = async (way: string, more = {}) => (await ask('call', way, { tool: 'get_thing', ...more })).body;

test.each([
  ['drip', 'timeout', { timeout_ms: 1500 }],
  ['silent', 'timeout', { timeout_ms: 1500 }],
  ['endless-events', 'timeout', { timeout_ms: 1500 }],
  ['endless', 'reply_too_large', {}],
  ['bomb', 'reply_too_large', {}],
  ['deep', 'reply_too_large', {}],
  ['deep-text', 'reply_too_large', {}],
  ['wide', 'reply_too_large', {}],
  ['redirects', 'too_many_redirects', {}],
  ['reset', 'connection_failed', {}],
])('a store that is "%s" fails as %s, and another caller is served meanwhile', async (way, code, more) => {
  const [bad, good] = await Promise.all([call(way, more), call('sound')]);
  expect(bad).toMatchObject({ ok: false, failure: { layer: 'network', code } });
  expect(good.payload).toEqual({ fine: true });
});

test('a cursor that loops is named, and the tools are still listed once', async () => {
  const { body } = await ask('tools', 'cursors');
  expect(body.tools).toHaveLength(1);
  expect(body.advice.map(({ code }) => code)).toContain('tool_list_cut');
});

test('invalid UTF-8 is named, and the reply still read', async () => {
  const { payload, advice } = await call('bad-utf8');
  expect(payload.title).toBe('caf\ufffd');
  expect(advice.map(({ code }) => code)).toContain('not_utf8');
});

test('__proto__ stays a plain key, in a session and with a secret to mask', async () => {
  const session_id = (await app.api('POST', '/sessions')).body.id;
  const { payload } = await call('proto', { session_id, headers: { 'x-key': 'a-long-secret' } });
  expect(Object.keys(payload)).toEqual(['__proto__', 'constructor']);
  expect(JSON.stringify(await call('sound', { session_id }))).not.toContain('polluted');
});

test.each([
  ['ref-bomb', 'schema_costly'],
  ['pattern', 'pattern_costly'],
])('a costly schema (%s) is a finding, and its tool can be listed and called', async (way, rule) => {
  const [tool] = (await ask('tools', way)).body.tools;
  expect(tool.quality.findings.map((finding) => finding.rule)).toContain(rule);
  expect((await call(way, { arguments: { text: `${'a'.repeat(5000)}!` } })).payload).toEqual({ fine: true });
});

test('the largest replies are read whole, or turned away with a time to retry when too many come at once', async () => {
  expect((await call('largest')).payload.text).toHaveLength(2_090_000);
  const replies = await Promise.all(Array.from({ length: 12 }, () => ask('call', 'largest', { tool: 'get_thing' })));
  for (const { status, body, headers } of replies) {
    if (status === 200) expect(body.payload.text).toHaveLength(2_090_000);
    else expect([status, headers.get('retry-after')]).toEqual([503, '2']);
  }
  expect((await call('largest')).ok).toBe(true);
});
