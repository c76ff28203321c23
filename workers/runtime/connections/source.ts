import { ExpiringCache } from '../../core/cache.ts';
import type { Address } from '../../core/http/address.ts';
import type { Credential, CredentialSource } from '../../core/http/credentials.ts';
import { type ConnectionRow, connectionsTo } from '../../db/connections.ts';
import { openDatabase } from '../../db/database.ts';
import type { Bindings } from '../bindings.ts';

/** Still sealed. That a store has none is remembered too, which keeps D1 off every warm call. */
const remembered = new ExpiringCache<ConnectionRow[]>({ capacity: 1000 });

/** A workspace's connections, as the HTTP client asks for them. The code that opens one loads only for a store that has one. */
export function storedCredentials(env: Bindings, workspaceId: string): CredentialSource {
  const keyOf = ({ host }: Address): string => `${workspaceId} ${host}`;

  async function read(d1: D1Database | D1DatabaseSession, address: Address): Promise<ConnectionRow[]> {
    return remembered.set(keyOf(address), await connectionsTo(openDatabase(d1), workspaceId, address.host));
  }

  async function open(rows: ConnectionRow[]): Promise<Credential[]> {
    if (rows.length === 0) return [];
    const { credentialOf } = await import('./open.ts');
    return Promise.all(rows.map((row) => credentialOf(env, row)));
  }

  return {
    find: async (address) => open(remembered.get(keyOf(address)) ?? (await read(env.DB.withSession(), address))),
    async renew(address, stale, httpClient): Promise<Credential[]> {
      const rows = await read(env.DB, address);
      const due = rows.flatMap((row) => {
        const token = stale.find(({ id, token }) => id === row.id && token?.spent === false);
        return token ? { row, token } : [];
      });
      if (due.length === 0) return open(rows);
      const { refreshIfStale } = await import('./open.ts');
      for (const { row, token } of due) await refreshIfStale(env, row, token, address, httpClient);
      return open(await read(env.DB, address));
    },
  };
}

export function forgetConnections(workspaceId: string): void {
  remembered.forget((_, key) => key.startsWith(`${workspaceId} `));
}
