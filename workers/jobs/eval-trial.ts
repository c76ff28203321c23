import type { TrialResult } from '../contract/evals.ts';
import type { Run, RunInput } from '../contract/runs.ts';
import type { TimelineEvent, TimelinePage } from '../contract/timeline.ts';
import { newRun } from '../core/agent/new-run.ts';
import { hasEnded } from '../core/agent/progress.ts';
import { type OpenResource, OpenResources } from '../core/client/open-resources.ts';
import { type Ask, cleanUp } from '../core/evals/store-state.ts';
import { RequestError } from '../core/request-error.ts';
import { clip } from '../core/text.ts';
import type { Caller } from '../runtime/caller.ts';
import type { Remote } from '../runtime/objects.ts';
import { type SessionMethods, sessionObject } from '../runtime/sessions.ts';
import { visitorIdOf } from '../runtime/test-stores.ts';
import type { JobContext } from './definition.ts';

const WAIT_SECONDS = 30;

/** Stored before the run is started, so that a restart finds that run and starts no other. */
export interface TrialPlace {
  sessionId: string;
  runId: string;
  /** It has a copy of the test stores to itself. */
  hasOwnStock: boolean;
}

function unlessGone(error: unknown): undefined {
  if (error instanceof RequestError && error.data.status === 404) return undefined;
  throw error;
}

/** A trial as an ordinary agent run in a session of its own, which goes on by itself after a restart. */
export class SessionTrial {
  readonly #job: JobContext<OpenResource>;
  readonly #place: TrialPlace;
  readonly #input: RunInput;
  readonly #caller: Caller;
  readonly #session: Remote<SessionMethods>;

  constructor(job: JobContext<OpenResource>, place: TrialPlace, input: RunInput) {
    this.#job = job;
    this.#place = place;
    this.#input = input;
    this.#caller = place.hasOwnStock ? { ...job.caller, testStores: place.runId } : job.caller;
    this.#session = sessionObject({ env: job.env, caller: this.#caller }, place.sessionId);
  }

  /** Undefined if it has not been started, or its session has been deleted. */
  read(waitSeconds = 0): Promise<Run | undefined> {
    return this.#session.readRun(this.#place.runId, waitSeconds).catch(unlessGone);
  }

  async start(number: number): Promise<void> {
    const { env, id: comparison_id, caller, leftOpen } = this.#job;
    const { sessionId, runId } = this.#place;
    // A restart may have left the session half made.
    if (leftOpen) await this.#session.remove().catch(unlessGone);
    const facts = newRun({ id: runId, session_id: sessionId, comparison_id }, this.#input);
    const title = clip(`Trial ${number}: ${facts.task}`, 120);
    await env.SESSIONS.getByName(sessionId).create({ id: sessionId, workspaceId: caller.workspaceId, title });
    await this.#session.startRun({ facts, input: this.#input });
  }

  /** Waits a while for the run to end. It is canceled with the job, and a call that needs approval is declined. */
  async follow(): Promise<Run | undefined> {
    const { signal } = this.#job;
    const { runId } = this.#place;
    const canceling = new Promise((resolve) => signal.addEventListener('abort', resolve));
    if (!signal.aborted) await Promise.race([this.read(WAIT_SECONDS), canceling]);
    const run = await (signal.aborted ? this.#session.cancelRun(runId).catch(unlessGone) : this.read());
    if (run?.pending) await this.#session.answerApproval(runId, run.pending.id, false).catch(unlessGone);
    if (run && hasEnded(run)) await this.#session.afterRequests();
    return run;
  }

  /** Without their exchanges, which judging does not need and memory may not hold. */
  async events(): Promise<TimelineEvent[]> {
    const events: TimelineEvent[] = [];
    for (let after: number | null = 0; after !== null; ) {
      const page: TimelinePage = await this.#session.timeline(after);
      const own = page.events.filter(({ run_id }) => run_id === this.#place.runId);
      events.push(...own.map((event) => ({ ...event, exchanges: [] })));
      after = page.next;
    }
    return events;
  }

  readonly ask: Ask = (call) => {
    const { domain, headers, timeout_ms } = this.#input;
    return this.#session.callTool({ domain, headers, timeout_ms, ...call });
  };

  /** Gives what is left at the store. */
  async cleanUp(found: OpenResource[]): Promise<TrialResult['left_behind']> {
    const { env } = this.#job;
    const open = new OpenResources(found);
    await cleanUp(open, this.ask);
    if (!this.#place.hasOwnStock) return open.leftBehind;
    await env.TEST_STORES.get(visitorIdOf(env, this.#caller)).clear();
    return [];
  }
}
