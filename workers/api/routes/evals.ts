import { z } from 'zod';
import { auditQuerySchema } from '../../contract/audit-routes.ts';
import { pageQuerySchema } from '../../contract/common.ts';
import {
  draftInputSchema,
  draftSchema,
  evaluationInputSchema,
  evaluationListSchema,
  evaluationSchema,
} from '../../contract/evals.ts';
import { RequestError } from '../../core/request-error.ts';
import {
  cancelEvaluation,
  draftTasks,
  pastEvaluations,
  readEvaluation,
  removeEvaluation,
  resumeEvaluation,
  startEvaluation,
} from '../../services/evals.ts';
import { DOCUMENT_TYPES, documentResponse } from '../http/document.ts';
import { Resource } from '../http/router.ts';

export const evaluationRoutes = new Resource({ tag: 'Evaluations', needs: 'agent' });

evaluationRoutes.add('POST /evaluations', {
  summary: 'Measure how often models finish your tasks',
  description: 'Each trial is an agent run in a session of its own, and counts as one run of the daily limit.',
  body: evaluationInputSchema,
  reply: [202, z.object({ id: z.string() }), 'The evaluation has begun.'],
  handle: (c) => startEvaluation(c, c.body),
});

evaluationRoutes.add('POST /evaluations/draft', {
  summary: "Draft tasks from a store's catalog",
  body: draftInputSchema,
  reply: [200, draftSchema, 'It has only searched.'],
  handle: (c) => draftTasks(c, c.body),
});

evaluationRoutes.add('GET /evaluations', {
  summary: 'List past evaluations',
  query: pageQuerySchema,
  reply: [200, evaluationListSchema, 'Newest first. Each is kept for 30 days, and has its `models` once it has ended.'],
  handle: (c) => pastEvaluations(c, c.query),
});

evaluationRoutes.add('GET /evaluations/{id}', {
  summary: 'Read an evaluation, or wait for it',
  query: auditQuerySchema,
  reply: [200, evaluationSchema, 'The trials so far. Any `format` but JSON is a 409 until it has ended.'],
  otherTypes: DOCUMENT_TYPES,
  async handle(c) {
    const { format, wait } = c.query;
    const reply = await readEvaluation(c, c.params.id, wait);
    if (format === 'json') return reply;
    const { verdict } = reply;
    if (!verdict)
      throw new RequestError(409, 'evaluation_not_finished', 'It has not ended. Ask again with `wait`, in seconds.');
    const [{ DOCUMENTS }, { resultsOfEvaluation }] = await Promise.all([
      import('../../core/reporters/documents.ts'),
      import('../../core/evals/results.ts'),
    ]);
    const document = DOCUMENTS[format];
    return documentResponse(document.list(resultsOfEvaluation({ ...reply, verdict }, 'tasks')), document);
  },
});

evaluationRoutes.add('POST /evaluations/{id}/cancel', {
  summary: 'Stop an evaluation',
  reply: [200, evaluationSchema, 'Its trial has canceled what it had open. The finished trials are kept.'],
  handle: (c) => cancelEvaluation(c, c.params.id),
});

evaluationRoutes.add('POST /evaluations/{id}/resume', {
  summary: 'Go on with an evaluation that has ended',
  description: 'Send its request again. `trials`, `token_budget`, `min_pass_rate`, permissions and keys may differ.',
  body: evaluationInputSchema,
  reply: [202, z.object({ id: z.string() }), 'The trials that count are kept, and the rest are being run.'],
  handle: (c) => resumeEvaluation(c, c.params.id, c.body),
});

evaluationRoutes.add('DELETE /evaluations/{id}', {
  summary: 'Delete an evaluation, and the sessions of its trials',
  description: 'One that is running is first stopped.',
  reply: [204, 'It is gone.'],
  handle: (c) => removeEvaluation(c, c.params.id),
});
