import type { PageVisit } from '../browser/page-tools.ts';
import type { EmbeddedInput, EmbeddedReply, WebmcpInput, WebmcpReply } from '../contract/browser.ts';
import type { EventDraft } from '../contract/timeline.ts';
import { notFound } from '../core/request-error.ts';
import { requestOnRecord } from '../core/session/request.ts';
import type { Bindings } from '../runtime/bindings.ts';
import type { Caller, ServiceContext } from '../runtime/caller.ts';
import { sessionObject } from '../runtime/sessions.ts';

type Stamp = Pick<Extract<EventDraft, { type: 'call' }>, 'at' | 'duration_ms' | 'merchant' | 'target'>;

export async function inspectPage(context: ServiceContext, input: WebmcpInput): Promise<WebmcpReply> {
  const { readPageTools } = await import('../browser/page-tools.ts');
  return recorded(context, input, readPageTools, (reply, stamp) => ({
    type: 'page',
    ...stamp,
    ...reply,
    // A picture cannot be masked for sharing.
    screenshot: null,
    exchanges: [],
  }));
}

export async function inspectEmbedded(context: ServiceContext, input: EmbeddedInput): Promise<EmbeddedReply> {
  const { probeEmbedded } = await import('../browser/embedded-probe.ts');
  return recorded(context, input, probeEmbedded, (reply, stamp) => ({ type: 'embedded', ...stamp, ...reply }));
}

export async function readOpenPage({ env, caller }: ServiceContext, sessionId: string): Promise<WebmcpReply> {
  const page = await (await import('../browser/page-tools.ts')).peekAtPage(env, caller, sessionId);
  if (!page) throw notFound('open page');
  return page;
}

export async function closeOpenPage(context: ServiceContext, sessionId: string): Promise<void> {
  await sessionObject(context, sessionId).describe();
  await (await import('../browser/client.ts')).closePage(context.env, context.caller, sessionId);
}

/** In a session, makes sure that it is the caller's and has room, and afterwards adds the result to its timeline. */
async function recorded<Given extends WebmcpInput | EmbeddedInput, Reply>(
  { env, caller }: ServiceContext,
  input: Given,
  open: (env: Bindings, caller: Caller, input: Given) => Promise<PageVisit<Reply>>,
  toEvent: (reply: Reply, stamp: Stamp) => EventDraft,
): Promise<Reply> {
  if (input.session_id === undefined) return (await open(env, caller, input)).reply;
  const session = sessionObject({ env, caller }, input.session_id);
  await session.checkRoom();
  const startedAt = Date.now();
  const opened = await open(env, caller, input);
  const stamp = {
    at: new Date(startedAt).toISOString(),
    duration_ms: Date.now() - startedAt,
    merchant: opened.merchant,
    target: requestOnRecord(input).target,
  };
  await session.append(toEvent(opened.reply, stamp));
  return opened.reply;
}
