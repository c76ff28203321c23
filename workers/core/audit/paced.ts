import { StoreCache } from '../cache.ts';
import { type Approach, approach, type Target } from '../inspect/connect.ts';
import type { Visitor } from '../inspect/visitor.ts';
import type { Door } from '../net/outbound.ts';
import { Interruption } from '../scenarios/interruption.ts';
import { Pacer, type RequestLimits } from '../scenarios/pacer.ts';
import type { Link } from '../transports/link.ts';
import type { Store } from '../ucp/store.ts';

interface Paced extends Approach {
  pacer: Pacer;
  linkTo(store: Store): Link;
}

/** Opens a client for a run of scenarios, whose every request is paced. Close the pacer when the run is over. */
export async function openPaced(
  target: Target,
  visitor: Visitor,
  limitsFor: (door: Door) => RequestLimits,
): Promise<Paced> {
  const interruption = new Interruption(visitor.signal);
  const opened = await approach(target, { ...visitor, signal: interruption.signal });
  const pacer = new Pacer(opened.door, interruption, limitsFor(opened.door));
  const { door } = pacer;
  // A run outlasts the shared cache's entries, and its MCP session should be nobody else's.
  const cache = new StoreCache(() => 0);
  return { ...opened, door, pacer, linkTo: (store) => ({ store, door, cache, scope: visitor.scope, advice: [] }) };
}
