import { profileFailure } from '../failures/profile.ts';
import { type CallMetadata, metadataFor } from './arguments.ts';
import {
  type Attempt,
  type Call,
  type CallError,
  endpointFor,
  refused,
  type StoreConnection,
  type Transport,
  unanswered,
} from './connection.ts';
import { callOverMcp } from './mcp.ts';
import { callOverRest } from './rest.ts';

export function noEndpoint(transport: Transport): CallError {
  return refused(profileFailure('no_endpoint', { detail: `The store declares none for ${transport.toUpperCase()}.` }));
}

/** Sends a call once, on one transport. It neither guards purchases nor falls back: see `callTool` for both. */
export async function attempt(
  connection: StoreConnection,
  transport: Transport,
  call: Call,
  metadata: CallMetadata = metadataFor(call, connection.store),
): Promise<Attempt> {
  const url = endpointFor(connection.store, transport, call.tool);
  if (url === undefined) return unanswered(transport, call, noEndpoint(transport));
  return (transport === 'mcp' ? callOverMcp : callOverRest)(connection, url, call, metadata);
}
