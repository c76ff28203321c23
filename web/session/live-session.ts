import { computed, signal } from '@preact/signals';
import { createContext } from 'preact';
import { useContext, useEffect, useMemo } from 'preact/hooks';
import type { SessionDetail, SharedSession } from '../../workers/contract/sessions.ts';
import type { LiveDelta, TimelineEvent, TimelinePage } from '../../workers/contract/timeline.ts';
import { asObject, objectsIn } from '../../workers/core/json.ts';
import { fromJson } from '../../workers/core/json-text.ts';
import { heldAfter } from '../../workers/core/session/held.ts';
import { ApiError, api, apiUrl, asError } from '../lib/api.ts';

const PING_MS = 30_000;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 15_000;
const DENIED =
  'You no longer have access to this session: you were signed out, or are no longer in its workspace. Reload the page to sign in.';

/** A request that has been sent and not yet answered. */
export interface Pending {
  label: string;
  cancel: () => void;
}

/** The page's copy of a session, kept current over its socket. Views read the signals and never write them. */
export class LiveSession {
  readonly id: string;
  /** Under /api/v1. */
  readonly path: string;
  readonly readOnly: boolean;
  readonly events = signal<readonly TimelineEvent[]>([]);
  /** The carts, checkouts and bookings, for every view alike. */
  readonly held = computed(() => heldAfter(this.events.value));
  readonly detail = signal<(SharedSession & Partial<SessionDetail>) | null>(null);
  readonly pending = signal<readonly Pending[]>([]);
  readonly state = signal<'loading' | 'live' | 'offline' | 'gone' | 'denied'>('loading');
  readonly error = signal<Error | null>(null);
  /** Settles once the events so far have been read. */
  readonly loaded: Promise<void>;

  private markLoaded = (): void => {};
  private readonly received: TimelineEvent[] = [];
  private readonly deltaListeners = new Set<(delta: LiveDelta) => void>();
  private socket: WebSocket | undefined;
  private retryMs = FIRST_RETRY_MS;
  private publishing = false;
  private refreshes = 0;
  private closed = false;

  /** For a share, `id` is its token. */
  constructor(id: string, kind: 'sessions' | 'shares') {
    this.id = id;
    this.path = `/${kind}/${encodeURIComponent(id)}`;
    this.readOnly = kind === 'shares';
    this.loaded = new Promise((resolve) => {
      this.markLoaded = resolve;
    });
  }

  get lastSeq(): number {
    return this.received.at(-1)?.seq ?? 0;
  }

  async open(): Promise<void> {
    if (this.closed) return;
    try {
      await this.catchUp();
      this.markLoaded();
      await this.refresh();
      this.error.value = null;
      if (this.readOnly) this.state.value = 'live';
      else this.listen();
    } catch (error) {
      const status = error instanceof ApiError ? error.status : 0;
      const isDenied = (status === 401 || status === 403) && this.detail.peek() !== null;
      this.error.value = isDenied ? new Error(DENIED) : asError(error);
      if (isDenied) this.state.value = 'denied';
      else if ([401, 403, 404].includes(status)) this.state.value = 'gone';
      else this.retry();
    }
  }

  close(): void {
    this.closed = true;
    this.socket?.close();
  }

  /** Hears what is streamed between events, such as a model's words. Returns the way to stop. */
  onDelta(listener: (delta: LiveDelta) => void): () => void {
    this.deltaListeners.add(listener);
    return () => this.deltaListeners.delete(listener);
  }

  /** Reads the remembered fallbacks and the share link again. */
  async refresh(): Promise<void> {
    const round = ++this.refreshes;
    const detail = await api.get<SharedSession>(this.path);
    if (round === this.refreshes) this.detail.value = detail;
  }

  /** Shows a row for a request while it runs. By the time that it resolves, `events` has the request's event. */
  async track<T>(label: string, send: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    const cancel = (): void => controller.abort(new Error('You stopped waiting. The store may still act on the call.'));
    const row = { label, cancel };
    this.pending.value = [...this.pending.peek(), row];
    try {
      const reply = await send(controller.signal);
      // The socket may be behind the reply, or a proxy may let none through.
      if (this.hasHeard(reply)) this.publish();
      else await this.catchUp().catch(() => {});
      return reply;
    } finally {
      this.pending.value = this.pending.peek().filter((other) => other !== row);
    }
  }

  private hasHeard(reply: unknown): boolean {
    const id = objectsIn(asObject(reply).exchanges)[0]?.id;
    return id !== undefined && this.received.findLast(({ exchanges }) => exchanges[0]?.id === id) !== undefined;
  }

  private async catchUp(): Promise<void> {
    for (let after: number | null = this.lastSeq; after !== null && !this.closed; ) {
      const page: TimelinePage = await api.get(`${this.path}/timeline?after=${after}&limit=1000`);
      for (const event of page.events) this.add(event);
      after = page.next;
    }
    this.publish();
  }

  private listen(): void {
    if (this.closed) return;
    const socket = new WebSocket(
      location.origin.replace(/^http/, 'ws') + apiUrl(`${this.path}/live`, { after: this.lastSeq }),
    );
    const ping = setInterval(() => socket.readyState === WebSocket.OPEN && socket.send('ping'), PING_MS);
    this.socket = socket;
    socket.onopen = (): void => {
      this.state.value = 'live';
      this.retryMs = FIRST_RETRY_MS;
    };
    socket.onmessage = ({ data }: MessageEvent<string>): void => {
      if (data !== 'pong') this.hear(fromJson(data));
    };
    socket.onclose = (): void => {
      clearInterval(ping);
      this.retry();
    };
  }

  private retry(): void {
    this.state.value = 'offline';
    setTimeout(() => this.open(), this.retryMs);
    this.retryMs = Math.min(this.retryMs * 2, LONGEST_RETRY_MS);
  }

  private hear(message: TimelineEvent | LiveDelta): void {
    if (message.type === 'delta') {
      for (const listener of this.deltaListeners) listener(message);
      return;
    }
    this.add(message);
    if (this.publishing) return;
    // A burst of events is drawn once.
    this.publishing = true;
    setTimeout(() => this.publish(), 30);
  }

  private publish(): void {
    const fresh = this.received.slice(this.events.peek().length);
    this.publishing = false;
    if (fresh.length === 0) return;
    this.events.value = [...this.received];
    if (this.detail.peek() && fresh.some(changesFallbacks)) this.refresh().catch(() => {});
  }

  private add(event: TimelineEvent): void {
    if (event.seq > this.lastSeq) this.received.push(event);
  }
}

function changesFallbacks(event: TimelineEvent): boolean {
  return event.type === 'call' ? !event.ok || event.fallback !== null : event.type === 'fallbacks_reset';
}

/** The Inspector's session, for the views inside it. */
export const CurrentSession = createContext<LiveSession | null>(null);

export function useSession(): LiveSession {
  const session = useContext(CurrentSession);
  if (!session) throw new Error('useSession() was called outside the Inspector.');
  return session;
}

export function useLiveSession(id: string, kind: 'sessions' | 'shares' = 'sessions'): LiveSession {
  const session = useMemo(() => new LiveSession(id, kind), [id, kind]);
  useEffect(() => {
    void session.open();
    return () => session.close();
  }, [session]);
  return session;
}
