import type { Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';
import type { ToolsInput } from '../../contract/tools.ts';
import { type Address, parseAddress } from '../http/address.ts';
import { openHttpClient } from '../http/client.ts';
import type { HttpClient } from '../http/outbound.ts';
import { toJson } from '../json-text.ts';
import { invalidField } from '../request-error.ts';
import type { StoreConnection } from '../transports/connection.ts';
import type { RequestContext } from './request-context.ts';
import { resolveStore, storeAtEndpoint } from './resolve.ts';

export type Target = Pick<ToolsInput, 'domain' | 'endpoint' | 'headers' | 'timeout_ms'> & { transport?: string };

/** An HTTP client opened for a target. Nothing has been sent yet. */
export interface OpenedClient {
  target: Target;
  address: Address;
  httpClient: HttpClient;
  requestContext: RequestContext;
}

export function addressOf({ domain, endpoint }: Target): Address {
  if (domain !== undefined && endpoint !== undefined)
    throw invalidField('endpoint', 'Give either domain or endpoint, not both.');
  if (endpoint !== undefined) return parseAddress(endpoint, 'endpoint');
  if (domain === undefined) throw invalidField('domain', "Give a store's domain, or an endpoint.");
  return parseAddress(domain, 'domain');
}

export async function openClient(target: Target, requestContext: RequestContext): Promise<OpenedClient> {
  const address = addressOf(target);
  const options = { headers: target.headers, timeoutMs: target.timeout_ms, signal: requestContext.signal };
  return { target, address, requestContext, httpClient: await openHttpClient(requestContext.env, address, options) };
}

/** Learns where the store's endpoints are: from its profile, from the cache unless `fresh`, or from the caller. */
export async function connect(
  { target, address, httpClient, requestContext }: OpenedClient,
  { fresh = false } = {},
): Promise<{ ok: true; connection: StoreConnection } | { ok: false; failure: Failure }> {
  const transport = target.transport === 'rest' ? 'rest' : 'mcp';
  const resolution =
    target.endpoint === undefined
      ? await resolveStore(address, httpClient, requestContext, { fresh })
      : {
          ok: true as const,
          store: await storeAtEndpoint(address.url, transport, httpClient, requestContext),
          advice: [],
        };
  if (!resolution.ok) return resolution;
  const [{ env }, { headers }] = [requestContext, target];
  const scope = toJson([requestContext.scope, httpClient.credentialKey]);
  return {
    ok: true,
    connection: {
      store: resolution.store,
      httpClient,
      cache: env.cache,
      scope,
      advice: [...resolution.advice],
      afterwards: {
        scope: requestContext.scope,
        openClient: () => openHttpClient(env, address, { headers }),
      },
    },
  };
}

export function adviceOf(connection: StoreConnection): Note[] {
  return [...connection.advice, ...connection.httpClient.advice];
}
