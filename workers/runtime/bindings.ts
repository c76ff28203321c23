import type { Auditor } from '../../durable-objects/auditor/auditor.ts';
import type { BrowserPool } from '../../durable-objects/browser-pool.ts';
import type { Checker } from '../../durable-objects/checker.ts';
import type { Session } from '../../durable-objects/session/session.ts';
import type { TestStore } from '../../durable-objects/test-store.ts';
import type { Usage } from '../../durable-objects/usage.ts';
import type { MonitorJob } from '../monitors/jobs.ts';
import type { SettingsText } from './settings.ts';

/** What wrangler.toml, the settings and the local launcher give the Worker. */
export interface Bindings extends SettingsText {
  DB: D1Database;
  ASSETS: Fetcher;
  AUDITS: DurableObjectNamespace<Auditor>;
  BROWSER: Fetcher;
  BROWSER_POOL: DurableObjectNamespace<BrowserPool>;
  CHECKERS: DurableObjectNamespace<Checker>;
  MONITOR_JOBS: Queue<MonitorJob>;
  SESSIONS: DurableObjectNamespace<Session>;
  TEST_STORES: DurableObjectNamespace<TestStore>;
  USAGE: DurableObjectNamespace<Usage>;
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
