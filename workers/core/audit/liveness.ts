import type { Failure } from '../../contract/common.ts';
import { isLost } from '../checks/obstacles.ts';
import { restFailure } from '../failures/rest.ts';
import type { Door } from '../net/outbound.ts';
import { endpointFor, type Link, type Transport } from '../transports/link.ts';
import { GATEWAY_CASES } from '../transports/refusals.ts';

const PING_TIMEOUT_MS = 5000;

/** Why nothing is at an address. Any answer to HEAD will do, except a gateway's that nothing is behind it. */
export async function ping(door: Door, url: string, timeoutMs?: number): Promise<Failure | undefined> {
  const answer = await door.send({ transport: 'rest', method: 'HEAD', url, manualRedirect: true, timeoutMs });
  if (!answer.ok) return isLost(answer.failure) ? door.mask(answer.failure) : undefined;
  const { status } = answer;
  return GATEWAY_CASES[status] && restFailure('server_error', { case: GATEWAY_CASES[status], status });
}

/**
 * Whether an endpoint that lost a call went away during the audit. One that is still up has failed that call, and one
 * that never answered while the profile still does was down from the start: both are the store's faults.
 */
export async function hasGone({ store, door }: Link, transport: Transport, profileUrl: string): Promise<boolean> {
  const hadAnswered = door.exchanges.some(
    ({ transport: over, request, response }) =>
      over === transport && request.method !== 'HEAD' && response && !GATEWAY_CASES[response.status],
  );
  const url = (hadAnswered && endpointFor(store, transport)) || profileUrl;
  return (await ping(door, url, PING_TIMEOUT_MS)) !== undefined;
}
