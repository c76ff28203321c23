import type { ClientCredentials } from '../../contract/connections.ts';
import { type ClientToken, clientCredential, requestToken } from '../../core/auth/oauth/client-credentials.ts';
import { type Grant, refreshGrant } from '../../core/auth/oauth/tokens.ts';
import { signRequest } from '../../core/auth/signatures/sign.ts';
import { authFailure } from '../../core/failures/auth.ts';
import type { Address } from '../../core/http/address.ts';
import type { Credential } from '../../core/http/credentials.ts';
import type { HttpClient } from '../../core/http/outbound.ts';
import { limits } from '../../core/limits.ts';
import { type ConnectionRow, claimConnection, findConnection, releaseConnection } from '../../db/connections.ts';
import { openDatabase } from '../../db/database.ts';
import type { Bindings } from '../bindings.ts';
import { platformKey } from '../platform-key.ts';
import { openSecret, sealSecret } from './vault.ts';

/** Long enough for the one request that a claim covers. */
export const CLAIM_MS = limits.timeoutMs + 5000;
const POLL_MS = 200;

/** What is sealed for a connection by client credentials. */
export interface ClientGrant {
  client: ClientCredentials;
  token: ClientToken;
}

type Renewed = Grant | ClientGrant | 'refused' | 'unavailable';

export async function credentialOf(env: Bindings, row: ConnectionRow): Promise<Credential> {
  const pinned = { id: row.id, origins: row.details.origins };
  if (row.kind === 'signature') {
    const key = await platformKey(env, row.workspaceId);
    return { ...pinned, sign: (request) => signRequest(request, key, Date.now()) };
  }
  if (row.kind === 'header') return { ...pinned, headers: openSecret(env, row) };
  const grant = grantIn(env, row);
  if (!grant) {
    const failure = row.kind === 'client_credentials' ? authFailure('expired', { case: 'client' }) : undefined;
    return { ...pinned, token: { expiresAt: null, spent: true, failure } };
  }
  if ('client' in grant) return { ...pinned, ...clientCredential(grant.client, grant.token) };
  const token = { expiresAt: grant.expiresAt, spent: false };
  return { ...pinned, headers: { authorization: `Bearer ${grant.accessToken}` }, token };
}

function grantIn(env: Bindings, row: ConnectionRow): Grant | ClientGrant | undefined {
  return row.status === 'connected' ? openSecret(env, row) : undefined;
}

async function renewed(grant: Grant | ClientGrant, address: Address, httpClient: HttpClient): Promise<Renewed> {
  if (!('client' in grant)) return refreshGrant(httpClient, grant, Date.now());
  const issued = await requestToken(httpClient, grant.client, address, Date.now());
  if (issued.ok) return { ...grant, token: issued.token };
  return issued.isFinal ? 'refused' : 'unavailable';
}

/** Refreshes the row's token if it is still the one that `stale` holds. One caller does it; the others wait for that. */
export async function refreshIfStale(
  env: Bindings,
  row: ConnectionRow,
  stale: Credential,
  address: Address,
  httpClient: HttpClient,
): Promise<void> {
  const grant = grantIn(env, row);
  if (!grant || stale.headers?.authorization !== (await credentialOf(env, row)).headers?.authorization) return;
  const db = openDatabase(env.DB);
  if (!(await claimConnection(db, row, Date.now(), CLAIM_MS))) {
    while (((await findConnection(db, row))?.busyUntil ?? 0) > Date.now()) await scheduler.wait(POLL_MS);
    return;
  }
  let changes = {};
  try {
    const outcome = await renewed(grant, address, httpClient);
    if (outcome === 'refused') changes = { status: 'expired' };
    else if (outcome !== 'unavailable') changes = { sealed: sealSecret(env, row, outcome) };
  } finally {
    await releaseConnection(db, row, changes);
  }
}
