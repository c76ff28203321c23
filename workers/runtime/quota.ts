import type { Usage } from '../contract/settings.ts';
import { Refusal } from '../core/refusal.ts';
import { DAY_MS } from '../core/time.ts';
import type { Bindings } from './bindings.ts';
import type { Caller } from './caller.ts';
import { isHosted, settingsOf } from './settings.ts';

export type Resource = 'runs' | 'browser_seconds';

const HOSTED_DEFAULTS = { member: { runs: 200, browser_seconds: 1800 }, guest: { runs: 10, browser_seconds: 120 } };
const NAMES: Record<Resource, string> = { runs: 'runs', browser_seconds: 'seconds of browser time' };

function dailyLimit(env: Bindings, caller: Caller, resource: Resource): number | null {
  const settings = settingsOf(env);
  const tier = caller.kind === 'guest' ? 'guest' : 'member';
  const chosen = {
    member: { runs: settings.CARTWRIGHT_DAILY_RUNS, browser_seconds: settings.CARTWRIGHT_DAILY_BROWSER_SECONDS },
    guest: {
      runs: settings.CARTWRIGHT_GUEST_DAILY_RUNS,
      browser_seconds: settings.CARTWRIGHT_GUEST_DAILY_BROWSER_SECONDS,
    },
  }[tier][resource];
  return chosen ?? (isHosted(env) ? HOSTED_DEFAULTS[tier][resource] : null);
}

function nextMidnight(): number {
  return (Math.floor(Date.now() / DAY_MS) + 1) * DAY_MS;
}

/** Takes `amount` from today's quota, or throws a 429 and takes nothing. An amount of 0 asks whether any is left. */
export async function spendQuota(env: Bindings, caller: Caller, resource: Resource, amount: number): Promise<void> {
  const limit = dailyLimit(env, caller, resource);
  if (await env.USAGE.getByName(caller.meter).spend(resource, amount, limit)) return;
  const advice = caller.kind === 'guest' ? 'Sign up for more, or wait until' : 'It starts again at';
  const detail = `Today's limit of ${limit} ${NAMES[resource]} has been reached. ${advice} midnight UTC.`;
  throw new Refusal(429, 'daily_limit_reached', detail, {
    retryAfter: Math.ceil((nextMidnight() - Date.now()) / 1000),
  });
}

/** Counts what has already been used, even past the limit. A negative amount gives back what was spent in vain. */
export async function recordUsage(env: Bindings, caller: Caller, resource: Resource, amount: number): Promise<void> {
  await env.USAGE.getByName(caller.meter).spend(resource, amount, null);
}

export async function usageToday(env: Bindings, caller: Caller): Promise<Usage> {
  const used = await env.USAGE.getByName(caller.meter).today();
  const meter = (resource: Resource): Usage['runs'] => ({
    used: Math.ceil(used[resource] ?? 0),
    limit: dailyLimit(env, caller, resource),
  });
  return {
    runs: meter('runs'),
    browser_seconds: meter('browser_seconds'),
    resets_at: new Date(nextMidnight()).toISOString(),
  };
}
