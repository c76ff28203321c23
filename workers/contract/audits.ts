import { z } from 'zod';
import {
  commercePlatformSchema,
  domainSchema,
  failureSchema,
  gradeSchema,
  jsonObjectSchema,
  ownerSchema,
  scoreFields,
  visitFields,
} from './common.ts';
import { allowToolsSchema } from './tools.ts';

const ruleIdsSchema = z.array(z.string().max(64)).max(512);

export const oauthClientSchema = z.strictObject({
  client_id: z.string().min(1).max(500),
  client_secret: z.string().min(1).max(500).optional(),
  redirect_uri: z.url().max(500),
});
export const baselineEntrySchema = z.object({
  fingerprint: z.string().max(8192),
  rule: z.string().optional(),
  message: z.string().optional(),
  seen_by: z.literal('test').optional().meta({ description: 'A test added it, so an audit never calls it fixed.' }),
});
export type BaselineEntry = z.infer<typeof baselineEntrySchema>;

export const auditInputSchema = z
  .strictObject({
    domain: domainSchema,
    query: z
      .string()
      .min(1)
      .max(256)
      .optional()
      .meta({ description: 'What to search for, before the built-in words.' }),
    item_id: z
      .string()
      .min(1)
      .max(1024)
      .optional()
      .meta({ description: 'The item to buy, for a store with no catalog.' }),
    allow_purchase: z.boolean().optional().meta({ description: 'Place a real order, paying with `payment`.' }),
    allow_tools: allowToolsSchema.optional(),
    payment: jsonObjectSchema
      .optional()
      .meta({ description: 'A payment instrument, `{instruments: [...]}`, or just `{token}`.' }),
    sandbox: z
      .boolean()
      .optional()
      .meta({ description: 'The store takes test payments: place as many orders as the rules need.' }),
    declined_payment: jsonObjectSchema
      .optional()
      .meta({ description: 'A payment, in the same forms, that should be declined.' }),
    oauth_client: oauthClientSchema
      .optional()
      .meta({ description: "A client that a local or sandbox store's OAuth server knows, to try that server with." }),
    discount_codes: z
      .array(z.string().trim().min(1).max(128))
      .max(10)
      .optional()
      .meta({ description: 'Codes that should work.' }),
    ucp_version: z.iso.date().optional().meta({ description: 'One of the versions that the store offers.' }),
    disabled_rules: ruleIdsSchema.optional().meta({ description: 'Rule ids to switch off.' }),
    only_rules: ruleIdsSchema.optional().meta({ description: 'Check just these, with the probes that they need.' }),
    max_requests: z.int().min(10).max(100_000).optional().meta({
      description: '100 by default at a public store. At a local store or a sandbox, all that the probes need.',
    }),
    deep: z
      .boolean()
      .optional()
      .meta({ description: 'Also read the whole catalog, and explore random sequences of calls.' }),
    seed: z
      .int()
      .min(0)
      .max(2 ** 31 - 1)
      .optional()
      .meta({ description: 'Repeats an exploration.' }),
    baseline: z
      .array(baselineEntrySchema)
      .max(2000)
      .optional()
      .meta({ description: "Known findings, which do not fail the run. An earlier audit's `findings` will do." }),
    upgrade_to: z.iso.date().optional().meta({ description: 'List only what would newly break at this version.' }),
    ...visitFields,
  })
  .meta({ id: 'AuditInput' });
export type AuditInput = z.infer<typeof auditInputSchema>;

const transportSchema = z.enum(['mcp', 'rest']);

const journeyStepSchema = z.object({
  step: z.enum(['search', 'product', 'cart', 'checkout', 'details', 'shipping', 'ready', 'order']),
  transport: transportSchema,
  status: z.enum(['pass', 'fail', 'skip']),
  detail: z.string(),
  exchange_id: z.string().nullable(),
});
export type JourneyStep = z.infer<typeof journeyStepSchema>;

const ruleFields = { rule: z.string(), title: z.string() };

