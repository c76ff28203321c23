import { z } from 'zod';
import { pageQuerySchema } from '../../contract/common.ts';
import {
  approvalInputSchema,
  comparisonInputSchema,
  comparisonSchema,
  followUpInputSchema,
  modelTableSchema,
  runInputSchema,
  runListSchema,
  runSchema,
  runWaitQuerySchema,
  startedRunSchema,
} from '../../contract/runs.ts';
import { shareSchema } from '../../contract/sessions.ts';
import { RETENTION_MS } from '../../core/limits.ts';
import { named } from '../../db/paging.ts';
import { listRuns, tabulateModels } from '../../db/runs.ts';
import { answerApproval, cancelRun, followUpRun, readComparison, readRun, shareRun } from '../../services/runs.ts';
import { startComparison, startRun } from '../../services/start-run.ts';
import { Resource } from '../http/router.ts';

export const runRoutes = new Resource({ tag: 'Agent runs', needs: 'agent' });

runRoutes.add('POST /runs', {
  summary: 'Give a model a task at a store',
  body: runInputSchema,
  reply: [202, startedRunSchema, "The run has begun. Follow it on its session's timeline."],
  handle: (c) => startRun(c, c.body),
});

runRoutes.add('GET /runs', {
  summary: 'List past runs',
  description: 'Trials are left out: their evaluation lists them.',
  query: pageQuerySchema,
  reply: [200, runListSchema, 'Newest first, as of their last change of status.'],
  handle: async (c) => named('runs', await listRuns(c.db, c.caller.workspaceId, c.query)),
});

runRoutes.add('GET /runs/{id}', {
  summary: 'Read a run, or wait for it',
  query: runWaitQuerySchema,
  reply: [200, runSchema, 'The run.'],
  handle: (c) => readRun(c, c.params.id, c.query.wait),
});

runRoutes.add('POST /runs/{id}/approvals/{approval_id}', {
  summary: 'Approve or decline a call that may place an order',
  body: approvalInputSchema,
  example: { approve: false },
  reply: [
    200,
    runSchema,
    'The run goes on. An approval covers one order, or a tool of unknown effect for the session.',
  ],
  handle: (c) => answerApproval(c, c.params.id, c.params.approval_id, c.body.approve),
});

runRoutes.add('POST /runs/{id}/messages', {
  summary: 'Send a follow-up to a run that has ended',
  body: followUpInputSchema,
  example: { text: 'Find tulips.' },
  reply: [202, runSchema, 'The run goes on, with its limits renewed.'],
  handle: (c) => followUpRun(c, c.params.id, c.body),
});

runRoutes.add('POST /runs/{id}/cancel', {
  summary: 'Cancel a run',
  reply: [200, runSchema, 'A call already on its way to the store is still recorded.'],
  handle: (c) => cancelRun(c, c.params.id),
});

runRoutes.add('POST /runs/{id}/share', {
  // It publishes the whole session, which is for those who may read the session.
  needs: 'inspect',
  summary: 'Share a run',
  reply: [200, shareSchema, "A read-only replay. It is the session's share, and ends with it."],
  handle: (c) => shareRun(c, c.params.id),
});

runRoutes.add('POST /comparisons', {
  summary: 'Run one task on up to four models or connections',
  body: comparisonInputSchema,
  example: {
    domain: 'flower-shop.local',
    task: 'Find red roses.',
    runs: [
      { model: 'scripted', connection: 'mcp' },
      { model: 'scripted', connection: 'rest' },
    ],
  },
  reply: [202, z.object({ id: z.string(), runs: z.array(startedRunSchema) }), 'All the runs have begun.'],
  handle: (c) => startComparison(c, c.body),
});

runRoutes.add('GET /comparisons/{id}', {
  summary: 'Read a comparison, or wait for all its runs',
  query: runWaitQuerySchema,
  reply: [200, comparisonSchema, 'The runs, in the order given.'],
  handle: (c) => readComparison(c, c.params.id, c.query.wait),
});

runRoutes.add('GET /models', {
  summary: "How each model has done in the workspace's runs",
  reply: [200, modelTableSchema, 'The most used first.'],
  async handle(c) {
    const since = new Date(Date.now() - RETENTION_MS).toISOString();
    return { models: await tabulateModels(c.db, c.caller.workspaceId, since) };
  },
});
