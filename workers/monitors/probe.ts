import type { Exchange, Failure, Grade } from '../contract/common.ts';
import type { Depth } from '../contract/monitors.ts';
import { ping } from '../core/audit/liveness.ts';
import { openClient } from '../core/inspect/connect.ts';
import { discover } from '../core/inspect/discover.ts';
import type { RequestContext } from '../core/inspect/request-context.ts';
import { listTools } from '../core/inspect/tools.ts';
import { capGrade } from '../core/rules/grade.ts';
import { canonicalJson, profileSnapshot, type Snapshot, toFacts, toolsSnapshot } from './snapshot.ts';

/** One check of a store. It is down when there is a `failure`. */
export interface CheckResult {
  failure?: Failure;
  /** Null when the check was inconclusive. */
  grade: Grade | null;
  /** What kept the check from seeing everything, and the audit rules that it therefore could not try. */
  note?: string;
  unchecked?: string[];
  latencyMs: number;
  snapshot: Snapshot;
  /** As canonical JSON. */
  profile?: string;
}

/** The store's own time, without ours spent judging what it sent. */
function timeSpent(exchanges: readonly Exchange[]): number {
  return exchanges.reduce((total, exchange) => total + exchange.duration_ms, 0);
}

async function checkProfile(domain: string, requestContext: RequestContext): Promise<CheckResult> {
  const reply = await discover({ domain }, requestContext);
  const latencyMs = timeSpent(reply.exchanges);
  if (!reply.ok) return { failure: reply.failure, grade: 'F', latencyMs, snapshot: {} };
  const profile = canonicalJson(reply.manifest);
  return { grade: reply.health?.grade ?? 'F', latencyMs, snapshot: profileSnapshot(reply), profile };
}

/** REST operations are listed from the profile alone, so the endpoint is asked too. */
async function pingEndpoint(domain: string, url: string, requestContext: RequestContext): Promise<Failure | undefined> {
  const { httpClient } = await openClient({ domain }, requestContext);
  httpClient.trust(url);
  return ping(httpClient, url);
}

async function addTools(domain: string, requestContext: RequestContext, found: CheckResult): Promise<CheckResult> {
  const reply = await listTools({ domain }, requestContext);
  const latencyMs = found.latencyMs + timeSpent(reply.exchanges);
  if (!reply.ok) return { ...found, latencyMs, failure: reply.failure };
  const failure =
    reply.transport === 'rest' && reply.endpoint && (await pingEndpoint(domain, reply.endpoint, requestContext));
  if (failure) return { ...found, latencyMs, failure };
  const grade = capGrade(found.grade ?? 'A', reply.quality?.grade ?? 'A');
  return { ...found, latencyMs, grade, snapshot: { ...found.snapshot, ...toolsSnapshot(reply.tools) } };
}

async function addAudit(domain: string, requestContext: RequestContext, found: CheckResult): Promise<CheckResult> {
  const { audit } = await import('../core/audit/audit.ts');
  const { report } = await audit({ domain, never_order: true }, requestContext);
  if (report.failure) return { ...found, failure: report.failure };
  const errors = report.findings.filter(({ severity }) => severity === 'error');
  const failingRules = toFacts(
    errors.flatMap(({ rule, title, consequences }) => [
      ...consequences.map((each): [string, string] => [each, `Fails because of ${rule}`]),
      [rule, title],
    ]),
  );
  const grade = report.grade && capGrade(found.grade ?? 'A', report.grade);
  const inconclusive = report.note && { note: report.note, unchecked: report.not_checked.map(({ rule }) => rule) };
  return { ...found, grade, ...inconclusive, snapshot: { ...found.snapshot, failingRules } };
}

async function probeToDepth(domain: string, depth: Depth, requestContext: RequestContext): Promise<CheckResult> {
  const profile = await checkProfile(domain, requestContext);
  if (profile.failure || depth === 'health') return profile;
  const tools = await addTools(domain, requestContext, profile);
  return tools.failure || depth === 'tools' ? tools : addAudit(domain, requestContext, tools);
}

/** What the rules find in a scenario's replies is left to the audit depth, which reports only what changes. */
async function addScenario(
  domain: string,
  scenario: string,
  requestContext: RequestContext,
  found: CheckResult,
): Promise<CheckResult> {
  const [{ readTests }, { runTests }] = await Promise.all([
    import('../core/tests/read.ts'),
    import('../core/tests/run.ts'),
  ]);
  const { verdict, tests } = await runTests(
    readTests(scenario, 'scenario'),
    { domain, never_order: true, accept_findings: true },
    requestContext,
  );
  const test = tests.find((each) => each.verdict === verdict);
  if (!test?.reason) return found;
  const message = `The test "${test.name}" did not pass, at line ${test.line}. ${test.reason}`;
  if (verdict === 'inconclusive') return { ...found, grade: null, note: message };
  const fix = 'Run the scenario on the Tests page, which shows the exchange.';
  return { ...found, failure: { layer: test.transports[0] ?? 'manifest', code: 'test_failed', message, fix } };
}

export async function probe(
  domain: string,
  depth: Depth,
  requestContext: RequestContext,
  scenario?: string | null,
): Promise<CheckResult> {
  const found = await probeToDepth(domain, depth, requestContext);
  return scenario && !found.failure ? addScenario(domain, scenario, requestContext, found) : found;
}
