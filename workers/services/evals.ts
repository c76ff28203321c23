import type { PageQuery } from '../contract/common.ts';
import type { Draft, DraftSettings, Evaluation, EvaluationList, EvaluationSettings } from '../contract/evals.ts';
import type { Plan } from '../core/evals/plan.ts';
import { parseAddress } from '../core/http/address.ts';
import { fromJson } from '../core/json-text.ts';
import { limits } from '../core/limits.ts';
import { invalidField, RequestError } from '../core/request-error.ts';
import { formatCount, plural } from '../core/text.ts';
import { listEvaluations } from '../db/evals.ts';
import { named } from '../db/paging.ts';
import { findComparedRuns } from '../db/runs.ts';
import type { ServiceContext } from '../runtime/caller.ts';
import { newId } from '../runtime/ids.ts';
import { type JobMethods, jobObject } from '../runtime/jobs.ts';
import type { Remote } from '../runtime/objects.ts';
import { spendQuota, usageToday } from '../runtime/quota.ts';
import { createRequestContext } from '../runtime/request-context.ts';
import { sessionObject } from '../runtime/sessions.ts';
import { checkContender } from './start-run.ts';

function evaluationObject({ env, caller }: ServiceContext, id: string): Remote<JobMethods> {
  return jobObject(env, { kind: 'evaluation', id, caller });
}

/** Each trial is taken from the quota as it starts, so one that is never run costs nothing. */
async function checkQuota({ env, caller }: ServiceContext, trials: number): Promise<void> {
  await spendQuota(env, caller, 'runs', 0);
  const { used, limit } = (await usageToday(env, caller)).runs;
  if (limit === null || used + trials <= limit) return;
  const detail = `Each of these ${trials} trials is a run, and today's limit leaves ${plural(limit - used, 'run')}. Ask for fewer, or use the command.`;
  throw new RequestError(429, 'daily_limit_reached', detail);
}

async function checkPlan(context: ServiceContext, { settings, size }: Plan, done = 0): Promise<void> {
  if (size > limits.evaluationTrials) {
    const detail = `That makes ${formatCount(size)} trials in all, and here an evaluation may have ${limits.evaluationTrials}. The command has no such limit.`;
    throw invalidField('trials', detail);
  }
  for (const [index, model] of settings.models.entries())
    for (const connection of settings.connections)
      await checkContender(context, { model, connection }, `models.${index}`);
  await checkQuota(context, size - done);
}

export async function startEvaluation(context: ServiceContext, settings: EvaluationSettings): Promise<{ id: string }> {
  await checkPlan(context, (await import('../core/evals/plan.ts')).planEvaluation(settings));
  const id = newId('evl');
  await evaluationObject(context, id).start(parseAddress(settings.domain, 'domain').host, settings);
  return { id };
}

/** The request is given again, since an evaluation that has ended keeps no key or header. */
export async function resumeEvaluation(
  context: ServiceContext,
  id: string,
  settings: EvaluationSettings,
): Promise<{ id: string }> {
  const { planEvaluation, progressFrom } = await import('../core/evals/plan.ts');
  const [plan, earlier] = [planEvaluation(settings), await readEvaluation(context, id)];
  const progress = progressFrom(earlier, plan);
  await checkPlan(context, plan, progress.runs.length);
  await evaluationObject(context, id).resume(settings, progress);
  return { id };
}

export async function pastEvaluations({ db, caller }: ServiceContext, page: PageQuery): Promise<EvaluationList> {
  return named('evaluations', await listEvaluations(db, caller.workspaceId, page));
}

export async function readEvaluation(context: ServiceContext, id: string, waitSeconds = 0): Promise<Evaluation> {
  return fromJson(await evaluationObject(context, id).read(waitSeconds));
}

export async function cancelEvaluation(context: ServiceContext, id: string): Promise<Evaluation> {
  return fromJson(await evaluationObject(context, id).cancel());
}

/** Its trials' sessions go with it. */
export async function removeEvaluation(context: ServiceContext, id: string): Promise<void> {
  await evaluationObject(context, id).remove();
  const trials = await findComparedRuns(context.db, context.caller.workspaceId, id);
  await Promise.allSettled(trials.map(({ sessionId }) => sessionObject(context, sessionId).remove()));
}

export async function draftTasks({ env, caller }: ServiceContext, settings: DraftSettings): Promise<Draft> {
  return (await import('../core/evals/draft.ts')).draftTasks(settings, createRequestContext(env, caller));
}
