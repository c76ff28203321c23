import type { Exchange } from '../../contract/common.ts';
import { asObject, tryParse } from '../json.ts';
import { noEndpoint } from './attempt.ts';
import { endpointFor, type Link, type Transport } from './link.ts';
import { McpClient } from './mcp-client.ts';
import { type Listing, listMcpTools } from './mcp-tools.ts';
import { restTools } from './rest-tools.ts';

/** Asks an MCP server for its tools afresh. Over REST they are the operations of the active capabilities. */
export async function fetchTools(link: Link, transport: Transport): Promise<Listing> {
  const url = endpointFor(link.store, transport);
  if (url === undefined) return { tools: [], error: noEndpoint(transport) };
  if (transport === 'rest') return { tools: restTools(link.store), error: null };
  return McpClient.use(link, url, async (client, error) => {
    const listing = error ? { tools: [], error } : await listMcpTools(client);
    if (listing.error) client.forget();
    return listing;
  });
}

export function isToolList({ request }: Exchange): boolean {
  return asObject(tryParse(request.body)).method === 'tools/list';
}
