import { DurableObject } from 'cloudflare:workers';
import { fromJson } from '../workers/core/json-text.ts';
import { notFound, type Settled } from '../workers/core/request-error.ts';
import type { Posted } from '../workers/core/webhooks/receive.ts';
import type { Grant } from '../workers/db/access.ts';
import { AgentRuns } from '../workers/jobs/agent-runs.ts';
import type { Bindings, NewSession } from '../workers/runtime/bindings.ts';
import type { Caller } from '../workers/runtime/caller.ts';
import { type Invocation, serve } from '../workers/runtime/objects.ts';
import type { SessionMethods } from '../workers/runtime/sessions.ts';
import { recordInterruptedCalls } from '../workers/sessions/call-recorder.ts';
import { resetFallbacks } from '../workers/sessions/fallbacks.ts';
import { expireHold, forgetHold, recordMessage } from '../workers/sessions/holds.ts';
import * as lifecycle from '../workers/sessions/lifecycle.ts';
import { checkAccess, openSocket } from '../workers/sessions/live.ts';
import { endIdleMcpSessions } from '../workers/sessions/mcp-sessions.ts';
import { hasTables } from '../workers/sessions/migrate.ts';
import { maskedView, previewShare, share, unshare } from '../workers/sessions/sharing.ts';
import { SessionState } from '../workers/sessions/state.ts';
import { callInSession, discoverInSession, listToolsInSession } from '../workers/sessions/store-requests.ts';
import { readPage } from '../workers/sessions/timeline.ts';
import { recordWebhook } from '../workers/sessions/webhooks.ts';

type ShareReader = { shareToken: string };
type Opened = { state: SessionState; runs: AgentRuns };

function methodsFor({ state, runs }: Opened, caller: Caller): SessionMethods {
  return {
    describe: () => lifecycle.describeSession(state),
    overview: () => lifecycle.describeForShare(state),
    timeline: (after, limit) => readPage(state.db, after, limit),
    discover: (input) => discoverInSession(state, { caller }, input),
    listTools: (input) => listToolsInSession(state, { caller }, input),
    callTool: (input) => callInSession(state, { caller }, input),
    checkRoom: () => state.assertRoom(),
    afterRequests: () => state.afterRequests(),
    append(draft) {
      state.assertRoom();
      return draft.type === 'embedded_message' ? recordMessage(state, draft) : state.record(() => draft).seq;
    },
    startRun: (start) => runs.start(caller, start),
    readRun: (id, waitSeconds) => runs.read(id, waitSeconds),
    followUpRun: (id, input) => runs.followUp(id, input),
    answerApproval: (id, approvalId, approve) => runs.answerApproval(id, approvalId, approve),
    cancelRun: (id) => runs.cancel(id),
    forgetHold: (id) => forgetHold(state, id),
    resetFallbacks: (filter) => resetFallbacks(state, filter),
    previewShare: () => previewShare(state),
    share: (show) => share(state, show),
    unshare: () => unshare(state),
    remove: () => lifecycle.end(state),
  };
}

/** One session. It checks who is asking, and hands the work to plain modules. */
export class Session extends DurableObject<Bindings> {
  #opened: Opened | undefined;

  constructor(ctx: DurableObjectState, env: Bindings) {
    super(ctx, env);
    if (hasTables(ctx.storage)) recordInterruptedCalls(this.#open());
  }

  create(fresh: NewSession): Promise<void> {
    return lifecycle.begin(this.#open(fresh));
  }

  invoke(call: Invocation<Caller | ShareReader>): Promise<Settled<unknown>> {
    return serve(call, (asker) => {
      const opened = this.#openTo(asker);
      if (!opened) throw notFound('workspaceId' in asker ? 'session' : 'share');
      return 'workspaceId' in asker ? methodsFor(opened, asker) : maskedView(opened.state);
    });
  }

  receiveWebhook(inbox: string, posted: Posted): Promise<number> | number {
    return this.#opened ? recordWebhook(this.#opened.state, inbox, posted) : 410;
  }

  /** A WebSocket cannot cross RPC, so the live route comes this way, with the grant that it has verified. */
  override fetch(request: Request): Response {
    const grant: Grant = fromJson(request.headers.get('authorization') ?? '');
    const opened = this.#openTo(grant);
    if (!opened) return new Response(null, { status: 404 });
    return openSocket(opened.state, grant, Number(new URL(request.url).searchParams.get('after')));
  }

  override webSocketMessage(): void {}

  override webSocketClose(socket: WebSocket): void {
    socket.close();
  }

  override async alarm(): Promise<void> {
    if (!this.#opened) return;
    const { state, runs } = this.#opened;
    await state.deadlines.runDue({
      access: () => checkAccess(state),
      hold: (id) => expireHold(state, id),
      listing: () => lifecycle.updateListing(state),
      mcp_sessions: () => endIdleMcpSessions(state),
      retention: () => lifecycle.applyRetention(state),
      run: (id) => runs.resume(id),
      run_listing: (id) => runs.updateListing(id),
    });
  }

  #open(fresh?: NewSession): SessionState {
    const now = Date.now();
    const state = new SessionState(this.ctx, this.env, fresh && { ...fresh, createdAt: now, lastUsedAt: now });
    this.#opened = { state, runs: new AgentRuns(state) };
    return state;
  }

  #openTo(asker: { workspaceId: string } | ShareReader): Opened | undefined {
    if (!this.#opened || this.#opened.state.deleted) return undefined;
    const { workspaceId, shareToken } = this.#opened.state.row;
    const hasAccess = 'workspaceId' in asker ? asker.workspaceId === workspaceId : asker.shareToken === shareToken;
    return hasAccess ? this.#opened : undefined;
  }
}
