import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';

const VERSION = '2026-08-25';

function toolNumbered(index: number): object {
  const field = (name: string): [string, object] => [
    name,
    { type: 'string', description: `The ${name} to match, e.g. rose.` },
  ];
  return {
    name: index === 0 ? 'search_catalog' : `get_shelf_${index}`,
    description: `Reads shelf ${index} and returns what is on it, with prices and stock.`,
    inputSchema: {
      type: 'object',
      properties: { catalog: { type: 'object', properties: Object.fromEntries(['query', 'colour'].map(field)) } },
    },
  };
}

export function productNumbered(index: number): object {
  const price = { amount: 1000 + index, currency: 'USD' };
  const words = { title: `Rose ${index}`, description: { plain: 'A long-stemmed rose, cut this morning. '.repeat(4) } };
  return {
    id: `p${index}`,
    ...words,
    price_range: { min: price, max: price },
    variants: [{ id: `v${index}`, ...words, price }],
  };
}

/** An MCP store of any size whose replies are made beforehand, so that it costs the machine next to nothing. */
export async function startSizedStore({
  tools = 1,
  products = 5,
  delayMs = 0,
}): Promise<{ url: string; close(): void }> {
  const results: Record<string, string> = {
    initialize: JSON.stringify({
      protocolVersion: '2025-11-25',
      capabilities: { tools: {} },
      serverInfo: { name: 'sized', version: '1' },
    }),
    'tools/list': JSON.stringify({ tools: Array.from({ length: tools }, (_, index) => toolNumbered(index)) }),
    'tools/call': JSON.stringify({
      content: [],
      structuredContent: { products: Array.from({ length: products }, (_, index) => productNumbered(index)) },
    }),
  };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (delayMs > 0) await pause(delayMs);
    response.setHeader('content-type', 'application/json');
    if (request.method === 'GET') {
      const services = {
        'dev.ucp.shopping': [{ version: VERSION, transport: 'mcp', endpoint: `http://${request.headers.host}/mcp` }],
      };
      return response.end(JSON.stringify({ ucp: { version: VERSION, services, payment_handlers: {} } }));
    }
    const { id, method } = JSON.parse(body);
    if (id === undefined) return response.writeHead(202).end();
    return response.end(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${results[method]}}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
