import type { Exchange, Failure, Grade } from '../contract/common.ts';
import type { Depth } from '../contract/monitors.ts';
import { restFailure } from '../core/failures/rest.ts';
import { capGrade } from '../core/grade.ts';
import { approach } from '../core/inspect/connect.ts';
import { discover } from '../core/inspect/discover.ts';
import { listTools } from '../core/inspect/tools.ts';
import type { Visitor } from '../core/inspect/visitor.ts';
import { GATEWAY_CASES } from '../core/transports/refusals.ts';
import { canonicalJson, manifestSnapshot, type Snapshot, toFacts, toolsSnapshot } from './snapshot.ts';

/** One look at a store. It is down when there is a `failure`. */
export interface Sighting {
  failure?: Failure;
  grade: Grade;
  latencyMs: number;
  snapshot: Snapshot;
  /** As canonical JSON. */
  manifest?: string;
}

const NO_ANSWER = ['dns_failed', 'connection_failed', 'tls_failed', 'timeout'];

/** The store's own time, without ours spent judging what it sent. */
function timeSpent(exchanges: readonly Exchange[]): number {
  return exchanges.reduce((total, exchange) => total + exchange.duration_ms, 0);
}

async function lookAtManifest(domain: string, visitor: Visitor): Promise<Sighting> {
  const reply = await discover({ domain }, visitor);
  const latencyMs = timeSpent(reply.exchanges);
  if (!reply.ok) return { failure: reply.failure, grade: 'F', latencyMs, snapshot: {} };
  const manifest = canonicalJson(reply.manifest);
  return { grade: reply.health?.grade ?? 'F', latencyMs, snapshot: manifestSnapshot(reply), manifest };
}

/**
 * REST operations are listed from the manifest alone, so the endpoint is asked too. Nothing need be served at its own
 * address: any answer will do, except a gateway's that nothing is behind it.
 */
async function knock(domain: string, url: string, visitor: Visitor): Promise<Failure | undefined> {
  const { door } = await approach({ domain }, visitor);
  door.trust(url);
  const answer = await door.send({ transport: 'rest', method: 'HEAD', url, manualRedirect: true });
  if (!answer.ok) return NO_ANSWER.includes(answer.failure.code) ? door.mask(answer.failure) : undefined;
  const { status } = answer;
  return GATEWAY_CASES[status] && restFailure('server_error', { case: GATEWAY_CASES[status], status });
}

async function addTools(domain: string, visitor: Visitor, seen: Sighting): Promise<Sighting> {
  const reply = await listTools({ domain }, visitor);
  const latencyMs = seen.latencyMs + timeSpent(reply.exchanges);
  if (!reply.ok) return { ...seen, latencyMs, failure: reply.failure };
  const failure = reply.transport === 'rest' && reply.endpoint && (await knock(domain, reply.endpoint, visitor));
  if (failure) return { ...seen, latencyMs, failure };
  const grade = capGrade(seen.grade, reply.quality?.grade ?? 'A');
  return { ...seen, latencyMs, grade, snapshot: { ...seen.snapshot, ...toolsSnapshot(reply.tools) } };
}

async function addAudit(domain: string, visitor: Visitor, seen: Sighting): Promise<Sighting> {
  const { audit } = await import('../core/audit/audit.ts');
  const { report } = await audit({ domain, never_order: true }, visitor);
  if (report.failure) return { ...seen, failure: report.failure };
  const errors = report.findings.filter(({ severity }) => severity === 'error');
  const failingRules = toFacts(errors.map(({ rule, title }) => [rule, title]));
  return { ...seen, grade: capGrade(seen.grade, report.grade), snapshot: { ...seen.snapshot, failingRules } };
}

export async function probe(domain: string, depth: Depth, visitor: Visitor): Promise<Sighting> {
  const manifest = await lookAtManifest(domain, visitor);
  if (manifest.failure || depth === 'health') return manifest;
  const tools = await addTools(domain, visitor, manifest);
  return tools.failure || depth === 'tools' ? tools : addAudit(domain, visitor, tools);
}
