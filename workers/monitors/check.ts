import type { MonitorResult } from '../contract/monitors.ts';
import { fromJson } from '../core/json-text.ts';
import { limits } from '../core/limits.ts';
import { isWorse } from '../core/rules/grade.ts';
import { byteLength } from '../core/text.ts';
import { isoTime, MINUTE_MS } from '../core/time.ts';
import { openDatabase } from '../db/database.ts';
import { type CheckRecord, describeResult, type ResultRow, recordCheck } from '../db/monitor-history.ts';
import { loadMonitor, loadWithBaseline, type MonitorRow } from '../db/monitors.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { workspaceCaller } from '../runtime/caller.ts';
import { sha256 } from '../runtime/ids.ts';
import { createRequestContext } from '../runtime/request-context.ts';
import { alertsFor, type Transition } from './alerts.ts';
import { changesBetween } from './changes.ts';
import { draftAlert } from './deliver.ts';
import { type CheckResult, probe } from './probe.ts';
import { reportOn } from './report.ts';
import { canonicalJson, type Snapshot, toFacts } from './snapshot.ts';

const SECOND_TRY_AFTER_MS = 1000;
const RECENT_CHECKS = 30;

export interface Checked {
  result: MonitorResult;
  alertsWaiting: boolean;
}

/** A store is called down only when a second try agrees, and never for throttling us. */
async function probeTwice(
  env: Bindings,
  monitor: MonitorRow,
  before: Snapshot,
): Promise<CheckResult & { tries: number }> {
  const { domain, depth, scenario } = monitor;
  const requestContext = createRequestContext(env, workspaceCaller(monitor.workspaceId), monitor.id);
  const isScenarioFailing = monitor.failure?.code === 'test_failed';
  const once = (): Promise<CheckResult> =>
    probe(depth, { domain, requestContext, scenario, answeredBefore: before.answered, isScenarioFailing }).finally(() =>
      requestContext.env.cache.sessions.endAll(requestContext.scope),
    );
  const first = await once();
  if (!first.failure || monitor.state === 'down') return { ...first, tries: 1 };
  await scheduler.wait(SECOND_TRY_AFTER_MS);
  const { failure, ...second } = await once();
  if (failure?.status !== 429) return { ...second, failure, tries: 2 };
  return { ...second, grade: null, note: `${failure.message} ${failure.fix}`, tries: 2 };
}

/** Counted from the tick's own minute, or a tick that comes a moment early would find nothing due. */
function nextDue(monitor: MonitorRow, from: number): string {
  return isoTime((Math.floor(from / MINUTE_MS) + monitor.intervalMinutes) * MINUTE_MS);
}

function monitorAfter(monitor: MonitorRow, result: ResultRow, startedAt: number): Partial<MonitorRow> {
  const { ok, grade, failure, seq } = result;
  const latest = { ok, grade, latency_ms: result.latencyMs, checked_at: result.checkedAt };
  return {
    state: ok ? 'up' : 'down',
    failure,
    checkCount: seq,
    recent: [...monitor.recent, latest].slice(-RECENT_CHECKS),
    profileHash: result.profileHash ?? monitor.profileHash,
    claimedAt: null,
    dueAt: nextDue(monitor, startedAt),
  };
}

/** What a failed or inconclusive check did not reach is carried over, so that a change made during an outage shows at its end. */
function nextBaseline(before: Snapshot, found: CheckResult, { depth }: MonitorRow): Snapshot {
  const { failure, grade, snapshot, unchecked } = found;
  if (!failure && !unchecked && grade) return { ...snapshot, standing: { depth, grade } };
  const carried = before.failingRules?.filter(([rule]) => unchecked?.includes(rule)) ?? [];
  const failingRules = snapshot.failingRules && toFacts([...snapshot.failingRules, ...carried]);
  // Part of an audit can show that the grade has dropped, but not that it has risen.
  const standing = grade && !failure && isWorse(grade, before.standing?.grade ?? 'F') && { standing: { depth, grade } };
  return { ...before, ...snapshot, ...(failingRules && { failingRules }), ...standing };
}

async function checkStore(
  env: Bindings,
  monitor: MonitorRow,
  baseline: string | null,
  startedAt: number,
): Promise<CheckRecord> {
  const before: Snapshot = fromJson(baseline ?? '{}');
  const found = await probeTwice(env, monitor, before);
  const after = nextBaseline(before, found, monitor);
  const changes = changesBetween(before, after);
  const ok = !found.failure;
  const body = found.profile && byteLength(found.profile) <= limits.resultBytes ? found.profile : undefined;
  const hash = body ? await sha256(body) : null;
  const { domain } = monitor;
  const seq = monitor.checkCount + 1;
  const checkedAt = isoTime(Date.now());
  const { pointer, report } = await reportOn(found, { domain, seq, checkedAt }, before.report);
  const result: ResultRow = {
    monitorId: monitor.id,
    seq,
    ok,
    grade: ok ? found.grade : null,
    latencyMs: Math.round(found.latencyMs),
    tries: found.tries,
    failure: found.failure ?? null,
    changes,
    notable: !ok || !!found.note || monitor.state === 'down' || changes.length > 0,
    note: found.note ?? null,
    profileHash: hash,
    checkedAt,
    reason: (ok && found.grade && found.reason) || null,
    reportSeq: pointer?.seq ?? null,
    report,
  };
  const previousGrade = before.standing?.depth === monitor.depth ? before.standing.grade : null;
  const transition: Transition = { was: monitor.state, previousGrade, result: describeResult(result) };
  const snapshot = canonicalJson({ ...after, report: pointer });
  return {
    domain,
    result,
    monitor: monitorAfter(monitor, result, startedAt),
    alerts: alertsFor(transition).map((type) => draftAlert(env, monitor, type, transition)),
    ...(snapshot !== baseline && { snapshot }),
    ...(body && hash && hash !== monitor.profileHash && { profile: { hash, body, replaces: monitor.profileHash } }),
  };
}

/**
 * Checks a store and records what was found, with its alerts, all at once. A scheduled check names the result that it
 * is to make, and does nothing if that exists. Undefined then, and when the monitor has been deleted.
 */
export async function checkMonitor(
  env: Bindings,
  id: string,
  scheduled?: { seq: number; tick: number },
): Promise<Checked | undefined> {
  const db = openDatabase(env.DB);
  const found = await loadWithBaseline(db, id);
  if (!found || (scheduled && (found.monitor.checkCount >= scheduled.seq || found.monitor.paused))) return undefined;
  const record = await checkStore(env, found.monitor, found.snapshot, Math.max(Date.now(), scheduled?.tick ?? 0));
  try {
    await recordCheck(db, record);
  } catch (error) {
    const now = await loadMonitor(db, id);
    if (!now || (scheduled && now.checkCount >= scheduled.seq)) return undefined;
    // What was found is about another store. The edit has made a scheduled check of this one due.
    if (now.domain !== record.domain || now.checkCount < found.monitor.checkCount)
      return scheduled ? undefined : checkMonitor(env, id);
    throw error;
  }
  return {
    result: describeResult(record.result),
    alertsWaiting: record.alerts.some((alert) => alert.delivery === 'pending'),
  };
}
