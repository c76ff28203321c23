import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { pageQuerySchema } from '../../contract/common.ts';
import {
  approvalInputSchema,
  comparisonInputSchema,
  comparisonSchema,
  followUpInputSchema,
  modelTableSchema,
  type Run,
  runInputSchema,
  runListSchema,
  runSchema,
  runWaitQuerySchema,
  startedRunSchema,
} from '../../contract/runs.ts';
import { shareSchema } from '../../contract/sessions.ts';
import { assertTakesFollowUp } from '../../core/agent/progress.ts';
import { limits, RETENTION_MS } from '../../core/limits.ts';
import { notFound, unsettle } from '../../core/refusal.ts';
import { findComparedRuns, findRun, listRuns, type RunPlace, tabulateModels } from '../../db/runs.ts';
import { spendQuota } from '../../runtime/quota.ts';
import type { RunCommand } from '../../runtime/runs.ts';
import { sessionObject } from '../../runtime/sessions.ts';
import type { ApiContext } from '../http/context.ts';
import { createRouter, idParams, jsonBody, jsonReply, refusals, requires } from '../http/router.ts';
import { startComparison, startRun } from '../start-run.ts';

export const runRoutes = createRouter();
const shared = { tags: ['Agent runs'], ...requires('agent') };

async function placeOf(c: ApiContext, id: string): Promise<RunPlace> {
  const place = await findRun(c.var.db, c.var.caller.workspaceId, id);
  if (!place) throw notFound('run');
  return place;
}

async function send(c: ApiContext, { id, sessionId }: RunPlace, command: RunCommand): Promise<Run> {
  return unsettle(await sessionObject(c.env, sessionId).commandRun(c.var.caller, id, command));
}

function reading(waitSeconds = 0): RunCommand {
  return { kind: 'read', waitMs: Math.min(waitSeconds, limits.waitSeconds) * 1000 };
}

runRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/runs',
    summary: 'Give a model a task at a store',
    request: { body: jsonBody(runInputSchema) },
    responses: {
      202: jsonReply(startedRunSchema, "The run has begun. Follow it on its session's timeline."),
      ...refusals,
    },
  }),
  async (c) => c.json(await startRun(c.env, c.var.caller, c.req.valid('json')), 202),
);

runRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/runs',
    summary: 'List past runs',
    request: { query: pageQuerySchema },
    responses: { 200: jsonReply(runListSchema, 'Newest first, as of their last change of status.'), ...refusals },
  }),
  async (c) => {
    const { items, next } = await listRuns(c.var.db, c.var.caller.workspaceId, c.req.valid('query'));
    return c.json({ runs: items, next }, 200);
  },
);

runRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/runs/{id}',
    summary: 'Read a run, or wait for it',
    request: { params: idParams, query: runWaitQuerySchema },
    responses: { 200: jsonReply(runSchema, 'The run.'), ...refusals },
  }),
  async (c) =>
    c.json(await send(c, await placeOf(c, c.req.valid('param').id), reading(c.req.valid('query').wait)), 200),
);

runRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/runs/{id}/approvals/{approval_id}',
    summary: 'Approve or decline a call that may place an order',
    request: { params: idParams.extend({ approval_id: idParams.shape.id }), body: jsonBody(approvalInputSchema) },
    responses: {
      200: jsonReply(
        runSchema,
        'The run goes on. An approval covers one order, or a tool of unknown effect for the session.',
      ),
      ...refusals,
    },
  }),
  async (c) => {
    const { id, approval_id: approvalId } = c.req.valid('param');
    return c.json(await send(c, await placeOf(c, id), { kind: 'approval', approvalId, ...c.req.valid('json') }), 200);
  },
);

runRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/runs/{id}/messages',
    summary: 'Send a follow-up to a run that has ended',
    request: { params: idParams, body: jsonBody(followUpInputSchema) },
    responses: { 202: jsonReply(runSchema, 'The run goes on, with its limits renewed.'), ...refusals },
  }),
  async (c) => {
    const place = await placeOf(c, c.req.valid('param').id);
    assertTakesFollowUp(await send(c, place, reading()));
    await spendQuota(c.env, c.var.caller, 'runs', 1);
    return c.json(await send(c, place, { kind: 'message', ...c.req.valid('json') }), 202);
  },
);

runRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/runs/{id}/cancel',
    summary: 'Cancel a run',
    request: { params: idParams },
    responses: { 200: jsonReply(runSchema, 'A call already on its way to the store is still recorded.'), ...refusals },
  }),
  async (c) => c.json(await send(c, await placeOf(c, c.req.valid('param').id), { kind: 'cancel' }), 200),
);

runRoutes.openapi(
  createRoute({
    ...shared,
    // It publishes the whole session, which is for those who may read the session.
    ...requires('inspect'),
    method: 'post',
    path: '/runs/{id}/share',
    summary: 'Share a run',
    request: { params: idParams },
    responses: {
      200: jsonReply(shareSchema, "A read-only replay. It is the session's share, and ends with it."),
      ...refusals,
    },
  }),
  async (c) => {
    const { id, sessionId } = await placeOf(c, c.req.valid('param').id);
    const url = unsettle(await sessionObject(c.env, sessionId).share(c.var.caller));
    return c.json({ url: `${url}/runs/${id}` }, 200);
  },
);

runRoutes.openapi(
  createRoute({
    ...shared,
    method: 'post',
    path: '/comparisons',
    summary: 'Run one task on up to four models or connections',
    request: { body: jsonBody(comparisonInputSchema) },
    responses: {
      202: jsonReply(z.object({ id: z.string(), runs: z.array(startedRunSchema) }), 'All the runs have begun.'),
      ...refusals,
    },
  }),
  async (c) => c.json(await startComparison(c.env, c.var.caller, c.req.valid('json')), 202),
);

runRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/comparisons/{id}',
    summary: 'Read a comparison, or wait for all its runs',
    request: { params: idParams, query: runWaitQuerySchema },
    responses: { 200: jsonReply(comparisonSchema, 'The runs, in the order given.'), ...refusals },
  }),
  async (c) => {
    const { id } = c.req.valid('param');
    const places = await findComparedRuns(c.var.db, c.var.caller.workspaceId, id);
    if (places.length === 0) throw notFound('comparison');
    const runs = await Promise.all(places.map((place) => send(c, place, reading(c.req.valid('query').wait))));
    return c.json({ id, runs }, 200);
  },
);

runRoutes.openapi(
  createRoute({
    ...shared,
    method: 'get',
    path: '/models',
    summary: "How each model has done in the workspace's runs",
    responses: { 200: jsonReply(modelTableSchema, 'The most used first.'), ...refusals },
  }),
  async (c) => {
    const since = new Date(Date.now() - RETENTION_MS).toISOString();
    return c.json({ models: await tabulateModels(c.var.db, c.var.caller.workspaceId, since) }, 200);
  },
);
