import type { Evaluation, EvaluationSettings, TrialResult } from '../contract/evals.ts';
import { hasEnded } from '../core/agent/progress.ts';
import type { OpenResource } from '../core/client/open-resources.ts';
import { judgeTrial } from '../core/evals/judge.ts';
import {
  nextTrial,
  notCounted,
  type Plan,
  type Progress,
  planEvaluation,
  runInputOf,
  trialAt,
  unpermitted,
  withResult,
} from '../core/evals/plan.ts';
import { reportOn } from '../core/evals/report.ts';
import { parseAddress } from '../core/http/address.ts';
import { RequestError } from '../core/request-error.ts';
import { connectionsTo } from '../db/connections.ts';
import { openDatabase } from '../db/database.ts';
import { deleteEvaluation, insertEvaluation, updateEvaluation } from '../db/evals.ts';
import { isInterruption, isOverload } from '../db/transient.ts';
import { newId } from '../runtime/ids.ts';
import { spendQuota } from '../runtime/quota.ts';
import { testStoresFor } from '../runtime/test-stores.ts';
import type { JobContext, JobDefinition, JobStep } from './definition.ts';
import { SessionTrial, type TrialPlace } from './eval-trial.ts';

const RETRY_MS = 1000;

interface Current extends TrialPlace {
  number: number;
  started?: boolean;
  /** Stored before the clean-up, which cancels the very things that were judged. */
  judged?: { result: TrialResult; open: OpenResource[] };
}

interface State extends Progress {
  current?: Current;
}

type Context = JobContext<OpenResource, State>;
type Stop = Pick<Evaluation, 'stopped'> & { why?: string };

/** Chooses the next trial, and where it will run. */
async function choose(plan: Plan, progress: Progress, { env, caller, signal }: Context): Promise<State | Stop> {
  if (signal.aborted) return { stopped: 'canceled' };
  const trial = nextTrial(plan, progress);
  if ('stopped' in trial) return trial;
  const { host, hostname } = parseAddress(plan.settings.domain, 'domain');
  const isTestStore = await testStoresFor(env, caller).has(hostname);
  const refused = unpermitted(plan, trial, isTestStore);
  if (refused) return withResult(progress, refused);
  try {
    await spendQuota(env, caller, 'runs', 1);
  } catch (error) {
    if (error instanceof RequestError) return { stopped: 'limit_reached', why: error.message };
    throw error;
  }
  // An account that was linked at a test store exists only in the workspace's own copy of it.
  const hasOwnStock = isTestStore && (await connectionsTo(openDatabase(env.DB), caller.workspaceId, host)).length === 0;
  return { ...progress, current: { number: trial.number, sessionId: newId('ses'), runId: newId('run'), hasOwnStock } };
}

/** Takes a trial one stage further: started, judged, cleaned up. Each stage is safe to repeat. */
async function advance(plan: Plan, progress: Progress, current: Current, job: Context): Promise<State> {
  const trial = trialAt(plan, current.number);
  const session = new SessionTrial(job, current, runInputOf(plan, trial, progress));
  if (current.judged) {
    const { result, open } = current.judged;
    return withResult(progress, { ...result, run_id: current.runId, left_behind: await session.cleanUp(open) });
  }
  if (!current.started) {
    if (!(await session.read())) await session.start(trial.number);
    return { ...progress, current: { ...current, started: true } };
  }
  const run = await session.follow();
  if (!run) return withResult(progress, notCounted(trial, 'Its session was deleted.'));
  if (!hasEnded(run)) return { ...progress, current };
  const judged = await judgeTrial({ plan, progress, trial, run, events: await session.events() }, session.ask);
  return { ...progress, current: { ...current, judged } };
}

async function step(settings: EvaluationSettings, job: Context): Promise<JobStep<Evaluation, State>> {
  const plan = planEvaluation(settings);
  const state = job.state ?? { runs: [], tokens: 0 };
  const { current, ...progress } = state;
  const moving = current ? advance(plan, progress, current, job) : choose(plan, progress, job);
  const next = await moving.catch(async (error: unknown) => {
    // A session is restarted apart from this object, and a server that is stopping sends no writes.
    const isStopping = error instanceof RequestError && error.data.code === 'stopping';
    if (!isStopping && !isInterruption(error) && !isOverload(error)) throw error;
    await scheduler.wait(RETRY_MS);
    return state;
  });
  const facts = { id: job.id, started_at: job.askedAt };
  if ('stopped' in next) {
    const report = reportOn(plan, progress, next.stopped);
    const note = [next.why, report.note].filter(Boolean).join(' ') || null;
    return { reply: { ...facts, status: 'finished', ...report, note, current_run_id: null } };
  }
  const running = next.current?.started ? next.current.runId : null;
  const report = reportOn(plan, next, null);
  return { next, reply: { ...facts, status: 'running', ...report, verdict: null, current_run_id: running } };
}

export const evaluationJob: JobDefinition<EvaluationSettings, Evaluation, OpenResource, State> = {
  step,
  emptyReply: ({ id, domain, askedAt }, status, note, soFar) => ({
    ...{ id, domain, started_at: askedAt, min_pass_rate: null, planned: 0, fingerprint: null, tokens: 0 },
    ...{ models: [], tasks: [], runs: [], left_behind: [] },
    ...soFar,
    status,
    stopped: null,
    verdict: status === 'failed' ? 'inconclusive' : null,
    note: note ?? null,
    current_run_id: null,
  }),
  insertRow: insertEvaluation,
  updateRow: updateEvaluation,
  deleteRow: deleteEvaluation,
};
