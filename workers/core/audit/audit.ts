import type { AuditReport } from '../../contract/audits.ts';
import type { Visitor } from '../inspect/visitor.ts';
import { probesFor } from '../rules/all.ts';
import type { Recording } from '../scenarios/recording.ts';
import { type AuditRequest, gather, type OnProgress } from './gather.ts';
import { judge } from './judge.ts';
import { chooseRules } from './rules.ts';

/** Audits a store. The recording holds the exchanges that the findings point to. */
export async function audit(
  input: AuditRequest,
  visitor: Visitor,
  onProgress?: OnProgress,
): Promise<{ report: AuditReport; recording: Recording }> {
  const probes = probesFor(chooseRules(input));
  const recording = await gather(input, probes, visitor, onProgress);
  return { report: judge(recording, input), recording };
}
