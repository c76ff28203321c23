import { toJson } from '../json-text.ts';
import { agentHeader, type StoreConnection } from './connection.ts';

/** Nobody waits for what the answer says, and a server may well answer 405. */
const END_TIMEOUT_MS = 2000;

/** How to address a server from now on. Plain data, so that it can be cached. */
export interface Session {
  /** Null for a server that has no handshake and no revision that we know. */
  revision: string | null;
  id?: string;
  /** Where the handshake was answered, after redirects. */
  url?: string;
}

export function sessionHeaders(session: Session | undefined): Record<string, string> {
  return {
    ...(session?.revision && { 'mcp-protocol-version': session.revision }),
    ...(session?.id && { 'mcp-session-id': session.id }),
  };
}

export function sessionCacheKey({ scope }: StoreConnection, endpoint: string): string {
  return toJson(['mcp-session', scope, endpoint]);
}

/** Notes that a session with an id is in use, and how to end it once it no longer is. */
export function keepOpen(connection: StoreConnection, endpoint: string, session: Session | undefined): void {
  if (session?.id === undefined) return;
  const { cache, afterwards } = connection;
  const cacheKey = sessionCacheKey(connection, endpoint);
  const headers = { ...agentHeader(connection.store.profileUrl), ...sessionHeaders(session) };
  cache.sessions.keep(cacheKey + session.id, {
    scope: afterwards.scope,
    async end() {
      if (cache.get(cacheKey) === session) cache.delete(cacheKey);
      const httpClient = await afterwards.openClient();
      httpClient?.trust(endpoint);
      const request = { transport: 'mcp', method: 'DELETE', url: session.url ?? endpoint, headers } as const;
      await httpClient?.send({ ...request, manualRedirect: true, timeoutMs: END_TIMEOUT_MS });
    },
  });
}

export function noteEnded(connection: StoreConnection, endpoint: string, session: Session | undefined): void {
  connection.cache.sessions.drop(sessionCacheKey(connection, endpoint) + session?.id);
}
