import type { AuditReport } from '../../contract/audits.ts';
import type { Visitor } from '../inspect/visitor.ts';
import { probesFor } from '../rules/all.ts';
import type { Recording } from '../scenarios/recording.ts';
import { type AuditRequest, gather, type OnProgress } from './gather.ts';
import { judge } from './judge.ts';
import { checkRuleIds, RULES } from './rules.ts';

/** Audits a store. The recording holds the exchanges that the findings point to. */
export async function audit(
  input: AuditRequest,
  visitor: Visitor,
  onProgress?: OnProgress,
): Promise<{ report: AuditReport; recording: Recording }> {
  checkRuleIds(input.disabled_rules);
  const probes = probesFor(RULES.filter(({ id }) => !input.disabled_rules?.includes(id)));
  const recording = await gather(input, probes, visitor, onProgress);
  return { report: judge(recording, { disabledRules: input.disabled_rules }), recording };
}
