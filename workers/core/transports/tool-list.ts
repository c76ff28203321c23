import type { Exchange } from '../../contract/common.ts';
import { asObject, tryParse } from '../json.ts';
import { noEndpoint } from './attempt.ts';
import { endpointFor, type StoreConnection, type Transport } from './connection.ts';
import { McpClient } from './mcp-client.ts';
import { type Listing, listMcpTools } from './mcp-tools.ts';
import { restTools } from './rest-tools.ts';

/** Asks an MCP server for its tools afresh. Over REST they are the operations of the active capabilities. */
export async function fetchTools(connection: StoreConnection, transport: Transport): Promise<Listing> {
  const url = endpointFor(connection.store, transport);
  if (url === undefined) return { tools: [], error: noEndpoint(transport) };
  if (transport === 'rest') return { tools: restTools(connection.store), error: null };
  return McpClient.use(connection, url, async (client, error) => {
    const listing = error ? { tools: [], error } : await listMcpTools(client);
    if (listing.error) client.forget();
    return listing;
  });
}

export function isToolList({ request }: Exchange): boolean {
  return asObject(tryParse(request.body)).method === 'tools/list';
}
