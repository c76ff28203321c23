import type { ServerResponse } from 'node:http';
import type { CallInput } from '../../workers/contract/call.ts';
import { callTool } from '../../workers/core/inspect/call.ts';
import { listTools } from '../../workers/core/inspect/tools.ts';
import { testContext } from './environment.ts';
import { specCapability } from './profiles.ts';
import { type Handler, type SeenRequest, startServer } from './server.ts';

/** What a store does with each kind of request. A test may change it between calls. */
export interface Script {
  version?: string;
  transports?: ('mcp' | 'rest')[];
  /** In place of `/rest` on this server. */
  restPath?: string;
  /** In place of `/mcp` on this server. */
  mcpUrl?: string;
  /** Beyond checkout, cart and catalog, by the last part of the name. */
  capabilities?: string[];
  tools?: unknown[];
  initialize?: Handler;
  list?: Handler;
  /** Every other JSON-RPC request. */
  call?: Handler;
  rest?: Handler;
}

const CAPABILITIES = ['checkout', 'cart', 'catalog.search', 'catalog.lookup'];

export const CHECKOUT = { id: 'chk_1', status: 'incomplete', line_items: [], continue_url: 'https://example.com/pay' };

export function rpcResult({ json }: SeenRequest, result: unknown, init?: ResponseInit) {
  return Response.json({ jsonrpc: '2.0', id: json.id, result }, init);
}

export function rpcError({ json }: SeenRequest, code: number, message: string, status = 200, data?: unknown) {
  return Response.json({ jsonrpc: '2.0', id: json.id, error: { code, message, data } }, { status });
}

export function errorText(request: SeenRequest, text: string) {
  return rpcResult(request, { isError: true, content: [{ type: 'text', text }] });
}

export function dropConnection(_request: SeenRequest, response: ServerResponse) {
  response.destroy();
}

function profileOf({ version = '2026-08-25', transports = ['mcp', 'rest'], ...script }: Script, origin: string) {
  const urls = { mcp: script.mcpUrl ?? `${origin}/mcp`, rest: origin + (script.restPath ?? '/rest') };
  const services = transports.map((transport) => ({ version, transport, endpoint: urls[transport] }));
  const capabilities = [...CAPABILITIES, ...(script.capabilities ?? [])].map((name) => [
    `dev.ucp.shopping.${name}`,
    specCapability(version),
  ]);
  return {
    ucp: { version, services: { 'dev.ucp.shopping': services }, capabilities: Object.fromEntries(capabilities) },
  };
}

function handlerFor(script: Script, { path, json }: SeenRequest): Handler {
  if (path === '/.well-known/ucp') return ({ origin }) => profileOf(script, origin);
  if (path !== '/mcp') return script.rest ?? (() => CHECKOUT);
  if (json.id === undefined) return () => new Response(null, { status: 202 });
  if (json.method === 'initialize') {
    return script.initialize ?? ((request) => rpcResult(request, { protocolVersion: '2025-06-18', capabilities: {} }));
  }
  if (json.method === 'tools/list')
    return script.list ?? ((request) => rpcResult(request, { tools: script.tools ?? [] }));
  return script.call ?? ((request) => rpcResult(request, { structuredContent: CHECKOUT }));
}

/** One loopback store for a whole test file. `play` gives it a new script, and a visitor who knows nothing yet. */
export async function startScriptedStore() {
  let script: Script = {};
  const server = await startServer((request, response) => handlerFor(script, request)(request, response));

  function play(next: Script = {}) {
    script = next;
    server.requests.length = 0;
    const requestContext = testContext();
    const domain = server.origin;
    return {
      requestContext,
      script,
      tools: (more = {}) => listTools({ domain, ...more }, requestContext),
      call: (tool: string, args: CallInput['arguments'] = {}, more: Partial<CallInput> = {}) =>
        callTool({ ...(!more.endpoint && { domain }), tool, arguments: args, ...more }, requestContext),
    };
  }

  return {
    ...server,
    play,
    rpc: (method = 'tools/call') => server.requests.filter(({ json }) => json?.method === method),
    rest: () => server.requests.filter(({ path }) => path !== '/mcp' && path !== '/.well-known/ucp'),
  };
}
