import type { Usage } from '../contract/settings.ts';
import { RequestError } from '../core/request-error.ts';
import { DAY_MS } from '../core/time.ts';
import type { Bindings } from './bindings.ts';
import type { Caller } from './caller.ts';
import { sha256, toHex } from './ids.ts';
import { deriveSecret } from './seal.ts';
import { isHosted, settingsOf } from './settings.ts';

export type Resource = 'runs' | 'browser_seconds';

const HOSTED_DEFAULTS = { member: { runs: 200, browser_seconds: 1800 }, guest: { runs: 10, browser_seconds: 120 } };
const NAMES: Record<Resource, string> = { runs: 'runs', browser_seconds: 'seconds of browser time' };
/** How many quotas the accounts at one network address share, where anyone can make more of them. */
const QUOTAS_PER_NETWORK = 10;

/** A person's meter follows their mailbox, so it outlasts their account. Its name does not reveal the address. */
export async function meterOf(env: Bindings, email: string): Promise<string> {
  const mailbox = email
    .toLowerCase()
    .replace(/\+[^@]*@/, '@')
    .replace(/^(.*)@(?:gmail|googlemail)\.com$/, (_, name: string) => `${name.replaceAll('.', '')}@gmail.com`);
  return `person ${await sha256(toHex(deriveSecret(env, 'meter')) + mailbox)}`;
}

/** Use counts against each of these, so neither more workspaces nor more members give more. */
function metersOf({ kind, meter, workspaceId, network }: Caller): { name: string; quotas: number }[] {
  const own = [...new Set(kind === 'guest' ? [meter] : [meter, workspaceId])].map((name) => ({ name, quotas: 1 }));
  return network ? [...own, { name: `network ${network}`, quotas: QUOTAS_PER_NETWORK }] : own;
}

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
  const taken: string[] = [];
  for (const { name, quotas } of metersOf(caller)) {
    if (!(await env.USAGE.getByName(name).spend(resource, amount, limit && limit * quotas))) {
      await Promise.all(taken.map((each) => env.USAGE.getByName(each).spend(resource, -amount, null)));
      const whose = quotas > 1 ? ' for the accounts at your network address' : '';
      throw limitReached(caller, `${Number(limit) * quotas} ${NAMES[resource]}${whose}`);
    }
    taken.push(name);
  }
}

function limitReached(caller: Caller, limit: string): RequestError {
  const advice = caller.kind === 'guest' ? 'Sign up for more, or wait until' : 'It starts again at';
  const detail = `Today's limit of ${limit} has been reached. ${advice} midnight UTC.`;
  return new RequestError(429, 'daily_limit_reached', detail, {
    retryAfter: Math.ceil((nextMidnight() - Date.now()) / 1000),
  });
}

/** Counts what has already been used, even past the limit. A negative amount gives back what was spent in vain. */
export async function recordUsage(env: Bindings, caller: Caller, resource: Resource, amount: number): Promise<void> {
  await Promise.all(metersOf(caller).map(({ name }) => env.USAGE.getByName(name).spend(resource, amount, null)));
}

/** The person's use or the workspace's, whichever is nearer the limit. */
export async function usageToday(env: Bindings, caller: Caller): Promise<Usage> {
  const own = metersOf(caller).filter(({ quotas }) => quotas === 1);
  const tallies = await Promise.all(own.map(({ name }) => env.USAGE.getByName(name).today()));
  const meter = (resource: Resource): Usage['runs'] => ({
    used: Math.ceil(Math.max(...tallies.map((used) => used[resource] ?? 0))),
    limit: dailyLimit(env, caller, resource),
  });
  return {
    runs: meter('runs'),
    browser_seconds: meter('browser_seconds'),
    resets_at: new Date(nextMidnight()).toISOString(),
  };
}
