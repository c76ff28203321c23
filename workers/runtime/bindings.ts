import type { Posted } from '../core/webhooks/receive.ts';
import type { SettingsText } from './settings.ts';

/** A queue message. Either kind may arrive twice, and then does nothing the second time. */
export type MonitorJob =
  /** `seq` numbers the result that is wanted. `tick` is when it was claimed. */
  { kind: 'check'; id: string; seq: number; tick: number } | { kind: 'deliver'; id: string; tick: number };

export type NewSession = { id: string; workspaceId: string; title: string | null };

export interface UsageMethods {
  today(): Record<string, number>;
  spend(resource: string, amount: number, limit: number | null): Promise<boolean>;
  clear(): Promise<void>;
}

/** Objects with the methods that are called directly. Those that may refuse are reached through `remote`. */
type Objects<Methods = unknown> = DurableObjectNamespace<Rpc.DurableObjectBranded & Methods>;

interface TakesWebhooks {
  receiveWebhook(inbox: string, posted: Posted): Promise<number>;
}

/** What wrangler.toml, the settings and the local launcher give the Worker. */
export interface Bindings extends SettingsText {
  DB: D1Database;
  ASSETS: Fetcher;
  AUDITS: Objects<TakesWebhooks>;
  BROWSER: Fetcher;
  BROWSER_POOL: Objects;
  CHECKERS: Objects;
  MONITOR_JOBS: Queue<MonitorJob>;
  SESSIONS: Objects<TakesWebhooks & { create(fresh: NewSession): Promise<void> }>;
  TEST_STORES: Objects<{ clear(): Promise<void> }>;
  USAGE: Objects<UsageMethods>;
  /** A rate limit that is switched off has no binding. */
  RATE_GUEST?: RateLimit;
  RATE_CALLER?: RateLimit;
  RATE_STORE?: RateLimit;
  RATE_SIGN_IN?: RateLimit;
  /** The launcher, for what workerd cannot do itself: resolve a name, or trust a development certificate. */
  LAUNCHER?: Fetcher;
  /** The launcher's proxy for the browser, which connects to public addresses only. */
  BROWSER_PROXY?: string;
}
