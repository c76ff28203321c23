import { guardCall, refusalToCall } from '../inspect/permission.ts';
import { asObject, asString } from '../json.ts';
import { endingAt } from '../shopper/ending.ts';
import type { Errand, Market, PlannedCall } from '../shopper/journey.ts';
import { journeyFor } from '../shopper/shopper.ts';
import type { ListedTool, Transport } from '../transports/link.ts';
import { CHECKOUT } from '../ucp/capabilities.ts';
import { effectOf } from '../ucp/effects.ts';
import { OPERATIONS, operationFor, operationOn } from '../ucp/operations.ts';
import { readProducts } from '../ucp/products.ts';
import { readResource } from '../ucp/resource.ts';
import type { Ground } from './probes/lane.ts';
import type { Heard, Recorder } from './recorder.ts';
import type { Move, Walk } from './steps.ts';

const OPENERS = ['search_catalog', 'create_cart', 'create_checkout', 'create_booking_session'];

/** Walks the shopper's journey over each transport, side by side. */
export class Walker {
  readonly walks: Walk[];
  readonly #recorder: Recorder;
  readonly #listed: ListedTool[];
  /** The store's own tools that look as if they read, and that may be called. */
  readonly #own: ListedTool[];
  /** A store's own search tool exists only over MCP, so each question is put to it once. */
  readonly #ownSearches = new Map<string, Promise<Heard>>();

