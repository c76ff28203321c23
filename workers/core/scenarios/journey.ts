import { refusalToCall } from '../client/permission.ts';
import { asObject, asString } from '../json.ts';
import { toJson } from '../json-text.ts';
import { endingAt } from '../shopper/ending.ts';
import type { Ending, Journey, PlannedCall, ShoppingTask, Stage, StoreInfo } from '../shopper/journey.ts';
import { journeyFor } from '../shopper/shopper.ts';
import type { ListedTool, Transport } from '../transports/connection.ts';
import { CHECKOUT } from '../ucp/capabilities.ts';
import { effectOf } from '../ucp/effects.ts';
import { OPERATIONS, operationFor } from '../ucp/operations.ts';
import { type Product, readProducts } from '../ucp/products.ts';
import { readResource } from '../ucp/resource.ts';
import type { JourneyRun } from './journey-steps.ts';
import { namesCart } from './journey-steps.ts';
import { allEnded, type ScenarioRunner } from './runner.ts';
import type { CallResult } from './scenario.ts';

const OPENERS = ['search_catalog', 'create_cart', 'create_checkout', 'create_booking_session'];

/** The shopper's journey as a scenario, over each transport side by side. */
export class JourneyScenario {
  readonly runs: JourneyRun[];
  readonly #runner: ScenarioRunner;
  readonly #sandbox: boolean;
  readonly #listed: ListedTool[];
  /** The store's own tools that look as if they read, and that may be called. */
  readonly #own: ListedTool[];
  /** A store's own search tool exists only over MCP, so each question is put to it once. */
  readonly #ownSearches = new Map<string, Promise<CallResult>>();

  constructor(
    runner: ScenarioRunner,
    task: ShoppingTask,
    listed: ListedTool[],
    { allow_tools, sandbox }: { allow_tools?: string[]; sandbox: boolean },
  ) {
    this.#sandbox = sandbox;
    this.#runner = runner;
    this.#listed = listed;
    const barred = new Set(listed.filter((tool) => refusalToCall(tool, { allow_tools })).map(({ name }) => name));
    this.#own = listed.filter(({ name }) => !operationFor(name) && !barred.has(name) && effectOf(name) === 'read');
    this.runs = runner.client.transports.map((transport) => ({ transport, task, moves: [] }));
  }

  async run(): Promise<void> {
    const [first, second] = this.runs;
    if (!first) return;
    let hasSearched = (): void => {};
    const searched = new Promise<void>((resolve) => {
      hasSearched = resolve;
    });
    const leading = this.#follow(first, (call) => call.stage !== 'search' && hasSearched()).finally(hasSearched);
    await allEnded([leading, searched.then(() => second && this.#followAfter(second, first, leading))]);
    for (const run of this.runs) await this.#goOn(run);
  }

  /** The second journey starts from the search that worked for the first, and orders only if the first did not try to. */
  #followAfter(run: JourneyRun, leader: JourneyRun, leading: Promise<void>): Promise<void> {
    const found = leader.moves.findLast(({ call, result }) => call.stage === 'search' && result.accepted);
    const query = asString(asObject(found?.call.arguments.catalog).query) ?? '';
    if (found?.call.tool === 'search_catalog') run.task = { ...run.task, queries: [query] };
    return this.#follow(run, async (call) => {
      if (operationFor(call.tool)?.effect !== 'order' || this.#sandbox) return false;
      await leading;
      return hasTriedToPay(leader);
    });
  }

  /** `stopsAt` is shown each call first, and may end the journey at "ready to pay" by giving true. */
  async #follow(run: JourneyRun, stopsAt: (call: PlannedCall) => unknown): Promise<void> {
    const storeInfo = this.#storeInfoFor(run.transport);
    if (!storeInfo.tools.some(({ name }) => OPENERS.includes(name))) {
      run.ending = { ending: 'browsed', stage: 'search', say: '' };
      return;
    }
    await this.#attempt(run, run.task, storeInfo, stopsAt);
    const itemId = anotherItem(run);
    if (itemId) await this.#attempt(run, { ...run.task, itemId }, storeInfo, stopsAt);
  }

