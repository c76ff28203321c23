import { refusalToCall } from '../client/permission.ts';
import { asObject, asString } from '../json.ts';
import { toJson } from '../json-text.ts';
import { endingAt } from '../shopper/ending.ts';
import type { PlannedCall, ShoppingTask, StoreInfo } from '../shopper/journey.ts';
import { journeyFor } from '../shopper/shopper.ts';
import type { ListedTool, Transport } from '../transports/link.ts';
import { CHECKOUT } from '../ucp/capabilities.ts';
import { effectOf } from '../ucp/effects.ts';
import { OPERATIONS, operationFor } from '../ucp/operations.ts';
import { readResource } from '../ucp/resource.ts';
import type { JourneyRun } from './journey-steps.ts';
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
  }

  /** The second journey starts from the search that worked for the first, and orders only if the first did not try to. */
  #followAfter(run: JourneyRun, leader: JourneyRun, leading: Promise<void>): Promise<void> {
    const found = leader.moves.findLast(({ call, result }) => call.stage === 'search' && result.accepted);
    const query = asString(asObject(found?.call.arguments.catalog).query) ?? '';
    if (found?.call.tool === 'search_catalog') run.task = { ...run.task, queries: [query] };
    return this.#follow(run, async (call) => {
      if (operationFor(call.tool)?.effect !== 'order' || this.#sandbox) return false;
      await leading;
      return leader.moves.some((move) => move.call.stage === 'order');
    });
  }

  /** `stopsAt` is shown each call first, and may end the journey at "ready to pay" by giving true. */
  async #follow(run: JourneyRun, stopsAt: (call: PlannedCall) => unknown): Promise<void> {
    const storeInfo = this.#storeInfoFor(run.transport);
    if (!storeInfo.tools.some(({ name }) => OPENERS.includes(name))) {
      run.ending = { ending: 'browsed', stage: 'search', say: '' };
      return;
    }
    const journey = journeyFor(run.task, storeInfo);
    let next = journey.next();
    while (!next.done) {
      const call = next.value;
      if ((await stopsAt(call)) === true) {
        const kind = 'booking' in call.arguments ? 'booking' : 'checkout';
        run.ending = endingAt('checkout', readResource(run.moves.at(-1)?.result.payload), kind);
        return;
      }
      const result = await this.#make(run.transport, call);
      run.moves.push({ call, result });
      next = journey.next({ ok: result.failure === null, payload: result.payload });
    }
    run.ending = next.value;
    run.interrupted = this.#runner.pacer.stoppedFor(run.transport) !== null;
    const order = run.moves.at(-1)?.result.resource.order;
    if (order && storeInfo.tools.some(({ name }) => name === 'get_order'))
      await this.#runner.steps('journey', run.transport).call('read-order', 'get_order', { id: order.id });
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
    const { store } = this.#runner.client.link;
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
