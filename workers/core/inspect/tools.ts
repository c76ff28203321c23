import type { Tool, ToolsInput, ToolsReply } from '../../contract/tools.ts';
import { classifyTool } from '../client/permission.ts';
import { endpointAdvice } from '../failures/problems.ts';
import { blocksBrowsers } from '../http/cors.ts';
import { gradeTools } from '../rules/tools/quality.ts';
import {
  advise,
  endpointFor,
  type ListedTool,
  type StoreConnection,
  type Transport,
} from '../transports/connection.ts';
import { fetchTools } from '../transports/tool-list.ts';
import { isShopifyEndpoint } from '../ucp/shopify.ts';
import { adviceOf, connect, openClient } from './connect.ts';
import type { RequestContext } from './request-context.ts';

/** Lists a store's tools and grades them. It always asks afresh, and leaves what it learns for `callTool`. */
export async function listTools(input: ToolsInput, requestContext: RequestContext): Promise<ToolsReply> {
  const openedClient = await openClient(input, requestContext);
  const { httpClient } = openedClient;
  const connection = await connect(openedClient, { fresh: true });
  const nothing = { endpoint: null, transport: null, quality: null, tools: [], advice: httpClient.advice };
  const reply = connection.ok ? await listOver(connection.connection, input) : { ...connection, ...nothing };
  return { ...httpClient.mask(reply), result_id: null, exchanges: httpClient.exchanges };
}

function transportFor({ store }: StoreConnection, { transport = 'auto' }: ToolsInput): Transport {
  if (transport !== 'auto') return transport;
  return endpointFor(store, 'mcp') === undefined ? 'rest' : 'mcp';
}

async function listOver(
  connection: StoreConnection,
  input: ToolsInput,
): Promise<Omit<ToolsReply, 'result_id' | 'exchanges'>> {
  const transport = transportFor(connection, input);
  const { tools, error } = await fetchTools(connection, transport);
  const answered = connection.httpClient.exchanges.findLast((exchange) => exchange.transport === 'mcp')?.response;
  if (!error && answered && blocksBrowsers(answered.headers))
    advise(connection, endpointAdvice('endpoint_cors_missing'));
  const endpoint = endpointFor(connection.store, transport) ?? null;
  if (!error && endpoint && isShopifyEndpoint(new URL(endpoint)))
    advise(connection, endpointAdvice('tools_by_platform'));
  return {
    ok: !error,
    ...(error && { failure: error.failure }),
    endpoint,
    transport,
    ...(error && tools.length === 0 ? { quality: null, tools: [] } : graded(tools)),
    advice: adviceOf(connection),
  };
}

function graded(listed: ListedTool[]): Pick<ToolsReply, 'quality' | 'tools'> {
  const plain = listed.map(({ name, description, inputSchema }) => ({
    name,
    description,
    input_schema: inputSchema ?? null,
  }));
  const { quality, each } = gradeTools(plain);
  const tools = plain.map((tool, index) => ({
    ...tool,
    ...classifyTool(listed[index] as ListedTool),
    quality: each[index] as Tool['quality'],
  }));
  return { quality, tools };
}
