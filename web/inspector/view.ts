import type { CallReply } from '../../workers/contract/call.ts';
import type { Failure } from '../../workers/contract/common.ts';
import type { DiscoverReply } from '../../workers/contract/discover.ts';
import type { EventOf } from '../../workers/contract/timeline.ts';
import type { Tool } from '../../workers/contract/tools.ts';

export type Transport = 'mcp' | 'rest' | 'webmcp' | 'a2a';

export interface ConnectedStore {
  /** As typed. */
  address: string;
  /** How to name the store in a request. */
  target: { domain: string } | { endpoint: string };
  testStore: boolean;
  /** Null when only an endpoint was given. It may hold a failure: a page's tools need no profile. */
  discovery: DiscoverReply | null;
}

interface CallOptions {
  /** Asks the person first, unless this is a test store. Left out, the tool's own effect decides. */
  placesOrder?: boolean;
  /** Adds nothing to the arguments. */
  raw?: boolean;
}

/** What the Inspector hands to the view of a transport. */
export interface ViewProps {
  store: ConnectedStore;
  transport: Transport;
  /** What the store lists over this transport. Empty for WebMCP, whose view reads the page itself. */
  tools: readonly Tool[];
  sessionId: string;
  /** The session's calls to this store so far, oldest first. */
  calls: readonly EventOf<'call'>[];
  /**
   * Calls a tool over this transport, in the session, with the person's headers and buyer context.
   * Null means that the person declined to send it. Throws `ApiError` when our API refuses.
   */
  call: (tool: string, args: Record<string, unknown>, options?: CallOptions) => Promise<CallReply | null>;
  /** Posts to another inspect route, such as `/inspect/webmcp`, in the session and with the person's headers. */
  visit: <Reply>(path: string, body: object, label: string) => Promise<Reply>;
}

export interface NextStepProps {
  store: ConnectedStore;
  sessionId: string;
  /** Of a discovery, a listing or a call. */
  failure?: Failure;
  /** What failed, or a call's reply. */
  reply?: Pick<CallReply, 'exchanges'> & Partial<Pick<CallReply, 'payload' | 'hold'>>;
  /** Connects to the store again, as after signing in to it. */
  reconnect?: () => void;
}
