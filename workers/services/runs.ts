import type { FollowUpInput, Run } from '../contract/runs.ts';
import { assertTakesFollowUp } from '../core/agent/progress.ts';
import { notFound } from '../core/request-error.ts';
import { findComparedRuns, findRun } from '../db/runs.ts';
import type { ServiceContext } from '../runtime/caller.ts';
import type { Remote } from '../runtime/objects.ts';
import { spendQuota } from '../runtime/quota.ts';
import { type SessionMethods, sessionObject } from '../runtime/sessions.ts';

async function sessionOf(context: ServiceContext, runId: string): Promise<Remote<SessionMethods>> {
  const place = await findRun(context.db, context.caller.workspaceId, runId);
  if (!place) throw notFound('run');
  return sessionObject(context, place.sessionId);
}

export async function readRun(context: ServiceContext, id: string, waitSeconds = 0): Promise<Run> {
  return (await sessionOf(context, id)).readRun(id, waitSeconds);
}

export async function answerApproval(
  context: ServiceContext,
  id: string,
  approvalId: string,
  approve: boolean,
): Promise<Run> {
  return (await sessionOf(context, id)).answerApproval(id, approvalId, approve);
}

export async function followUpRun(context: ServiceContext, id: string, input: FollowUpInput): Promise<Run> {
  const session = await sessionOf(context, id);
  assertTakesFollowUp(await session.readRun(id, 0));
  await spendQuota(context.env, context.caller, 'runs', 1);
  return session.followUpRun(id, input);
}

export async function cancelRun(context: ServiceContext, id: string): Promise<Run> {
  return (await sessionOf(context, id)).cancelRun(id);
}

export async function shareRun(context: ServiceContext, id: string): Promise<{ url: string }> {
  const session = await sessionOf(context, id);
  return { url: `${await session.share()}/runs/${id}` };
}

export async function readComparison(
  context: ServiceContext,
  id: string,
  waitSeconds = 0,
): Promise<{ id: string; runs: Run[] }> {
  const places = await findComparedRuns(context.db, context.caller.workspaceId, id);
  if (places.length === 0) throw notFound('comparison');
  const runs = places.map((run) => sessionObject(context, run.sessionId).readRun(run.id, waitSeconds));
  return { id, runs: await Promise.all(runs) };
}
