import type { Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';
import type { ToolsInput } from '../../contract/tools.ts';
import { toJson } from '../json-text.ts';
import { type Address, parseAddress } from '../net/address.ts';
import { openDoor } from '../net/door.ts';
import type { Door } from '../net/outbound.ts';
import { invalidField } from '../refusal.ts';
import type { Link } from '../transports/link.ts';
import { resolveStore, storeAtEndpoint } from './resolve.ts';
import type { Visitor } from './visitor.ts';

export type Target = Pick<ToolsInput, 'domain' | 'endpoint' | 'headers' | 'timeout_ms'> & { transport?: string };

/** A door opened for a target. Nothing has been sent yet. */
export interface Approach {
  target: Target;
  address: Address;
  door: Door;
  visitor: Visitor;
}

export function addressOf({ domain, endpoint }: Target): Address {
  if (domain !== undefined && endpoint !== undefined)
    throw invalidField('endpoint', 'Give either domain or endpoint, not both.');
  if (endpoint !== undefined) return parseAddress(endpoint, 'endpoint');
  if (domain === undefined) throw invalidField('domain', "Give a store's domain, or an endpoint.");
  return parseAddress(domain, 'domain');
}

export async function approach(target: Target, visitor: Visitor): Promise<Approach> {
  const address = addressOf(target);
  const options = { headers: target.headers, timeoutMs: target.timeout_ms, signal: visitor.signal };
  return { target, address, visitor, door: await openDoor(visitor.env, address, options) };
}

/** Learns where the store's endpoints are: from its manifest, from the cache unless `fresh`, or from the caller. */
export async function connect(
  { target, address, door, visitor }: Approach,
  { fresh = false } = {},
): Promise<{ ok: true; link: Link } | { ok: false; failure: Failure }> {
  const transport = target.transport === 'rest' ? 'rest' : 'mcp';
  const resolution =
    target.endpoint === undefined
      ? await resolveStore(address, door, visitor, { fresh })
      : { ok: true as const, store: await storeAtEndpoint(address.url, transport, door, visitor), advice: [] };
  if (!resolution.ok) return resolution;
  const scope = toJson([visitor.scope, door.credentialKey]);
  return {
    ok: true,
    link: { store: resolution.store, door, cache: visitor.env.cache, scope, advice: [...resolution.advice] },
  };
}

export function adviceOf(link: Link): Note[] {
  return [...link.advice, ...link.door.advice];
}
