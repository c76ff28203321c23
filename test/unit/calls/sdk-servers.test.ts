import { InMemoryEventStore } from '@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { EmptyResultSchema } from '@modelcontextprotocol/sdk/types.js';
import { createMcpHandler, McpServer as ModernServer } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { callTool } from '../../../workers/core/inspect/call.ts';
import { listTools } from '../../../workers/core/inspect/tools.ts';
import { testContext } from '../../support/environment.ts';
import { type Handler, startServer } from '../../support/server.ts';

const echo = ({ word }: { word: string }) => ({ content: [{ type: 'text' as const, text: JSON.stringify({ word }) }] });

async function clientOf(handler: Handler) {
  const server = await startServer(handler);
  onTestFinished(server.close);
  const requestContext = testContext();
  const endpoint = `${server.origin}/mcp`;
  return {
    /** The methods that the server has seen since this was last asked. */
    seen: () => server.requests.splice(0).map(({ json, method }) => json?.method ?? method),
    endSessions: () => requestContext.env.cache.sessions.endAll(),
    tools: () => listTools({ endpoint }, requestContext),
    call: (tool: string, word: unknown) =>
      callTool({ endpoint, tool, arguments: { word }, allow_tools: [tool] }, requestContext),
  };
}

async function expectFailuresToldApart(client: Awaited<ReturnType<typeof clientOf>>) {
  expect((await client.call('nothing', 'a')).failure?.code).toBe('tool_not_found');
  expect(await client.call('echo', 5)).toMatchObject({
    failure: { code: 'invalid_arguments' },
    problems: [{ message: expect.stringContaining('$.word') }],
  });
}

test('a stateful server that answers in event streams', async () => {
  const sessions = new Map<string, StreamableHTTPServerTransport>();
  const client = await clientOf(async ({ headers, json }, response) => {
    const id = headers['mcp-session-id'] as string | undefined;
    let transport = sessions.get(id ?? '');
    if (id && !transport) return new Response('No such session', { status: 404 });
    if (!transport) {
      const fresh: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
        sessionIdGenerator: () => crypto.randomUUID(),
        onsessioninitialized: (given) => void sessions.set(given, fresh),
        onsessionclosed: (given) => void sessions.delete(given),
      });
      const server = new McpServer({ name: 'stateful', version: '1' });
      server.registerTool('echo', { inputSchema: { word: z.string() } }, echo);
      await server.connect(fresh);
      transport = fresh;
    }
    await transport.handleRequest(response.req, response, json);
  });

  expect((await client.tools()).tools).toMatchObject([{ name: 'echo' }]);
  expect(client.seen()).toEqual(['initialize', 'notifications/initialized', 'tools/list']);
  const reply = await client.call('echo', 'rose');
  expect(reply.payload).toEqual({ word: 'rose' });
  expect(reply.exchanges[0]?.response?.headers['content-type']).toContain('text/event-stream');
  expect(client.seen()).toEqual(['tools/call']);

  sessions.clear();
  expect((await client.call('echo', 'lily')).payload).toEqual({ word: 'lily' });
  expect(client.seen()).toEqual(['tools/call', 'initialize', 'notifications/initialized', 'tools/call']);
  await expectFailuresToldApart(client);

  expect(sessions.size).toBe(1);
  await client.endSessions();
  expect(sessions.size).toBe(0);
});

async function clientOfSession(server: McpServer) {
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: () => crypto.randomUUID(),
    eventStore: new InMemoryEventStore(),
    retryInterval: 20,
  });
  await server.connect(transport);
  return clientOf(({ json }, response) => transport.handleRequest(response.req, response, json));
}

test("a server's own requests in a stream are answered, so that it can go on", async () => {
  const server = new McpServer({ name: 'asking', version: '1' });
  server.registerTool('echo', { inputSchema: { word: z.string() } }, async (_, { sendRequest }) => {
    await sendRequest({ method: 'ping' }, EmptyResultSchema);
    const refusal = await sendRequest({ method: 'roots/list' }, EmptyResultSchema).catch(({ code }) => code);
    return echo({ word: String(refusal) });
  });
  expect((await (await clientOfSession(server)).call('echo', 'rose')).payload).toEqual({ word: '-32601' });
});

test('a stream that the server ends early is resumed, and the call is made once', async () => {
  const server = new McpServer({ name: 'polled', version: '1' });
  let calls = 0;
  server.registerTool('echo', { inputSchema: { word: z.string() } }, async (input, { closeSSEStream }) => {
    calls++;
    closeSSEStream();
    await vi.waitUntil(() => client.seen().includes('GET'), 30_000);
    return echo(input);
  });
  const client = await clientOfSession(server);
  const reply = await client.call('echo', 'rose');
  expect([reply.payload, calls, reply.exchanges.at(-1)?.request.method]).toEqual([{ word: 'rose' }, 1, 'GET']);
});

test('a server that speaks only 2026-07-28', async () => {
  const handler = createMcpHandler(
    () => {
      const server = new ModernServer({ name: 'modern', version: '1' });
      const inputSchema = z.object({ word: z.string().meta({ 'x-mcp-header': 'Word' }) });
      server.registerTool('echo', { inputSchema }, echo);
      return server;
    },
    { legacy: 'reject' },
  );
  const client = await clientOf(({ origin, url, method, headers, body }) =>
    handler.fetch(new Request(origin + url, { method, headers: headers as Record<string, string>, body })),
  );

  const listed = await client.tools();
  expect(listed.tools).toMatchObject([{ name: 'echo' }]);
  expect(listed.advice.map(({ code }) => code)).not.toContain('no_initialize');
  expect(client.seen()).toEqual(['initialize', 'tools/list']);
  expect((await client.call('echo', 'rosé 🌹')).payload).toEqual({ word: 'rosé 🌹' });
  expect(client.seen()).toEqual(['tools/call']);
  await expectFailuresToldApart(client);
});
