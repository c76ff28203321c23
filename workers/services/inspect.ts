import type { CallInput, CallReply } from '../contract/call.ts';
import type { DiscoverInput, DiscoverReply } from '../contract/discover.ts';
import type { ToolsInput, ToolsReply } from '../contract/tools.ts';
import { addressOf } from '../core/inspect/connect.ts';
import { discover } from '../core/inspect/discover.ts';
import { listTools } from '../core/inspect/tools.ts';
import type { ServiceContext } from '../runtime/caller.ts';
import { createRequestContext } from '../runtime/request-context.ts';
import { sessionObject } from '../runtime/sessions.ts';
import { delayingStop } from '../runtime/stopping.ts';
import { sendCall } from '../sessions/store-requests.ts';
import { keepResult } from './results.ts';

export async function discoverStore(context: ServiceContext, input: DiscoverInput): Promise<DiscoverReply> {
  const reply = input.session_id
    ? await sessionObject(context, input.session_id).discover(input)
    : await discover(input, createRequestContext(context.env, context.caller));
  return keepResult(context, { kind: 'discover', domain: reply.domain, grade: reply.health?.grade ?? null }, reply);
}

export async function listStoreTools(context: ServiceContext, input: ToolsInput): Promise<ToolsReply> {
  const reply = input.session_id
    ? await sessionObject(context, input.session_id).listTools(input)
    : await listTools(input, createRequestContext(context.env, context.caller));
  const domain = addressOf(input).host;
  return keepResult(context, { kind: 'tools', domain, grade: reply.quality?.grade ?? null }, reply);
}

/** `cache` takes the place of the Worker's, for a caller who must not be answered from that. */
export function callStoreTool(
  { env, caller }: ServiceContext,
  input: CallInput,
  { fresh = false } = {},
): Promise<CallReply> {
  if (input.session_id) return sessionObject({ env, caller }, input.session_id).callTool(input);
  const requestContext = createRequestContext(env, caller);
  if (fresh) requestContext.env.cache = requestContext.env.cache.fresh();
  return delayingStop(env, (beforeWrite) => sendCall(env, caller, input, { ...requestContext, beforeWrite }));
}
