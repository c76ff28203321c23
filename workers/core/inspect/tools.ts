import type { Tool, ToolsInput, ToolsReply } from '../../contract/tools.ts';
import { classifyTool } from '../client/permission.ts';
import { endpointAdvice } from '../failures/problems.ts';
import { blocksBrowsers } from '../net/cors.ts';
import { gradeTools } from '../rules/tools/quality.ts';
import { advise, endpointFor, type Link, type ListedTool, type Transport } from '../transports/link.ts';
import { fetchTools } from '../transports/tool-list.ts';
import { adviceOf, approach, connect } from './connect.ts';
import type { Visitor } from './visitor.ts';

/** Lists a store's tools and grades them. It always asks afresh, and leaves what it learns for `callTool`. */
export async function listTools(input: ToolsInput, visitor: Visitor): Promise<ToolsReply> {
  const approached = await approach(input, visitor);
  const { door } = approached;
  const connection = await connect(approached, { fresh: true });
  const nothing = { endpoint: null, transport: null, quality: null, tools: [], advice: door.advice };
  const reply = connection.ok ? await listOver(connection.link, input) : { ...connection, ...nothing };
  return { ...door.mask(reply), result_id: null, exchanges: door.exchanges };
}

function transportFor({ store }: Link, { transport = 'auto' }: ToolsInput): Transport {
  if (transport !== 'auto') return transport;
  return endpointFor(store, 'mcp') === undefined ? 'rest' : 'mcp';
}

async function listOver(link: Link, input: ToolsInput): Promise<Omit<ToolsReply, 'result_id' | 'exchanges'>> {
  const transport = transportFor(link, input);
  const { tools, error } = await fetchTools(link, transport);
  const answered = link.door.exchanges.findLast((exchange) => exchange.transport === 'mcp')?.response;
  if (!error && answered && blocksBrowsers(answered.headers)) advise(link, endpointAdvice('endpoint_cors_missing'));
  return {
    ok: !error,
    ...(error && { failure: error.failure }),
    endpoint: endpointFor(link.store, transport) ?? null,
    transport,
    ...(error && tools.length === 0 ? { quality: null, tools: [] } : graded(tools)),
    advice: adviceOf(link),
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
