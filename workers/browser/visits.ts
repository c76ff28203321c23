import type { EmbeddedInput, EmbeddedReply, WebmcpInput, WebmcpReply } from '../contract/browser.ts';
import type { EventDraft } from '../contract/timeline.ts';
import { unsettle } from '../core/refusal.ts';
import { requestOnRecord } from '../core/session/request.ts';
import type { Bindings } from '../runtime/bindings.ts';
import type { Caller } from '../runtime/caller.ts';
import { sessionObject } from '../runtime/sessions.ts';
import { probeEmbedded } from './embedded-probe.ts';
import { type PageVisit, readPageTools } from './page-tools.ts';

type Stamp = Pick<Extract<EventDraft, { type: 'call' }>, 'at' | 'duration_ms' | 'merchant' | 'target'>;

export function inspectPage(env: Bindings, caller: Caller, input: WebmcpInput): Promise<WebmcpReply> {
  return recorded(env, caller, input, readPageTools, (reply, stamp) => ({
    type: 'page',
    ...stamp,
    ...reply,
    // A picture cannot be masked for sharing.
    screenshot: null,
    exchanges: [],
  }));
}

export function inspectEmbedded(env: Bindings, caller: Caller, input: EmbeddedInput): Promise<EmbeddedReply> {
  return recorded(env, caller, input, probeEmbedded, (reply, stamp) => ({ type: 'embedded', ...stamp, ...reply }));
}

/** In a session, makes sure that it is the caller's and has room, and afterwards adds the visit to its timeline. */
async function recorded<Given extends WebmcpInput | EmbeddedInput, Reply>(
  env: Bindings,
  caller: Caller,
  input: Given,
  visit: (env: Bindings, caller: Caller, input: Given) => Promise<PageVisit<Reply>>,
  toEvent: (reply: Reply, stamp: Stamp) => EventDraft,
): Promise<Reply> {
  if (input.session_id === undefined) return (await visit(env, caller, input)).reply;
  const session = sessionObject(env, input.session_id);
  unsettle(await session.checkRoom(caller));
  const startedAt = Date.now();
  const visited = await visit(env, caller, input);
  const stamp = {
    at: new Date(startedAt).toISOString(),
    duration_ms: Date.now() - startedAt,
    merchant: visited.merchant,
    target: requestOnRecord(input).target,
  };
  unsettle(await session.append(caller, toEvent(visited.reply, stamp)));
  return visited.reply;
}