export const findingSchema = z
  .object({
    ...ruleFields,
    severity: z.enum(['error', 'warning', 'info']),
    impact: z
      .enum(['blocks', 'money', 'privacy', 'conformance', 'advice'])
      .meta({ description: 'The harm that it does. The grade goes by that of the errors.' }),
    message: z.string(),
    fix: z.string(),
    spec: z.string(),
    path: z
      .string()
      .meta({ description: 'A JSON path into the payload, the profile or the tool list; `$` for all of it.' }),
    exchange_id: z.string().nullable().meta({ description: 'The first exchange that shows it.' }),
    transports: z.array(transportSchema).meta({ description: 'Where it was seen; empty for the profile.' }),
    occurrences: z.int(),
    exchange_ids: z.array(z.string()).meta({ description: 'That exchange, after those that led up to it.' }),
    consequences: z
      .array(z.string())
      .meta({ description: 'The rules that fail because of it. They are not findings of their own.' }),
    reproduce: z.string().meta({ description: 'A shell command that shows it again.' }),
    fingerprint: z.string().meta({ description: 'The same in every audit that finds this fault in these places.' }),
    known: z.boolean().meta({ description: 'It is in the baseline.' }),
    owner: ownerSchema.optional(),
    scenario: z
      .string()
      .optional()
      .meta({ description: 'For a failure found by exploration, a scenario file that repeats it.' }),
  })
  .meta({ id: 'Finding' });
export type Finding = z.infer<typeof findingSchema>;

const costSchema = z.object({
  tokens: z.int().meta({ description: 'The tool list, and every reply of the journey over one transport.' }),
  method: z.string(),
  tools: z.array(
    z.object({
      name: z.string().meta({ description: 'A tool, or `tools/list`.' }),
      calls: z.int(),
      tokens: z.int(),
      heaviest_fields: z.array(z.object({ path: z.string(), tokens: z.int() })),
    }),
  ),
});
export type Cost = z.infer<typeof costSchema>;

export const verdictSchema = z.enum(['pass', 'fail', 'inconclusive']).meta({
  description: '`inconclusive`: no error was found, but the audit could not finish its checks. `note` says why.',
});

export type Verdict = z.infer<typeof verdictSchema>;

const leftBehindSchema = z
  .array(z.object({ kind: z.enum(['cart', 'checkout', 'booking', 'order']), id: z.string() }))
  .meta({ description: 'Orders placed, and whatever is not canceled.' });

export const auditReportSchema = z
  .object({
    verdict: verdictSchema,
    ok: z.boolean().meta({ description: 'True only when the verdict is `pass`.' }),
    note: z.string().nullable().meta({ description: 'What kept the audit from looking, and what to do about it.' }),
    failure: failureSchema.optional().meta({ description: 'Why the store could not be audited at all.' }),
    domain: z.string(),
    version: z.string().nullable(),
    commerce_platform: commercePlatformSchema.optional(),
    grade: gradeSchema.nullable().meta({
      description: 'Null when the verdict is `inconclusive`, or the audit was stopped before it reached payment.',
    }),
    score: scoreFields.score.nullable(),
    reached: z.enum(['none', 'search', 'product', 'cart', 'checkout', 'order']),
    journey: z.array(journeyStepSchema),
    findings: z.array(findingSchema).meta({ description: 'By harm, then by where the journey meets them.' }),
    fixed: z.array(baselineEntrySchema).meta({ description: 'What the baseline has and the store no longer does.' }),
    passed: z.array(z.object(ruleFields)),
    not_checked: z.array(
      z.object({
        ...ruleFields,
        reason: z.string(),
        applies: z
          .boolean()
          .meta({ description: 'False for a rule of another version, or of a capability that is not declared.' }),
      }),
    ),
    coverage: z.object({
      products_checked: z.int(),
      products_total: z.int().nullable(),
      untested_capabilities: z.array(z.string()).meta({ description: 'Declared, but touched by no call or rule.' }),
    }),
    disabled_rules: z.array(z.string()),
    cost: costSchema,
    left_behind: leftBehindSchema,
    requests: z.int(),
    started_at: z.string(),
    duration_ms: z.number(),
  })
  .meta({ id: 'AuditReport' });
export type AuditReport = z.infer<typeof auditReportSchema>;

const auditProgressSchema = z.object({
  requests: z.int(),
  activity: z.string().meta({ description: 'The latest call, such as `create_checkout over MCP`.' }),
  journey: z.array(journeyStepSchema).meta({ description: 'The steps taken so far.' }),
  left_behind: leftBehindSchema,
});
export type AuditProgress = z.infer<typeof auditProgressSchema>;

/** An audit as the API holds it. What only a report has is null or empty until it has finished. */
export const auditSchema = auditReportSchema
  .extend({
    id: z.string(),
    status: z.enum(['queued', 'running', 'finished', 'failed']),
    ok: z.boolean().nullable(),
    verdict: verdictSchema.nullable(),
    coverage: auditReportSchema.shape.coverage.optional(),
    progress: auditProgressSchema.optional(),
  })
  .meta({ id: 'Audit' });
