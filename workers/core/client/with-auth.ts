import type { AuthOverride, HttpClient } from '../http/outbound.ts';
import type { StoreConnection } from '../transports/connection.ts';
import { operationFor } from '../ucp/operations.ts';

/** The link for one call. A store must authenticate order reads, so they are signed if it asks for that. */
export function withAuth(connection: StoreConnection, tool: string, override?: AuthOverride): StoreConnection {
  const auth = override ?? (operationFor(tool)?.subject === 'order' ? { sign: 'if-refused' as const } : undefined);
  if (!auth) return connection;
  const send: HttpClient['send'] = (request) => connection.httpClient.send({ ...request, auth });
  const httpClient = new Proxy(connection.httpClient, {
    get(target, name: keyof HttpClient): unknown {
      const member = name === 'send' ? send : target[name];
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
  return { ...connection, httpClient };
}
