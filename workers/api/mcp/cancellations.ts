import { toJson } from '../../core/json-text.ts';
import type { ApiContext } from '../http/context.ts';

const POLL_MS = 200;

/** The calls under way in this isolate. One request may not touch another's signal, so it sets a flag. */
const running = new Map<string, { canceled: boolean }>();

function keyOf(c: ApiContext, requestId: unknown): string {
  const { workspaceId, tokenId } = c.var.caller;
  return toJson([workspaceId, tokenId, c.req.header('mcp-session-id'), requestId]);
}

/** Before 2026-07-28 a client cancels in a request of its own, and may leave the call's connection open. */
export function noteCancellation(c: ApiContext, requestId: unknown): void {
  const call = running.get(keyOf(c, requestId));
  if (call) call.canceled = true;
}

/** Runs work whose signal aborts at such a notice or with `gone`, and which may clean up after the client has left. */
export function cancelable<Result>(
  c: ApiContext,
  requestId: unknown,
  gone: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const key = keyOf(c, requestId);
  const call = { canceled: false };
  running.set(key, call);
  const controller = new AbortController();
  const timer = setInterval(() => (call.canceled || gone.aborted) && controller.abort(), POLL_MS);
  const result = work(controller.signal).finally(() => {
    clearInterval(timer);
    if (running.get(key) === call) running.delete(key);
  });
  c.executionCtx.waitUntil(result.catch(() => undefined));
  return result;
}