  /** A checkout needs neither the catalog nor a cart, so a journey that is stuck at those goes on without them. */
  async #goOn(run: JourneyRun): Promise<void> {
    const storeInfo = this.#storeInfoFor(run.transport);
    const itemId = [run, ...this.runs].map(knownItem).find(Boolean);
    if (!itemId || !storeInfo.tools.some(({ name }) => name === 'create_checkout')) return;
    const stopsAt = ({ tool }: PlannedCall): boolean =>
      operationFor(tool)?.effect === 'order' && !this.#sandbox && this.runs.some(hasTriedToPay);
    const task = { ...run.task, itemId };
    if (isStuckAt(run, 'search', 'product')) await this.#attempt(run, task, storeInfo, stopsAt);
    const tools = storeInfo.tools.filter(({ name }) => operationFor(name)?.subject !== 'cart');
    const last = run.moves.at(-1);
    if (isStuckAt(run, 'cart') || (isStuckAt(run, 'checkout') && last && namesCart(last)))
      await this.#attempt(run, task, { ...storeInfo, tools }, stopsAt);
  }

  async #attempt(
    run: JourneyRun,
    task: ShoppingTask,
    storeInfo: StoreInfo,
    stopsAt: (call: PlannedCall) => unknown,
  ): Promise<void> {
    run.ending = await this.#walk(run, () => journeyFor(task, storeInfo), stopsAt);
    run.interrupted = this.#runner.pacer.stoppedFor(run.transport) !== null;
    const order = run.moves.at(-1)?.result.resource.order;
    if (order && storeInfo.tools.some(({ name }) => name === 'get_order'))
      await this.#runner.steps('journey', run.transport).call('read-order', 'get_order', { id: order.id });
  }

  async #walk(run: JourneyRun, start: () => Journey, stopsAt: (call: PlannedCall) => unknown): Promise<Ending> {
    let journey = start();
    for (let next = journey.next(); ; ) {
      if (next.done) return next.value;
      const call = next.value;
      if ((await stopsAt(call)) === true) {
        const kind = 'booking' in call.arguments ? 'booking' : 'checkout';
        return endingAt('checkout', readResource(run.moves.at(-1)?.result.payload), kind);
      }
      const accommodations = this.#accommodationsOver(run.transport);
      const result = await this.#make(run.transport, call);
      run.moves.push({ call, result });
      // The store wanted flat arguments after all, so it never read the query that it seemed to answer.
      if (call.stage === 'product' && this.#accommodationsOver(run.transport) > accommodations) journey = start();
      next = journey.next({ ok: result.failure === null, payload: result.payload });
    }
  }

  #accommodationsOver(transport: Transport): number {
    return this.#runner.log.accommodations.filter((call) => call.transport === transport).length;
  }

  #make(transport: Transport, { stage, tool, arguments: args }: PlannedCall): Promise<CallResult> {
    const steps = this.#runner.steps('journey', transport);
    if (operationFor(tool)) return steps.call(stage, tool, args);
    const key = toJson([tool, args]);
    const asked = this.#ownSearches.get(key) ?? steps.call(stage, tool, args, { transport: 'mcp' });
    this.#ownSearches.set(key, asked);
    return asked;
  }

  /** What the profile promises and what MCP lists. */
  #storeInfoFor(transport: Transport): StoreInfo {
    const { store } = this.#runner.client.connection;
    // A capability that negotiation excluded is tried even so: its flaw is reported once, for the profile.
    const declared = new Set(store.capabilities.map(({ name }) => name));
    if (declared.size === 0 && this.runs[0]?.task.itemId) declared.add(CHECKOUT);
    const listed = new Set(transport === 'mcp' ? this.#listed.map(({ name }) => name) : []);
    const standard = OPERATIONS.filter(
      ({ tool, capability, since }) => since <= store.version && (declared.has(capability) || listed.has(tool)),
    );
    return { ...store, tools: [...standard.map(({ tool }) => ({ name: tool, inputSchema: undefined })), ...this.#own] };
  }
}

/** A caller that was turned away has placed no order, so the other transport may still place the one. */
function hasTriedToPay({ moves }: JourneyRun): boolean {
  return moves.some(({ call, result }) => call.stage === 'order' && result.failure?.code !== 'unauthorized');
}

function isStuckAt({ ending, moves, interrupted }: JourneyRun, ...stages: Stage[]): boolean {
  const last = moves.at(-1);
  const isAnswered = last !== undefined && last.result.outcome !== 'unanswered' && !interrupted;
  return ending?.ending === 'stuck' && isAnswered && stages.includes(last.call.stage);
}

function itemIn({ arguments: args }: PlannedCall): string | undefined {
  return readResource(args.checkout ?? args.cart).lineItems?.[0]?.itemId ?? undefined;
}

function productsFound({ moves }: JourneyRun): Product[] {
  return readProducts(moves.findLast(({ call }) => call.tool === 'search_catalog')?.result.payload);
}

function variantOnSale(products: Product[]): string | undefined {
  return (
    products.flatMap(({ variants }) => variants).find(({ id, available }) => id && available !== false)?.id ?? undefined
  );
}

function knownItem(run: JourneyRun): string | undefined {
  return run.moves.map(({ call }) => itemIn(call)).findLast(Boolean) ?? variantOnSale(productsFound(run));
}

/** Another product's variant, when the store would open no basket for the first. One bad product should not end the audit. */
function anotherItem(run: JourneyRun): string | undefined {
  const last = run.moves.at(-1)?.call;
  if (!isStuckAt(run, 'cart', 'checkout') || !last?.tool.startsWith('create_')) return undefined;
  return variantOnSale(productsFound(run).filter(({ variants }) => !variants.some(({ id }) => id === itemIn(last))));
}
