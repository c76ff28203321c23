import { z } from 'zod';
import {
  buyerContextSchema,
  domainSchema,
  failureSchema,
  jsonObjectSchema,
  nextCursorSchema,
  timestampSchema,
  visitFields,
} from './common.ts';
import { noteSchema } from './discover.ts';
import { allowToolsSchema } from './tools.ts';

export const providerSchema = z.enum([
  'openai',
  'anthropic',
  'google',
  'openrouter',
  'workers-ai',
  'openai-compatible',
]);
export type Provider = z.infer<typeof providerSchema>;

const baseUrlSchema = z
  .string()
  .trim()
  .min(1)
  .max(2048)
  .meta({
    description:
      "Replaces the provider's own address. `openai-compatible` needs one, such as `http://localhost:11434/v1`, and so " +
      'does `workers-ai`: `https://api.cloudflare.com/client/v4/accounts/ACCOUNT_ID/ai`.',
  });
const apiKeySchema = z
  .string()
  .trim()
  .max(4096)
  .regex(/^[\x21-\x7e]+$/, 'A key is one word of ASCII text');

const modelNameFields = { provider: providerSchema, name: z.string().trim().min(1).max(200) };

const modelChoiceSchema = z
  .union(
    [
      z.literal('scripted'),
      z.strictObject({
        ...modelNameFields,
        base_url: baseUrlSchema.optional(),
        api_key: apiKeySchema.optional().meta({ description: "For this run. Without it, the workspace's saved key." }),
      }),
    ],
    { error: `Give "scripted", or {provider, name} with a provider among ${providerSchema.options.join(', ')}` },
  )
  .meta({ id: 'ModelChoice', description: '`scripted` is a fixed script, not a model, and needs no key.' });
export type ModelChoice = z.infer<typeof modelChoiceSchema>;

const modelNameSchema = z.union([z.literal('scripted'), z.object(modelNameFields)]);
export type ModelName = z.infer<typeof modelNameSchema>;

const connectionSchema = z.enum(['auto', 'mcp', 'rest', 'webmcp']);
export type Connection = z.infer<typeof connectionSchema>;

const messageTextSchema = z.string().trim().min(1).max(8000);
const contenderFields = { model: modelChoiceSchema.default('scripted'), connection: connectionSchema.default('auto') };
const { session_id, ...storeFields } = visitFields;

const taskFields = {
  domain: domainSchema,
  task: messageTextSchema.meta({ example: 'Find red roses and go to checkout.' }),
  max_turns: z
    .int()
    .min(1)
    .max(100)
    .optional()
    .meta({ description: 'Requests to the model, for each message: 8 by default, or 24 steps of the script.' }),
  max_tokens: z.int().min(1).default(250_000).meta({ description: 'Input and output together, for each message.' }),
  allow_purchase: z.boolean().default(false),
  allow_tools: allowToolsSchema.optional(),
  buyer_context: buyerContextSchema.optional(),
  ...storeFields,
};

export const runInputSchema = z
  .strictObject({ ...taskFields, ...contenderFields, session_id })
  .meta({ id: 'RunInput' });
export type RunInput = z.infer<typeof runInputSchema>;

export const startedRunSchema = z.object({ id: z.string(), session_id: z.string() }).meta({ id: 'StartedRun' });
export type StartedRun = z.infer<typeof startedRunSchema>;

const tokenCountSchema = z.object({ input: z.int(), output: z.int() });
export type TokenCount = z.infer<typeof tokenCountSchema>;

const outcomeSchema = z.enum(['none', 'search_only', 'cart_created', 'checkout_reached', 'purchased']);
export type Outcome = z.infer<typeof outcomeSchema>;

const errorTypeSchema = z.enum(['provider_error', 'model_refusal', 'turn_limit', 'token_limit', 'no_webmcp_tools']);

export const blameSchema = z.enum(['store', 'model', 'provider', 'cartwright']);
export type Blame = z.infer<typeof blameSchema>;

const runErrorSchema = z
  .object({ ...noteSchema.shape, blame: blameSchema })
  .meta({ id: 'RunError', description: 'Why a run failed, whose fault it was, and what to change.' });
export type RunError = z.infer<typeof runErrorSchema>;

const callEvidenceSchema = z
  .object({
    call: z.string().meta({ description: 'The turn, a full stop, and the place in that turn from 0.' }),
    tool: z.string(),
    valid: z.boolean().meta({ description: 'By the schemas, ids and statuses that the model had been shown.' }),
    mistakes: z.array(z.string()).meta({ description: 'Why it was not valid.' }),
    result: z.enum(['accepted', 'declined', 'refused', 'failed', 'not_sent']).meta({
      description: '`declined` is a proper no, such as out of stock. `failed` is no answer, or a crash.',
    }),
    code: z.string().nullable(),
    message: z.string().nullable().meta({ description: "What went wrong, often in the store's own words." }),
    blame: blameSchema.nullable(),
  })
  .meta({ id: 'CallEvidence', description: 'Whether a call was valid, and what the store then did.' });
export type CallEvidence = z.infer<typeof callEvidenceSchema>;

const endingFields = {
  status: z.enum(['queued', 'running', 'waiting', 'finished', 'failed', 'cancelled']),
  outcome: outcomeSchema.meta({ description: "The furthest that the store's own replies show the task to have got." }),
  blame: blameSchema.nullable().meta({
    description: 'Whose fault it is that the task went wrong, even if it `finished`. Null when nothing did.',
  }),
};

