import { ProtocolError, protocolError } from '../kit/errors.ts';
import { htmlResponse } from '../kit/http.ts';
import { NetworkFault } from '../network-fault.ts';
import type { Fault } from './fault.ts';
import { answering, offering, toolCalledBy } from './hooks.ts';

/** Lists its tools as usual, and refuses every call of one. */
function refusingCalls(error: () => ProtocolError): Pick<Fault, 'call'> {
  return { call: (call, next) => (call.transport === 'mcp' ? Promise.reject(error()) : next()) };
}

function unknownTool(): ProtocolError {
  return new ProtocolError('unknown_operation', 'Method not found', { status: 200, rpcCode: -32601 });
}

function busy(status: number, code: string, content: string): Pick<Fault, 'call'> {
  const wire = { status, rpcCode: -32000, headers: { 'retry-after': '1' } };
  return { call: () => Promise.reject(new ProtocolError(code, content, wire)) };
}

const badGateway = answering(['mcp'], () => htmlResponse(502, 'Bad Gateway', 'The upstream server is down.'));

export const mcpFaults: Fault[] = [
  {
    id: 'tool-not-found',
    title: 'Listed tools cannot be called',
    expect: 'tool_not_found',
    ...offering('mcp'),
    ...refusingCalls(unknownTool),
  },
  {
    id: 'rest-fallback',
    title: 'MCP lacks search_catalog, but REST has it',
    expect: 'tool_not_found',
    call: (call, next) =>
      call.transport === 'mcp' && call.tool === 'search_catalog' ? Promise.reject(unknownTool()) : next(),
  },
  {
    id: 'unauthorized',
    title: 'MCP wants a token',
    expect: 'unauthorized',
    ...answering(['mcp'], () =>
      Response.json({ error: 'invalid_token' }, { status: 401, headers: { 'www-authenticate': 'Bearer' } }),
    ),
  },
  {
    id: 'missing-header',
    title: 'Calls need a Buyer-IP header',
    expect: 'unauthorized',
    call(call, next) {
      if (call.headers.has('buyer-ip')) return next();
      const wire = { status: 422, rpcCode: -32000 };
      return Promise.reject(new ProtocolError('missing_header', 'Missing required header: Buyer-IP.', wire));
    },
  },
  {
    id: 'internal-error',
    title: 'Every MCP call crashes',
    expect: 'internal_error',
    ...refusingCalls(() => protocolError('internal_error', 'Internal error')),
  },
  {
    id: 'invalid-arguments',
    title: 'Calls need an argument that no schema lists',
    expect: 'invalid_arguments',
    ...refusingCalls(() => protocolError('invalid_request', 'Invalid arguments. store_id: Required')),
  },
  {
    id: 'http-error',
    title: 'MCP answers with an error page',
    expect: 'http_error',
    ...offering('mcp'),
    ...answering(['mcp'], () => htmlResponse(500, 'Internal Server Error', 'Something went wrong.')),
  },
  {
    id: 'invalid-jsonrpc',
    title: 'MCP answers outside JSON-RPC',
    expect: 'invalid_jsonrpc',
    ...offering('mcp'),
    ...answering(['mcp'], () => Response.json({ success: true, data: [] })),
  },
  {
    id: 'tool-error',
    title: 'Tools report an error in prose',
    expect: 'tool_error',
    ...offering('mcp'),
    call: async () => ({}),
    toolResult(result): void {
      delete result.structuredContent;
      Object.assign(result, { isError: true, content: [{ type: 'text', text: 'The warehouse system is offline.' }] });
    },
  },
  {
    id: 'rate-limited',
    title: 'Every call gets 429',
    expect: 'http_error',
    ...offering('mcp'),
    ...busy(429, 'rate_limited', 'Too many requests.'),
  },
  { id: 'bad-gateway', title: 'A proxy answers 502', expect: 'http_error', ...offering('mcp'), ...badGateway },
  {
    id: 'unavailable',
    title: 'Every call gets 503',
    expect: 'http_error',
    ...offering('mcp'),
    ...busy(503, 'unavailable', 'Down for maintenance.'),
  },
  { id: 'mcp-down', title: 'MCP is down, but REST works', expect: 'http_error', ...badGateway },
  {
    id: 'profile-unreachable',
    title: "The store cannot fetch the agent's profile",
    expect: 'profile_unreachable',
    call: (call, next) => {
      const readProfile = (): Promise<never> => Promise.reject(new Error('the connection timed out'));
      return next({ ...call, visit: { ...call.visit, readProfile } });
    },
  },
  {
    id: 'outcome-unknown',
    title: 'The connection drops before the order is placed',
    expect: 'outcome_unknown',
    async http(request, next): Promise<Response> {
      if (await completes(request)) throw new NetworkFault('ECONNRESET');
      return next();
    },
  },
  {
    id: 'lost-reply',
    title: 'The order is placed, but its reply is lost',
    expect: 'transport_error',
    async http(request, next): Promise<Response> {
      if (!(await completes(request))) return next();
      await (await next()).text();
      throw new NetworkFault('ECONNRESET');
    },
  },
];

async function completes(request: Request): Promise<boolean> {
  return request.url.endsWith('/complete') || (await toolCalledBy(request)) === 'complete_checkout';
}
