import { DAY_MS } from './time.ts';

const KIB = 1024;
const MIB = 1024 * KIB;

export const limits = {
  apiRequestBytes: MIB,
  profileBytes: MIB,
  replyBytes: 4 * MIB,
  exchangeBodyBytes: 256 * KIB,
  jsonDepth: 128,
  jsonValues: 250_000,
  tools: 1000,
  toolPages: 50,
  redirects: 5,
  timeoutMs: 30_000,
  modelTimeoutMs: 300_000,
  cacheMs: 60_000,
  sessionEvents: 10_000,
  sessionBytes: 64 * MIB,
  resultBytes: MIB,
  retentionDays: 30,
  /** The longest that `wait` holds a request for a run or an audit. */
  waitSeconds: 120,
  /** On a server, where each is a session. */
  evaluationTrials: 500,
  minAuditIntervalMinutes: 60,
  uptimeDays: 90,
} as const;

export const RETENTION_MS = limits.retentionDays * DAY_MS;
