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
import { discover } from '../inspect/discover.ts';
import type { RequestContext } from '../inspect/request-context.ts';
import { listTools } from '../inspect/tools.ts';
import { RequestError } from '../request-error.ts';
import { requestOnRecord } from '../session/request.ts';
import { isoTime } from '../time.ts';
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
    const at = isoTime(this.#requests.context.env.now());
    for (const event of events) this.#record({ at, exchanges: [], run_id: RUN_ID, ...event });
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

  #record(draft: object): void {
    const event = { seq: this.events.length + 1, ...(draft as EventDraft) };
    this.events.push(event);
    this.#onEvent(event);
  }

  #recorded(given: RequestContext): StoreRequests {
    const causes = new Map<string, FallbackCause>();
    const context: RequestContext = {
      ...given,
      // A call that is on its way is left to finish, or we would not know what it had opened.
      signal: undefined,
      fallbacks: { causeOf: (_, tool) => causes.get(tool), remember: (_, tool, why) => void causes.set(tool, why) },
    };
    const record = async <Reply>(facts: object, asking: () => Promise<Reply>): Promise<Reply> => {
      const startedAt = context.env.now();
      const reply = await asking();
      this.#record({ ...facts, at: isoTime(startedAt), duration_ms: context.env.now() - startedAt, ...reply });
      return reply;
    };
    const { merchant, target } = requestOnRecord(this.#input);
    return {
      context,
      isAllowed: () => false,
      discover: (input) => record({ type: 'discover', merchant, target }, () => discover(input, context)),
      listTools: (input) => record({ type: 'tools', merchant, target }, () => listTools(input, context)),
      callTool: (input) => {
        const { tool, transport: requested_transport } = input;
        const facts = { type: 'call', tool, requested_transport, recovers: [], recovered_by: null };
        const owner = progress.hasEnded(this.state.run) ? {} : { run_id: RUN_ID };
        return record({ ...facts, ...owner, ...requestOnRecord(input) }, () => callTool(input, context));
      },
    };
  }
}
