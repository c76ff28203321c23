import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { productNumbered } from './sized-store.ts';

const VERSION = '2026-08-25';
const PAGE_SIZE = 50;

/** A REST catalog of any size. Its pages are made beforehand and kept off the heap, so that it costs next to nothing. */
export async function startPagedStore(products: number, delayMs: number): Promise<{ url: string; close(): void }> {
  const ucp = { version: VERSION, capabilities: { 'dev.ucp.shopping.catalog.search': [{ version: VERSION }] } };
  const pages = Array.from({ length: products / PAGE_SIZE }, (_, page) => {
    const has_next_page = (page + 1) * PAGE_SIZE < products;
    const listed = Array.from({ length: PAGE_SIZE }, (_, index) => productNumbered(page * PAGE_SIZE + index));
    const pagination = { has_next_page, total_count: products, ...(has_next_page && { cursor: `${page + 1}` }) };
    return Buffer.from(JSON.stringify({ ucp, products: listed, pagination }));
  });
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (delayMs > 0) await pause(delayMs);
    response.setHeader('content-type', 'application/json');
    if (request.method === 'POST') return response.end(pages[JSON.parse(body).pagination?.cursor ?? 0]);
    const service = { version: VERSION, transport: 'rest', endpoint: `http://${request.headers.host}` };
    return response.end(
      JSON.stringify({ ucp: { ...ucp, services: { 'dev.ucp.shopping': [service] }, payment_handlers: {} } }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
