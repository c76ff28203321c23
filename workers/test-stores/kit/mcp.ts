import {
  type CallToolResult,
  createMcpHandler,
  isLegacyRequest,
  ProtocolError as RpcError,
  Server,
  type Tool,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { dispatch } from './dispatch.ts';
import { ProtocolError, type Wire } from './errors.ts';
import { readJson, UNREADABLE_BODY } from './http.ts';
import type { Call, Json, StoreVisit } from './merchant.ts';
import { listTools } from './tool-list.ts';

const text = z.string().optional().catch(undefined);
const metaArgument = z
  .object({ 'ucp-agent': z.object({ profile: text }).optional().catch(undefined), 'idempotency-key': text })
  .catch({});

/** Serves MCP without sessions: the revisions that begin with `initialize`, and 2026-07-28. */
export async function serveMcp(request: Request, visit: StoreVisit): Promise<Response> {
  if (request.method !== 'POST') return new Response(null, { status: 405, headers: { allow: 'POST' } });
  const parsedBody = await readJson(request);
  if (parsedBody === undefined) {
    return Response.json(
      { jsonrpc: '2.0', id: null, error: { code: -32700, message: UNREADABLE_BODY } },
      { status: 400 },
    );
  }
  const refusals: Wire[] = [];
  const response = await answer(acceptingBoth(request), parsedBody, () => serverFor(request, visit, refusals));
  // UCP wants its own errors under their HTTP status, where the SDK answers 200. Invalid params is MCP's error.
  const [refusal] = refusals;
  const status = refusal && refusal.rpcCode !== -32602 ? refusal.status : response.status;
  return new Response(response.body, {
    status,
    headers: { ...Object.fromEntries(response.headers), ...refusal?.headers },
  });
}

/** The SDK refuses a client that accepts only JSON, as Shopify's does, although JSON is all that we send. */
function acceptingBoth({ url, method, headers }: Request): Request {
  const accept = 'application/json, text/event-stream';
  return new Request(url, { method, headers: { ...Object.fromEntries(headers), accept } });
}

async function answer(request: Request, parsedBody: unknown, create: () => Server): Promise<Response> {
  if (!(await isLegacyRequest(request, parsedBody))) {
    return createMcpHandler(create, { legacy: 'reject' }).fetch(request, { parsedBody });
  }
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await create().connect(transport);
  return transport.handleRequest(request, { parsedBody });
}

function serverFor(request: Request, visit: StoreVisit, refusals: Wire[]): Server {
  const server = new Server({ name: visit.merchant.title, version: '1.0.0' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', async () => {
    const tools = listTools(await visit.merchant.operations());
    return { tools: (visit.store.hooks.tools?.(tools) ?? tools) as Tool[] };
  });
  server.setRequestHandler('tools/call', async ({ params }) => {
    try {
      return await callTool(callOf(params.name, params.arguments ?? {}, request, visit));
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      refusals.push(error.wire);
      throw new RpcError(error.wire.rpcCode, error.message, error.body);
    }
  });
  return server;
}

function callOf(tool: string, args: Json, { headers }: Request, visit: StoreVisit): Call {
  const meta = metaArgument.parse(args.meta);
  const profileUrl = meta['ucp-agent']?.profile;
  return { tool, transport: 'mcp', args, profileUrl, idempotencyKey: meta['idempotency-key'], headers, visit };
}

async function callTool(call: Call): Promise<CallToolResult> {
  const payload = await dispatch(call);
  const result: CallToolResult = {
    structuredContent: payload,
    content: [{ type: 'text', text: JSON.stringify(payload) }],
  };
  call.visit.store.hooks.toolResult?.(result, call);
  return result;
}
