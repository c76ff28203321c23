import type { BrowserStatus } from '../contract/browser.ts';
import { webmcpFailure } from '../core/failures/webmcp.ts';
import { limits } from '../core/limits.ts';
import { type Settled, unsettle } from '../core/request-error.ts';
import { exactStub } from '../core/rpc.ts';
import type { Bindings } from '../runtime/bindings.ts';
import type { Caller } from '../runtime/caller.ts';
import { logError } from '../runtime/log.ts';
import { recordUsage, spendQuota } from '../runtime/quota.ts';
import { settingsOf } from '../runtime/settings.ts';
import type { PagePool, PageRequest, Served } from './pool.ts';
import type { Located } from './target.ts';

/** The pool's methods as its Durable Object offers them. */
export type PoolMethods = {
  [Name in keyof PagePool]: (
    ...input: Parameters<PagePool[Name]>
  ) => Promise<Settled<Awaited<ReturnType<PagePool[Name]>>>>;
};

export interface PageOptions {
  session_id?: string | undefined;
  timeout_ms?: number | undefined;
  /** For an agent run, whose page has to outlast a model's turn. */
  patient?: boolean | undefined;
}

/** There is one pool, since the platform's limit on browsers is for the whole account. */
export function poolOf(env: Bindings): PoolMethods {
  return exactStub(env.BROWSER_POOL.getByName('pool'));
}

export function pageKey(caller: Caller, sessionId: string): string {
  return `${caller.workspaceId} ${sessionId}`;
}

export async function browserStatus(env: Bindings, caller: Caller): Promise<BrowserStatus> {
  const installed = !settingsOf(env).CARTWRIGHT_BROWSER_MISSING;
  return { installed, ...unsettle(await poolOf(env).status(caller.meter)) };
}

/** Gives up the session's slot now, and with it the page's cookies. */
export async function closePage(env: Bindings, caller: Caller, sessionId: string): Promise<void> {
  unsettle(await poolOf(env).close(pageKey(caller, sessionId)));
}

/** Has the pool work on a page, within the caller's daily browser time. Time in the queue or idle is not counted. */
export async function useBrowser<T>(
  env: Bindings,
  caller: Caller,
  { target, failure }: Located,
  options: PageOptions & { hasEffect?: boolean },
  work: (pool: PoolMethods, request: PageRequest) => Promise<Settled<Served<T>>>,
): Promise<Served<T>> {
  const missing = settingsOf(env).CARTWRIGHT_BROWSER_MISSING && webmcpFailure('browser_unavailable');
  if (failure || missing) return { failure: failure ?? missing, queuedMs: 0 } as Served<T>;
  await spendQuota(env, caller, 'browser_seconds', 0);
  const startedAt = Date.now();
  const request = {
    visitor: caller.meter,
    session: options.session_id && pageKey(caller, options.session_id),
    target,
    timeoutMs: Math.min(options.timeout_ms ?? limits.timeoutMs, limits.timeoutMs),
    patient: options.patient,
  };
  let queuedMs = 0;
  try {
    const served = unsettle(
      await work(poolOf(env), request).catch((error: unknown) => asRestart<T>(error, options.hasEffect)),
    );
    queuedMs = served.queuedMs;
    return served;
  } finally {
    // The page may have taken an order, and its answer matters more than the tally.
    const seconds = Math.max(0, Date.now() - startedAt - queuedMs) / 1000;
    await recordUsage(env, caller, 'browser_seconds', seconds).catch((error) => logError('usage_not_recorded', error));
  }
}

/** A deploy or a move restarts the pool's object, and its pages go with it. */
function asRestart<T>(error: unknown, hasEffect = false): Settled<Served<T>> {
  if (!(error instanceof Error && ('retryable' in error || 'overloaded' in error))) throw error;
  const failure = hasEffect ? webmcpFailure('outcome_unknown') : webmcpFailure('browsers_busy', { case: 'crashed' });
  return { value: { failure, queuedMs: 0 } as Served<T> };
}
