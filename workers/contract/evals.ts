import { z } from 'zod';
import { auditReportSchema, verdictSchema } from './audits.ts';
import { nextCursorSchema, timestampSchema } from './common.ts';
import { blameSchema, runInputSchema, runSchema } from './runs.ts';

const connectionSchema = runSchema.shape.connection;
const leftBehindSchema = auditReportSchema.shape.left_behind;
const storeSchema = runInputSchema.pick({ domain: true, headers: true, timeout_ms: true });
const sandboxSchema = z
  .boolean()
  .default(false)
  .meta({ description: 'The store takes test payments, so trials may place orders.' });

export const evaluationInputSchema = storeSchema
  .extend({
    tasks: z.string().min(1).max(262_144).meta({
      description: 'The text of a task file.',
      example: 'tasks: [{ task: Take one small glass vase to checkout, expect: { outcome: checkout_reached } }]',
    }),
    models: z.array(runInputSchema.shape.model.unwrap()).min(1).max(8).default(['scripted']),
    connections: z.array(connectionSchema).min(1).max(4).default(['auto']),
    trials: z.int().min(1).max(1000).default(3).meta({ description: 'For each task, model and connection.' }),
    min_pass_rate: z.number().min(0).max(1).optional(),
    token_budget: z.int().min(1).default(5_000_000).meta({ description: 'Input and output, for all the trials.' }),
    max_turns: z.int().min(1).max(100).default(24).meta({ description: 'For each trial.' }),
    max_tokens: z.int().min(1).default(250_000).meta({ description: 'For each trial.' }),
    sandbox: sandboxSchema,
    ...runInputSchema.pick({ allow_tools: true, buyer_context: true }).shape,
  })
  .meta({ id: 'EvaluationInput' });
export type EvaluationSettings = z.output<typeof evaluationInputSchema>;
export type EvaluationInput = z.input<typeof evaluationInputSchema>;

export const trialResultSchema = z
  .object({
    number: z.int().meta({ description: 'Its place in the evaluation, from 1.' }),
    task: z.string(),
    task_number: z.int(),
    model: z.string().meta({ description: '`scripted`, or PROVIDER:NAME.' }),
    connection: connectionSchema,
    passed: z.boolean(),
    counted: z.boolean().meta({
      description: "False when it says nothing of the model or the store, as after a provider's outage.",
    }),
    reason: z.string().nullable().meta({ description: 'Why it did not pass.' }),
    blame: blameSchema.nullable().meta({ description: 'Null when it passed.' }),
    turns: z.int(),
    tokens: z.int(),
    duration_ms: z.number().meta({ description: 'Spent waiting for the model and the store.' }),
    run_id: z.string().nullable().meta({ description: 'Null from the command and the library, or if it never began.' }),
    left_behind: leftBehindSchema,
  })
  .meta({ id: 'TrialResult' });
export type TrialResult = z.infer<typeof trialResultSchema>;

const passRateSchema = z.object({
  connection: connectionSchema,
  trials: z.int().meta({ description: 'Those that count.' }),
  passed: z.int(),
  pass_rate: z.number().nullable().meta({ description: 'From 0 to 1. Null when no trial counts.' }),
  interval: z.array(z.number()).length(2).meta({ description: "The low and high ends of Wilson's 95% interval." }),
});
export type PassRate = z.infer<typeof passRateSchema>;

const modelResultSchema = z
  .object({
    name: z.string(),
    ...passRateSchema.shape,
    verdict: verdictSchema,
    not_counted: z.int(),
    not_run: z.int(),
    failures: z.record(blameSchema, z.int()).meta({ description: 'The trials that did not pass, counted or not.' }),
    tokens: z.int().meta({ description: 'Input and output, of all its trials.' }),
    mean_tokens: z.int().nullable().meta({ description: 'Of a trial that counts.' }),
    mean_ms: z.int().nullable(),
  })
  .meta({ id: 'ModelResult', description: 'One model over one connection.' });
export type ModelResult = z.infer<typeof modelResultSchema>;

export const evaluationReportSchema = z.object({
  verdict: verdictSchema,
  domain: z.string(),
  fingerprint: z.string().nullable().meta({
    description: 'Of the store, tasks, models, connections and limits of a trial. Null until it has begun.',
  }),
  min_pass_rate: z.number().nullable(),
  planned: z.int().meta({ description: 'Tasks × models × connections × trials.' }),
  stopped: z.enum(['token_budget', 'canceled', 'limit_reached']).nullable(),
  note: z.string().nullable(),
  tokens: z.int(),
  models: z.array(modelResultSchema),
  tasks: z.array(
    z.object({
      task: z.string(),
      line: z.int(),
      models: z.array(passRateSchema.extend({ name: z.string() })).meta({ description: 'In the order of `models`.' }),
    }),
  ),
  runs: z.array(trialResultSchema),
  left_behind: leftBehindSchema,
});
export type EvaluationReport = z.infer<typeof evaluationReportSchema>;

export const evaluationSchema = z
  .object({
    id: z.string(),
    status: z.enum(['queued', 'running', 'finished', 'failed']),
    started_at: timestampSchema,
    ...evaluationReportSchema.shape,
    verdict: verdictSchema.nullable().meta({ description: 'Null until it has ended.' }),
    current_run_id: z.string().nullable().meta({ description: 'The run of the trial that is under way.' }),
  })
  .meta({ id: 'Evaluation', description: 'One that was canceled or ran out of budget is `finished`, and `stopped`.' });
export type Evaluation = z.infer<typeof evaluationSchema>;

const evaluationSummarySchema = evaluationSchema
  .pick({ id: true, status: true, verdict: true, domain: true, models: true, started_at: true })
  .meta({ id: 'EvaluationSummary' });
export type EvaluationSummary = z.infer<typeof evaluationSummarySchema>;

export const evaluationListSchema = z
  .object({ evaluations: z.array(evaluationSummarySchema), next: nextCursorSchema })
  .meta({ id: 'EvaluationList' });
export type EvaluationList = z.infer<typeof evaluationListSchema>;

export const draftInputSchema = storeSchema
  .extend({
    count: z.int().min(1).max(50).default(5).meta({ description: 'The most tasks to write.' }),
    query: z.string().trim().min(1).max(200).optional().meta({ description: 'What to search the catalog for.' }),
    sandbox: sandboxSchema,
  })
  .meta({ id: 'DraftInput' });
export type DraftSettings = z.output<typeof draftInputSchema>;
export type DraftInput = z.input<typeof draftInputSchema>;

export const draftSchema = z
  .object({
    ok: z.boolean(),
    tasks: z.string().nullable().meta({ description: 'The text of a task file.' }),
    note: z.string().nullable().meta({ description: 'Why there is none.' }),
  })
  .meta({ id: 'TaskDraft' });
export type Draft = z.infer<typeof draftSchema>;
