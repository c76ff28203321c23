import type { CallReply } from '../../contract/call.ts';
import type { Run, RunInput } from '../../contract/runs.ts';
import type { EventDraft, TimelineEvent } from '../../contract/timeline.ts';
import type { Entry } from '../agent/conversation.ts';
import { drive } from '../agent/loop.ts';
import { newRun } from '../agent/new-run.ts';
import { openShop, prepareAgent, type StoreRequests } from '../agent/open-shop.ts';
import * as progress from '../agent/progress.ts';
import type { ModelAccess } from '../agent/providers/addresses.ts';
import type { FallbackCause } from '../client/deliver.ts';
import { callTool } from '../inspect/call.ts';
import { type CallFacts, callDraft, discoverOnRecord, listToolsOnRecord, startCall } from '../inspect/on-record.ts';
import type { RequestContext } from '../inspect/request-context.ts';
import { RequestError } from '../request-error.ts';
import { heldAfter } from '../session/held.ts';
import { holdAfter } from '../session/holds.ts';
import type { Ask } from './store-state.ts';

const RUN_ID = 'trial';

/** An agent run with no server. It keeps in memory the timeline that a session would have. */
export class LocalRun implements progress.Journal {
  state: progress.RunState;
  readonly events: TimelineEvent[] = [];
  readonly #entries: Entry[] = [];
  readonly #input: RunInput;
  readonly #requests: StoreRequests;
  readonly #onEvent: (event: TimelineEvent) => void;

  constructor(input: RunInput, context: RequestContext, onEvent: (event: TimelineEvent) => void) {
    const { max_turns: maxTurns = 1, max_tokens: maxTokens } = input;
    const facts = newRun({ id: RUN_ID, session_id: RUN_ID, comparison_id: null }, input);
    const permission = { allowPurchase: input.allow_purchase, allowTools: input.allow_tools };
    this.state = progress.initialState(facts, { maxTurns, maxTokens, ...permission });
    this.#input = input;
    this.#onEvent = onEvent;
    this.#requests = this.#recorded(context);
  }

  entries(): Entry[] {
    return [...this.#entries];
  }

  commit(...[state, { entries = [], events = [] } = {}]: Parameters<progress.Journal['commit']>): void {
    this.state = state;
    this.#entries.push(...entries);
    for (const event of events) this.#record(progress.runDraft(event, RUN_ID, this.#requests.context.env.now()));
  }

  async flush(): Promise<void> {}

  readonly ask: Ask = (call) => {
    const { domain, headers, timeout_ms } = this.#input;
    return this.#requests.callTool({ domain, headers, timeout_ms, ...call });
  };

  /** Works until the run ends, and declines each call that would need a person's approval. */
  async toEnd(access: () => ModelAccess, signal: AbortSignal): Promise<Run> {
    progress.addMessage(this, this.#input.task, this.#input.buyer_context);
    try {
      await this.#work(access, signal);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      progress.changeStatus(this, this.state, progress.stoppedBy(error));
    }
    progress.cancel(this);
    return this.state.run;
  }

  async #work(access: () => ModelAccess, signal: AbortSignal): Promise<void> {
    const { env } = this.#requests.context;
    const shop = await openShop(this.#input, this.#requests);
    if ('failure' in shop) return progress.changeStatus(this, this.state, progress.connectionFailure(shop.failure));
    const agent = await prepareAgent(this, this.#input, shop, { env, access });
    while (!signal.aborted && !progress.hasEnded(this.state.run)) {
      await drive({ journal: this, shop, agent, signal, now: env.now, shouldPause: () => false, onText: () => {} });
      if (this.state.run.pending) progress.decide(this, this.state.run.pending.id, false);
    }
  }

  #record(draft: EventDraft): void {
    const event = { seq: this.events.length + 1, ...draft };
    this.events.push(event);
    this.#onEvent(event);
  }

  /** Adds the event, with the hold and the recovery that it brings. */
  #recordCall(facts: CallFacts, answer: CallReply): CallReply {
    const call = { merchant: facts.merchant ?? '', tool: facts.tool, arguments: facts.arguments, reply: answer };
    const held = heldAfter(this.events).map(({ hold }) => hold);
    const reply = { ...answer, hold: holdAfter(call, held, this.#requests.context.env.now()) };
    const recovered = this.events
      .filter((event) => event.type === 'call')
      .filter(({ ok, tool, recovered_by }) => reply.ok && !ok && tool === call.tool && recovered_by === null);
    for (const event of recovered) event.recovered_by = this.events.length + 1;
    const recovers = recovered.map(({ seq }) => seq);
    this.#record(callDraft(facts, reply, recovers));
    return reply;
  }

  #recorded(given: RequestContext): StoreRequests {
    const causes = new Map<string, FallbackCause>();
    const context: RequestContext = {
      ...given,
      // A call that is on its way is left to finish, or we would not know what it had opened.
      signal: undefined,
      fallbacks: { causeOf: (_, tool) => causes.get(tool), remember: (_, tool, why) => void causes.set(tool, why) },
    };
    const record = (draft: EventDraft): void => this.#record(draft);
    return {
      context,
      isAllowed: () => false,
      discover: (input) => discoverOnRecord(input, context, RUN_ID, record),
      listTools: (input) => listToolsOnRecord(input, context, RUN_ID, record),
      callTool: async (input) => {
        const facts = await startCall(input, context, progress.hasEnded(this.state.run) ? undefined : RUN_ID);
        const reply = await callTool(input, context);
        return this.#recordCall(facts(), reply);
      },
    };
  }
}
