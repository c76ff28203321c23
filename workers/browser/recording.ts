import type { EmbeddedInput, EmbeddedReply, WebmcpInput, WebmcpReply } from '../contract/browser.ts';
import type { CallInput, CallReply } from '../contract/call.ts';
import type { EventDraft } from '../contract/timeline.ts';
import { unsettle } from '../core/refusal.ts';
import type { Bindings } from '../runtime/bindings.ts';
import type { Caller } from '../runtime/caller.ts';
import { sessionObject } from '../runtime/sessions.ts';
import { probeEmbedded } from './embedded-probe.ts';
import { callPageTool, type PageVisit, readPageTools } from './page-tools.ts';

type Stamp = Pick<Extract<EventDraft, { type: 'call' }>, 'at' | 'duration_ms' | 'merchant' | 'target'>;
type Input = Pick<CallInput, 'domain' | 'endpoint' | 'session_id'> & { url?: string | undefined };

export function inspectPage(env: Bindings, caller: Caller, input: WebmcpInput): Promise<WebmcpReply> {
  return recorded(env, caller, input, readPageTools, ({ reply }, stamp) => ({
    type: 'page',
    ...stamp,
    ...reply,
    // A picture cannot be masked for sharing.
    screenshot: null,
    exchanges: [],
  }));
}

export function callOnPage(env: Bindings, caller: Caller, input: CallInput): Promise<CallReply> {
  return recorded(env, caller, input, callPageTool, ({ reply, mask }, stamp) => ({
    type: 'call',
    ...stamp,
    ...reply,
    tool: input.tool,
    arguments: mask(input.arguments ?? {}),
    requested_transport: 'webmcp',
    recovers: [],
    recovered_by: null,
  }));
}

export function inspectEmbedded(env: Bindings, caller: Caller, input: EmbeddedInput): Promise<EmbeddedReply> {
  return recorded(env, caller, input, probeEmbedded, ({ reply }, stamp) => ({ type: 'embedded', ...stamp, ...reply }));
}

/** In a session, makes sure that it is the caller's and has room, and afterwards adds the visit to its timeline. */
async function recorded<Given extends Input, Reply>(
  env: Bindings,
  caller: Caller,
  input: Given,
  visit: (env: Bindings, caller: Caller, input: Given) => Promise<PageVisit<Reply>>,
  toEvent: (visited: PageVisit<Reply>, stamp: Stamp) => EventDraft,
): Promise<Reply> {
  if (input.session_id === undefined) return (await visit(env, caller, input)).reply;
  const session = sessionObject(env, input.session_id);
  unsettle(await session.checkRoom(caller));
  const startedAt = Date.now();
  const visited = await visit(env, caller, input);
  const { domain, endpoint, url } = input;
  const stamp = {
    at: new Date(startedAt).toISOString(),
    duration_ms: Date.now() - startedAt,
    merchant: visited.merchant,
    target: visited.mask({ domain, endpoint, url }),
  };
  unsettle(await session.append(caller, toEvent(visited, stamp)));
  return visited.reply;
}
