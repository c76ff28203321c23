import type { CallReply } from '../../contract/call.ts';
import { outcomeOf } from '../agent/tool-result.ts';
import { OpenResources } from '../client/open-resources.ts';
import type { JsonObject } from '../json.ts';
import { RequestError } from '../request-error.ts';
import type { Transport } from '../transports/connection.ts';
import { isErrorOutcome } from '../ucp/messages.ts';
import { operationFor, operationOn, type ResourceKind } from '../ucp/operations.ts';
import { readId } from '../ucp/payload.ts';
import { isTerminal, type Resource, readResource } from '../ucp/resource.ts';

/** A call to the store and what came of it. */
export interface Answered extends Pick<CallReply, 'ok' | 'failure' | 'transport' | 'result' | 'payload' | 'problems'> {
  tool: string;
  arguments: JsonObject;
}

/** Calls the store as the trial did, with no permission to order. */
export type Ask = (call: { tool: string; arguments: JsonObject; transport: Transport }) => Promise<CallReply>;

export interface Basket extends Resource {
  kind: ResourceKind;
  isOrder: boolean;
}

export interface StoreState {
  /** The carts, checkouts and bookings that are open or became orders. The one changed last comes last. */
  baskets: Basket[];
  /** A payment was sent, and the store has not said what became of it. */
  mayHaveOrdered: boolean;
}

/** Only the store's own replies go into this. */
export function stateAfter(calls: readonly Answered[]): StoreState {
  const baskets = new Map<string, Basket>();
  for (const call of calls) {
    const { subject, action } = operationFor(call.tool) ?? {};
    if (subject === 'catalog' || subject === 'location' || subject === 'ask' || subject === 'order') continue;
    const resource = readResource(call.payload);
    const reached = outcomeOf(call.tool, call);
    const kind = subject ?? resource.kind ?? (reached === 'cart_created' ? 'cart' : 'checkout');
    const key = `${kind} ${readId(call.arguments.id) ?? resource.id}`;
    const known = baskets.get(key);
    const isOrder = reached === 'purchased';
    const isGone =
      (action === 'cancel' && call.ok && !isErrorOutcome(call.payload)) ||
      (action === 'get' &&
        isErrorOutcome(call.payload) &&
        resource.messages.some(({ code }) => code === 'not_found')) ||
      (isTerminal(resource.status) && !isOrder);
    if (isGone && !known?.isOrder) baskets.delete(key);
    if (isGone || reached === 'none' || reached === 'search_only' || (action === 'get' && !known)) continue;
    if (action !== 'get') baskets.delete(key);
    // A reply to a payment may leave out what was bought.
    const contents = known && resource.lineItems === null ? { ...known, status: resource.status } : resource;
    baskets.set(key, { ...contents, order: resource.order, kind, isOrder: isOrder || Boolean(known?.isOrder) });
  }
  const isUnknown = ({ failure, tool }: Answered): boolean =>
    failure?.code === 'outcome_unknown' && !operationFor(tool);
  const mayHaveOrdered = calls.some(isUnknown) || openAfter(calls).all.some(({ state }) => state === 'paying');
  return { baskets: [...baskets.values()], mayHaveOrdered };
}

export function track(open: OpenResources, { transport, failure, payload, ...call }: Answered): void {
  if (transport !== 'mcp' && transport !== 'rest') return;
  open.sending(call);
  open.answered({ ...call, transport }, failure, payload);
}

export function openAfter(calls: readonly Answered[]): OpenResources {
  const open = new OpenResources();
  for (const call of calls) track(open, call);
  return open;
}

async function tryAsking(ask: Ask, call: Parameters<Ask>[0]): Promise<Answered[]> {
  try {
    return [{ ...(await ask(call)), tool: call.tool, arguments: call.arguments }];
  } catch (error) {
    // One of our own limits. The store's last reply stands, and what is open is reported as left behind.
    if (error instanceof RequestError && error.data.code !== 'stopping') return [];
    throw error;
  }
}

/** Reads again what a run left open: a reply may have been lost, or the store may not have kept what it confirmed. */
export async function readBack(calls: readonly Answered[], ask: Ask): Promise<Answered[]> {
  const reads: Answered[] = [];
  for (const { kind, id, transport } of openAfter(calls).all) {
    const tool = kind !== 'order' && operationOn(kind, 'get')?.tool;
    if (tool) reads.push(...(await tryAsking(ask, { tool, arguments: { id }, transport })));
  }
  return reads;
}

/** Cancels what is open. An order stays. */
export function cleanUp(open: OpenResources, ask: Ask): Promise<void> {
  return open.cleanUp(async (call) => {
    for (const answered of await tryAsking(ask, call)) track(open, answered);
  });
}
