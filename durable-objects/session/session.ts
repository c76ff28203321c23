import { DurableObject } from 'cloudflare:workers';
import type { CallInput, CallReply } from '../../workers/contract/call.ts';
import type { DiscoverInput, DiscoverReply } from '../../workers/contract/discover.ts';
import type { Run } from '../../workers/contract/runs.ts';
import type { FallbackFilter, SessionDetail, SharedSession, SharePreview } from '../../workers/contract/sessions.ts';
import type { EventDraft, TimelinePage } from '../../workers/contract/timeline.ts';
import type { ToolsInput, ToolsReply } from '../../workers/contract/tools.ts';
import { fromJson } from '../../workers/core/json-text.ts';
import { hideCardData } from '../../workers/core/net/card-data.ts';
import { notFound, type Settled, settle } from '../../workers/core/refusal.ts';
import { fromCloneable } from '../../workers/core/rpc.ts';
import type { Grant } from '../../workers/db/access.ts';
import type { Bindings } from '../../workers/runtime/bindings.ts';
import type { Caller } from '../../workers/runtime/caller.ts';
import { randomSecret } from '../../workers/runtime/ids.ts';
import type { RunCommand, RunStart } from '../../workers/runtime/runs.ts';
import type { SessionReader } from '../../workers/runtime/sessions.ts';
import { resetFallbacks } from './fallbacks.ts';
import { expireHold, forgetHold } from './ledger.ts';
import { applyRetention, begin, describeForShare, describeSession, end, shareUrl, updateListing } from './lifecycle.ts';
import { checkAccess, openSocket } from './live.ts';
import { hasTables } from './migrations.ts';
import { commandRun, startRun, updateRunListing } from './runs.ts';
import type { SessionRow } from './schema.ts';
import { chooseShown, maskShared, previewShare } from './sharing.ts';
import { SessionState } from './state.ts';
import { readPage } from './timeline.ts';
import { callInSession, discoverInSession, listToolsInSession } from './visits.ts';

type Owner = Pick<Caller, 'workspaceId'>;
type Answer<T> = Promise<Settled<T>>;

/** One session. Every method checks who is asking, and hands the work to a plain module. */
export class Session extends DurableObject<Bindings> {
  #state: SessionState | undefined;

  constructor(ctx: DurableObjectState, env: Bindings) {
    super(ctx, env);
    if (hasTables(ctx.storage)) this.#state = new SessionState(ctx, env);
  }

  create(fresh: Pick<SessionRow, 'id' | 'workspaceId' | 'title'>): Answer<void> {
    const now = Date.now();
    const state = new SessionState(this.ctx, this.env, { ...fresh, createdAt: now, lastUsedAt: now });
    this.#state = state;
    return settle(() => begin(state));
  }

  describe(owner: Owner): Answer<SessionDetail> {
    return this.#as(owner, describeSession);
  }

  overview(reader: SessionReader): Answer<SharedSession> {
    return this.#read(reader, describeForShare);
  }

  timeline(reader: SessionReader, after: number, limit?: number): Answer<TimelinePage> {
    return this.#read(reader, ({ db }) => readPage(db, after, limit));
  }

  discover(caller: Caller, input: DiscoverInput): Answer<DiscoverReply> {
    return this.#as(caller, (state) => discoverInSession(state, { caller }, input));
  }

  listTools(caller: Caller, input: ToolsInput): Answer<ToolsReply> {
    return this.#as(caller, (state) => listToolsInSession(state, { caller }, input));
  }

  callTool(caller: Caller, input: CallInput): Answer<CallReply> {
    return this.#as(caller, (state) => callInSession(state, { caller }, fromCloneable(input)));
  }

  /** Asked before work that runs outside this object and will `append` its events. */
  checkRoom(owner: Owner): Answer<void> {
    return this.#as(owner, (state) => state.assertRoom());
  }

  /** Records an event that is already masked, and returns its `seq`. */
  append(owner: Owner, draft: EventDraft): Answer<number> {
    return this.#as(owner, (state) => {
      state.assertRoom();
      return state.record(() => fromCloneable(draft)).seq;
    });
  }

  startRun(start: RunStart): Answer<void> {
    return this.#as(start.caller, (state) => startRun(state, fromCloneable(start)));
  }

  commandRun(owner: Owner, id: string, command: RunCommand): Answer<Run> {
    return this.#as(owner, async (state) => hideCardData(await commandRun(state, id, fromCloneable(command))));
  }

  forgetHold(owner: Owner, holdId: string): Answer<void> {
    return this.#as(owner, (state) => forgetHold(state, holdId));
  }

  resetFallbacks(owner: Owner, filter: FallbackFilter): Answer<void> {
    return this.#as(owner, (state) => resetFallbacks(state, filter));
  }

  previewShare(owner: Owner): Answer<SharePreview> {
    return this.#as(owner, previewShare);
  }

  /** Returns the link, which stays the same until it is revoked. */
  share(owner: Owner, show?: string[]): Answer<string> {
    return this.#as(owner, async (state) => {
      const shareToken = state.row.shareToken ?? randomSecret();
      if (show) chooseShown(state, show);
      state.update({ shareToken });
      await updateListing(state);
      return shareUrl(state, shareToken);
    });
  }

  unshare(owner: Owner): Answer<void> {
    return this.#as(owner, (state) => {
      chooseShown(state, []);
      state.update({ shareToken: null, lastUsedAt: Date.now() });
      return updateListing(state);
    });
  }

  remove(owner: Owner): Answer<void> {
    return this.#as(owner, end);
  }

  /** A WebSocket cannot cross RPC, so the live route comes this way, with the grant that it has verified. */
  override fetch(request: Request): Response {
    const grant: Grant = fromJson(request.headers.get('authorization') ?? '');
    const state = this.#openTo(grant);
    if (!state) return new Response(null, { status: 404 });
    return openSocket(state, grant, Number(new URL(request.url).searchParams.get('after')));
  }

  override webSocketMessage(): void {}

  override webSocketClose(socket: WebSocket): void {
    socket.close();
  }

  override async alarm(): Promise<void> {
    const state = this.#state;
    await state?.deadlines.runDue({
      access: () => checkAccess(state),
      hold: (id) => expireHold(state, id),
      listing: () => updateListing(state),
      retention: () => applyRetention(state),
      run: async (id) => (await import('./run-driver.ts')).driveRun(state, id),
      run_listing: (id) => updateRunListing(state, id),
    });
  }

  #openTo(reader: SessionReader): SessionState | undefined {
    const state = this.#state;
    if (!state || state.deleted) return undefined;
    const { workspaceId, shareToken } = state.row;
    return ('workspaceId' in reader ? reader.workspaceId === workspaceId : reader.shareToken === shareToken)
      ? state
      : undefined;
  }

  #as<T>(reader: SessionReader, work: (state: SessionState) => T | Promise<T>): Answer<T> {
    return settle(() => {
      const state = this.#openTo(reader);
      if (!state) throw notFound('workspaceId' in reader ? 'session' : 'share');
      return work(state);
    });
  }

  #read<View extends SharedSession | TimelinePage>(
    reader: SessionReader,
    view: (state: SessionState) => View,
  ): Answer<View> {
    return this.#as(reader, (state) => ('workspaceId' in reader ? view(state) : maskShared(state, view(state))));
  }
}
