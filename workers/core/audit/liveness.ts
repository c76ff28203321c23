import type { Failure } from '../../contract/common.ts';
import { restFailure } from '../failures/rest.ts';
import type { HttpClient } from '../http/outbound.ts';
import { isLost } from '../scenarios/obstacles.ts';
import { endpointFor, type StoreConnection, type Transport } from '../transports/connection.ts';
import { GATEWAY_CASES } from '../transports/store-errors.ts';

const PING_TIMEOUT_MS = 5000;

/** Why nothing is at an address. Any answer to HEAD will do, except a gateway's that nothing is behind it. */
export async function ping(httpClient: HttpClient, url: string, timeoutMs?: number): Promise<Failure | undefined> {
  const answer = await httpClient.send({ transport: 'rest', method: 'HEAD', url, manualRedirect: true, timeoutMs });
  if (!answer.ok) return isLost(answer.failure) ? httpClient.mask(answer.failure) : undefined;
  const { status } = answer;
  return GATEWAY_CASES[status] && restFailure('server_error', { case: GATEWAY_CASES[status], status });
}

/**
 * The transports that lost a call, and whose endpoints went away during the audit. One that is still up has failed that
 * call, and one that never answered while the profile still does was down from the start: both are the store's faults.
 */
export async function goneTransports(
  { store, httpClient }: StoreConnection,
  made: readonly { transport: Transport; failure: Failure | null }[],
  profileUrl: string,
): Promise<Transport[]> {
  const silent = new Set(made.flatMap(({ transport, failure }) => (failure && isLost(failure) ? transport : [])));
  const answering = new Set(
    httpClient.exchanges.flatMap(({ transport, response }) =>
      response && !GATEWAY_CASES[response.status] ? transport : [],
    ),
  );
  const pings = [...silent].sort().map(async (transport) => {
    const url = (answering.has(transport) && endpointFor(store, transport)) || profileUrl;
    return (await ping(httpClient, url, PING_TIMEOUT_MS)) ? [transport] : [];
  });
  return (await Promise.all(pings)).flat();
}