const runSummarySchema = z
  .object({
    id: z.string(),
    session_id: z.string(),
    comparison_id: z.string().nullable(),
    domain: z.string(),
    task: z.string(),
    model: modelNameSchema,
    connection: connectionSchema,
    ...endingFields,
    error_type: errorTypeSchema.nullable(),
    turns: z.int(),
    tokens: tokenCountSchema,
    time: z.object({ model_ms: z.number(), store_ms: z.number() }),
    created_at: timestampSchema,
  })
  .meta({ id: 'RunSummary' });
export type RunSummary = z.infer<typeof runSummarySchema>;

export const runSchema = z
  .object({
    ...runSummarySchema.shape,
    pending: z
      .object({
        id: z.string(),
        tool: z.string(),
        arguments: jsonObjectSchema,
        needs: z.enum(['allow_tools', 'allow_purchase']).optional().meta({
          description: 'Approving `allow_tools` allows the tool for the session. Approving an order covers one call.',
        }),
      })
      .nullable()
      .meta({ description: 'A call that may place an order, held until someone approves or declines it.' }),
    error: runErrorSchema.nullable(),
    failure: failureSchema.optional().meta({ description: 'Set when the run could not connect to the store.' }),
    problems: z.array(z.object({ ...noteSchema.shape, tool: z.string() })),
    answer: z.string().nullable(),
    diagnosis: noteSchema.nullable().meta({ description: 'The reason for `blame`, and what to change.' }),
    evidence: z.array(callEvidenceSchema).meta({ description: "The latest task's last 50 calls, once it has ended." }),
    tasks: z.array(z.object(endingFields)).meta({
      description: "The ending of the task and of each follow-up. The run's own members are those of the last.",
    }),
  })
  .meta({ id: 'Run' });
export type Run = z.infer<typeof runSchema>;

const recordedRunSchema = runSchema
  .partial({ blame: true, diagnosis: true, evidence: true, tasks: true })
  .meta({ id: 'RecordedRun', description: 'A run as it stood. Release 0.1.0 recorded no blame or evidence.' });
export type RecordedRun = z.infer<typeof recordedRunSchema>;

export const runWaitQuerySchema = z.object({
  wait: z.coerce
    .number()
    .min(0)
    .default(0)
    .meta({ description: 'Seconds to wait for an end or an approval, up to 120.' }),
});

export const runListSchema = z
  .object({ runs: z.array(runSummarySchema), next: nextCursorSchema })
  .meta({ id: 'RunList' });
export type RunList = z.infer<typeof runListSchema>;

export const approvalInputSchema = z.strictObject({ approve: z.boolean() }).meta({ id: 'ApprovalInput' });
export const followUpInputSchema = z
  .strictObject({ text: messageTextSchema, buyer_context: buyerContextSchema.optional() })
  .meta({ id: 'FollowUpInput', description: "A `buyer_context` replaces the run's from here on." });
export type FollowUpInput = z.infer<typeof followUpInputSchema>;

export const comparisonInputSchema = z
  .strictObject({ ...taskFields, runs: z.array(z.strictObject(contenderFields)).min(2).max(4) })
  .meta({
    id: 'ComparisonInput',
    description: 'One task for two to four models or connections, each in its own session.',
  });
export type ComparisonInput = z.infer<typeof comparisonInputSchema>;

export const comparisonSchema = z.object({ id: z.string(), runs: z.array(runSchema) }).meta({ id: 'Comparison' });
export type Comparison = z.infer<typeof comparisonSchema>;

export const modelTableSchema = z
  .object({
    models: z.array(
      z.object({
        model: modelNameSchema,
        runs: z.int(),
        reached_checkout: z.int(),
        failed: z.int(),
        blamed: z.int().meta({ description: 'Runs that have a `blame`, whether they failed or finished.' }),
        mean_turns: z.number(),
        mean_tokens: z.number(),
        mean_ms: z.number(),
      }),
    ),
  })
  .meta({ id: 'ModelTable', description: "The workspace's finished and failed runs of the last 30 days, by model." });
export type ModelTable = z.infer<typeof modelTableSchema>;

export const modelKeyInputSchema = z
  .strictObject({ api_key: apiKeySchema, base_url: baseUrlSchema.optional() })
  .meta({ id: 'ModelKeyInput', description: 'A saved key is only ever sent to the address that it was saved with.' });
export type ModelKeyInput = z.infer<typeof modelKeyInputSchema>;

export const modelKeySchema = z
  .object({
    provider: providerSchema,
    base_url: z.string().nullable(),
    hint: z.string().meta({ description: 'The last four characters of a long key.' }),
    created_at: timestampSchema,
  })
  .meta({ id: 'ModelKey' });
export type ModelKey = z.infer<typeof modelKeySchema>;

export const modelKeyListSchema = z.object({ keys: z.array(modelKeySchema) }).meta({ id: 'ModelKeyList' });

/** The members of each kind of timeline event that a run adds. Its calls are ordinary `call` events. */
export const runEventFields = {
  run_message: { text: z.string().meta({ description: 'The task, or a follow-up.' }) },
  run_ready: {
    system_prompt: z.string().meta({ description: 'What a model is told. The script does not read it.' }),
    prompt_variant: z.string(),
    tool_count: z.int(),
    tool_tokens: z.int().meta({ description: 'Estimated cost of the tool definitions, paid on each turn.' }),
  },
  run_turn: {
    turn: z.int(),
    text: z.string(),
    tools: z.array(z.string()).meta({ description: 'The tools that the model asked for.' }),
    cut_off: z.boolean(),
    tokens: tokenCountSchema,
    estimated: z.boolean().meta({ description: 'The provider reported no usage, so `tokens` is our estimate.' }),
    duration_ms: z.number(),
  },
  run_skipped_call: { tool: z.string(), arguments: jsonObjectSchema, reason: noteSchema },
  run_status: { run: recordedRunSchema },
};