  constructor(
    recorder: Recorder,
    transports: Transport[],
    errand: Errand,
    listed: ListedTool[],
    allow_tools?: string[],
  ) {
    this.#recorder = recorder;
    this.#listed = listed;
    this.#own = listed.filter(
      (tool) =>
        !operationFor(tool.name) &&
        effectOf(tool.name, tool.description) === 'read' &&
        !refusalToCall(tool, { testStore: recorder.link.door.testStore, allow_tools }),
    );
    this.walks = transports.map((transport) => ({ transport, errand, moves: [] }));
  }

  async walk(): Promise<void> {
    const [first, second] = this.walks;
    if (!first) return;
    let hasSearched = (): void => {};
    const searched = new Promise<void>((resolve) => {
      hasSearched = resolve;
    });
    const leading = this.#follow(first, (call) => call.stage !== 'search' && hasSearched()).finally(hasSearched);
    const following = searched.then(() => second && this.#followAfter(second, first, leading));
    for (const outcome of await Promise.allSettled([leading, following]))
      if (outcome.status === 'rejected') throw outcome.reason;
  }

  /** The second journey starts from the search that worked for the first, and orders only if the first did not try to. */
  #followAfter(walk: Walk, leader: Walk, leading: Promise<void>): Promise<void> {
    const found = leader.moves.findLast(({ call, heard }) => call.stage === 'search' && heard.outcome === 'accepted');
    const query = asString(asObject(found?.call.arguments.catalog).query) ?? '';
    if (found?.call.tool === 'search_catalog') walk.errand = { ...walk.errand, queries: [query] };
    return this.#follow(walk, async (call) => {
      if (operationFor(call.tool)?.effect !== 'order' || this.#recorder.link.door.testStore) return false;
      await leading;
      return leader.moves.some((move) => move.call.stage === 'order');
    });
  }

  /** `stopsAt` is shown each call first, and may end the journey at "ready to pay" by giving true. */
  async #follow(walk: Walk, stopsAt: (call: PlannedCall) => unknown): Promise<void> {
    const market = this.#marketFor(walk.transport);
    if (!market.tools.some(({ name }) => OPENERS.includes(name))) {
      walk.ending = { ending: 'browsed', stage: 'search', say: '' };
      return;
    }
    const journey = journeyFor(walk.errand, market);
    let next = journey.next();
    while (!next.done) {
      const call = next.value;
      if ((await stopsAt(call)) === true) {
        walk.ending = endingAt(
          'checkout',
          readResource(walk.moves.at(-1)?.heard.payload),
          'booking' in call.arguments ? 'booking' : 'checkout',
        );
        return;
      }
      const heard = await this.#make(walk, call);
      walk.moves.push({ call, heard });
      next = journey.next({ ok: heard.failure === null, payload: heard.payload });
    }
    walk.ending = next.value;
    walk.interrupted = this.#recorder.stoppedFor(walk.transport) !== null;
    const order = walk.moves.at(-1)?.heard.resource.order;
    if (order && market.tools.some(({ name }) => name === 'get_order')) {
      await this.#recorder.call('journey', walk.transport, 'get_order', { id: order.id });
    }
  }

  async #make({ transport, errand }: Walk, { tool, arguments: args }: PlannedCall): Promise<Heard> {
    const recorder = this.#recorder;
    const operation = operationFor(tool);
    if (!operation) {
      const key = JSON.stringify([tool, args]);
      const asked = this.#ownSearches.get(key) ?? recorder.call('journey', 'mcp', tool, args);
      this.#ownSearches.set(key, asked);
      return asked;
    }
    guardCall({ name: tool }, { allow_purchase: errand.order });
    const heard = await recorder.call('journey', transport, tool, args);
    if (operation.effect !== 'order') return heard;
    const kind = operation.subject === 'booking' ? 'booking' : 'checkout';
    // An order is never sent twice. When its answer is lost, the checkout says whether it was placed.
    const isLost = heard.outcome === 'unanswered' || heard.outcome === 'crashed';
    const after = isLost
      ? await recorder.call('journey', transport, operationOn(kind, 'get')?.tool ?? '', { id: args.id })
      : heard;
    return after.resource.status === 'completed' ? after : heard;
  }

  /** What the profile promises and what MCP lists. */
  #marketFor(transport: Transport): Market {
    const { store } = this.#recorder.link;
    // A capability that negotiation excluded is tried even so: its flaw is reported once, for the profile.
    const declared = new Set(store.capabilities.length > 0 ? store.capabilities.map(({ name }) => name) : [CHECKOUT]);
    const listed = new Set(transport === 'mcp' ? this.#listed.map(({ name }) => name) : []);
    if (store.capabilities.length === 0 && !this.walks[0]?.errand.itemId) declared.clear();
    const standard = OPERATIONS.filter(
      ({ tool, capability, since }) => since <= store.version && (declared.has(capability) || listed.has(tool)),
    );
    return { ...store, tools: [...standard.map(({ tool }) => ({ name: tool, inputSchema: undefined })), ...this.#own] };
  }
}

/** What the probes may build on. */
export function groundOf({ transport, moves }: Walk): Ground {
  const accepted = moves.filter(({ heard }) => heard.outcome === 'accepted');
  const using = (tool: string): Move | undefined => accepted.findLast(({ call }) => call.tool === tool);
  const search = using('search_catalog');
  const products = readProducts(search?.heard.payload);
  const opening = accepted.findLast(
    ({ call, heard }) => call.stage === 'checkout' && call.tool.startsWith('create_') && heard.resource.id,
  );
  const kind = opening && 'booking' in opening.call.arguments ? 'booking' : 'checkout';
  const last = accepted.findLast(({ heard }) => heard.resource.id === opening?.heard.resource.id)?.heard.resource;
  const basket = (opening ?? using('create_cart'))?.call.arguments;
  const [line] = readResource(basket?.checkout ?? basket?.cart).lineItems ?? [];
  return {
    transport,
    search: products.length > 0 ? asObject(search?.call.arguments.catalog) : undefined,
    products,
    itemId: line?.itemId ?? undefined,
    hasCart: moves.some(
      ({ call, heard }) => call.tool === 'create_cart' && heard.outcome !== 'unanswered' && heard.outcome !== 'crashed',
    ),
    session: opening && last && { kind, opening: asObject(opening.call.arguments[kind]), last },
  };
}
