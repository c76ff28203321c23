import type { AuditReport } from '../../contract/audits.ts';
import { parseAddress } from '../http/address.ts';
import type { RequestContext } from '../inspect/request-context.ts';
import { RequestError } from '../request-error.ts';
import { probesFor } from '../rules/all.ts';
import type { Recording } from '../scenarios/recording.ts';
import { emptyRecording } from '../scenarios/recording.ts';
import { type AuditRequest, gather, type OnProgress } from './gather.ts';
import { judge, judgeWithScenarios } from './judge.ts';
import { chooseRules } from './rules.ts';
import { judgeUpgrade, laterVersion } from './upgrade-to.ts';

/**
 * Audits a store. The recording holds the exchanges that the findings point to.
 * `amongMany`, what does not suit this one store, such as a version that it lacks, makes it inconclusive and is not thrown.
 */
export async function audit(
  input: AuditRequest,
  requestContext: RequestContext,
  onProgress?: OnProgress,
  { amongMany = false } = {},
): Promise<{ report: AuditReport; recording: Recording }> {
  const probes = probesFor(chooseRules(input));
  const later = input.upgrade_to === undefined ? undefined : laterVersion(input.upgrade_to);
  try {
    const recording = await gather(input, probes, requestContext, onProgress);
    return {
      report: await (later ? judgeUpgrade(recording, later, input) : judgeWithScenarios(recording, input)),
      recording,
    };
  } catch (error) {
    if (!amongMany || !(error instanceof RequestError)) throw error;
    const empty = emptyRecording(
      parseAddress(input.domain, 'domain').host,
      new Date(requestContext.env.now()).toISOString(),
    );
    const recording = { ...empty, stopped: error.message };
    return { report: { ...judge(recording, input), note: error.message }, recording };
  }
}
