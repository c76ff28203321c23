import type { Exchange, Failure, Grade } from '../contract/common.ts';
import type { CheckFinding, Depth } from '../contract/monitors.ts';
import { discover } from '../core/inspect/discover.ts';
import type { RequestContext } from '../core/inspect/request-context.ts';
import { listTools } from '../core/inspect/tools.ts';
import { evidenceFor } from '../core/reporters/evidence.ts';
import { isWorse } from '../core/rules/grade.ts';
import { bySeverity } from '../core/rules/rule.ts';
import { clip } from '../core/text.ts';
import type { Transport } from '../core/transports/connection.ts';
import { readOverEach } from './read.ts';
import { canonicalJson, profileSnapshot, type Snapshot, toFacts, toolsSnapshot } from './snapshot.ts';

/** One check of a store. It is down when there is a `failure`. */
export interface CheckResult {
  failure?: Failure;
  /** Null when the check was inconclusive. */
  grade: Grade | null;
  /** The finding that holds the grade below A. */
  reason?: string;
  /** What kept the check from seeing everything, and the audit rules that it therefore could not try. */
  note?: string;
  unchecked?: string[];
  latencyMs: number;
  snapshot: Snapshot;
  /** As canonical JSON. */
  profile?: string;
  findings: CheckFinding[];
  /** Those that show the failure, the note or the findings. */
  exchanges: Exchange[];
}

interface Check {
  domain: string;
  requestContext: RequestContext;
  scenario?: string | null;
  /** The transports that answered the last check that got so far. */
  answeredBefore?: readonly Transport[];
  /** The scenario is why the store is down, so only a pass of it is a recovery. */
  isScenarioFailing?: boolean;
}

type Step = (check: Check, found: CheckResult) => Promise<CheckResult>;

/** The store's own time, without ours spent judging what it sent. */
function timeSpent(exchanges: readonly Exchange[]): number {
  return exchanges.reduce((total, exchange) => total + exchange.duration_ms, 0);
}

/** Lowers the grade to that of one more part, whose first finding is then the reason. */
function graded(found: CheckResult, grade: Grade, findings: CheckFinding[]): CheckResult {
  const lowered = isWorse(grade, found.grade ?? 'A') && {
    grade,
    reason: findings[0] && clip(findings[0].message, 400),
  };
  return { ...found, ...lowered, findings: [...found.findings, ...findings] };
}

const addProfile: Step = async ({ domain, requestContext }, start) => {
  const reply = await discover({ domain }, requestContext);
  const { exchanges, health } = reply;
  const found = { ...start, latencyMs: timeSpent(exchanges) };
  if (!reply.ok) return { ...found, failure: reply.failure, exchanges };
  const findings = (health?.checks ?? []).flatMap(({ id, status, detail, fix, owner }): CheckFinding[] => {
    if (status !== 'fail' && status !== 'warn') return [];
    const severity = status === 'fail' ? 'error' : 'warning';
    return [{ rule: id, severity, message: detail, fix: fix ?? '', owner, exchange_ids: [] }];
  });
  const seen = { snapshot: profileSnapshot(reply), profile: canonicalJson(reply.manifest) };
  return graded({ ...found, ...seen }, health?.grade ?? 'F', findings.sort(bySeverity));
};

const addTools: Step = async ({ domain, requestContext }, found) => {
  const { ok, failure, exchanges, tools, quality } = await listTools({ domain }, requestContext);
  const latencyMs = found.latencyMs + timeSpent(exchanges);
  if (!ok) return { ...found, latencyMs, failure, exchanges };
  const findings = [{ name: 'tools/list', quality }, ...tools].flatMap(({ name, quality }) =>
    (quality?.findings ?? []).map(({ rule, severity, message, fix }) => {
      return { rule, severity, message: `\`${clip(name, 80)}\`: ${message}`, fix, exchange_ids: [] };
    }),
  );
  const snapshot = { ...found.snapshot, ...toolsSnapshot(tools) };
  return graded({ ...found, latencyMs, snapshot }, quality?.grade ?? 'A', findings.sort(bySeverity));
};

const addRead: Step = async ({ domain, requestContext, answeredBefore }, found) => {
  const { answered, latencyMs, ...reading } = await readOverEach(domain, requestContext, answeredBefore);
  const snapshot = reading.failure ? found.snapshot : { ...found.snapshot, answered };
  return { ...found, ...reading, latencyMs: found.latencyMs + latencyMs, snapshot };
};

const addAudit: Step = async ({ domain, requestContext }, found) => {
  const { audit } = await import('../core/audit/audit.ts');
  const { report, recording } = await audit({ domain, never_order: true }, requestContext);
  if (report.failure) return { ...found, failure: report.failure, exchanges: recording.exchanges };
  const errors = report.findings.filter(({ severity }) => severity === 'error');
  const failingRules = toFacts(
    errors.flatMap(({ rule, title, consequences }) => [
      ...consequences.map((each): [string, string] => [each, `Fails because of ${rule}`]),
      [rule, title],
    ]),
  );
  const findings = report.findings.map(({ rule, severity, message, fix, owner, exchange_ids }) => {
    return { rule, severity, message, fix, owner, exchange_ids };
  });
  return {
    ...(report.grade ? graded(found, report.grade, findings) : { ...found, grade: null }),
    ...(report.note && { note: report.note, unchecked: report.not_checked.map(({ rule }) => rule) }),
    // They include those of the profile and the tools.
    findings,
    exchanges: evidenceFor(report, recording.exchanges),
    snapshot: { ...found.snapshot, failingRules },
  };
};

/** What the rules find in a scenario's replies is left to the audit depth, which reports only what changes. */
const addScenario: Step = async ({ domain, requestContext, scenario, isScenarioFailing }, found) => {
  if (!scenario) return found;
  const [{ readTests }, { runTests }] = await Promise.all([
    import('../core/tests/read.ts'),
    import('../core/tests/run.ts'),
  ]);
  const { verdict, tests, exchanges } = await runTests(
    readTests(scenario, 'scenario'),
    { domain, never_order: true, accept_findings: true },
    requestContext,
  );
  const test = tests.find((each) => each.verdict === verdict);
  if (!test?.reason) return found;
  const message = `The test "${test.name}" did not pass, at line ${test.line}. ${test.reason}`;
  if (verdict === 'inconclusive' && !isScenarioFailing) return { ...found, grade: null, note: message };
  const fix = "Compare the step with the exchange in this check's report.";
  const failure: Failure = { layer: test.transports[0] ?? 'manifest', code: 'test_failed', message, fix };
  return { ...found, failure, exchanges: [...found.exchanges, ...exchanges] };
};

const STEPS: Record<Depth, Step[]> = {
  health: [addProfile, addRead],
  tools: [addProfile, addTools, addRead],
  audit: [addProfile, addTools, addRead, addAudit],
};

export async function probe(depth: Depth, check: Check): Promise<CheckResult> {
  let found: CheckResult = { grade: 'A', latencyMs: 0, snapshot: {}, findings: [], exchanges: [] };
  for (const step of [...STEPS[depth], addScenario]) if (!found.failure) found = await step(check, found);
  return found;
}
