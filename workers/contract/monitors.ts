import { z } from 'zod';
import {
  domainSchema,
  exchangeSchema,
  failureSchema,
  gradeSchema,
  nextCursorSchema,
  outcomeFields,
  ownerSchema,
  pageLimitSchema,
  timestampSchema,
} from './common.ts';
import { scenarioTextSchema } from './tests.ts';

const depthSchema = z.enum(['health', 'tools', 'audit']).meta({
  description:
    'The profile and one harmless read; those and the tool list; or all three and an audit, which never places an order.',
});
export type Depth = z.infer<typeof depthSchema>;

const stateSchema = z.enum(['pending', 'up', 'down']);
export type MonitorState = z.infer<typeof stateSchema>;

const settingFields = {
  domain: domainSchema,
  interval_minutes: z.int().min(5).max(1440).meta({ description: 'At least 60 for an audit or a scenario.' }),
  depth: depthSchema.optional(),
  webhook_url: z.string().min(1).max(2048).nullable().optional(),
  scenario: scenarioTextSchema
    .nullable()
    .optional()
    .meta({ description: 'A scenario file to run at each check. A missed expectation is a failed check.' }),
  public: z.boolean().optional().meta({ description: 'Whether it has a badge and a status page. On by default.' }),
  paused: z.boolean().optional(),
};

export const monitorInputSchema = z.strictObject(settingFields).meta({ id: 'MonitorInput' });
export type MonitorInput = z.infer<typeof monitorInputSchema>;

export const monitorPatchSchema = z.strictObject(settingFields).partial().meta({ id: 'MonitorPatch' });
export type MonitorPatch = z.infer<typeof monitorPatchSchema>;

const changeSchema = z.object({ kind: z.string(), message: z.string(), breaking: z.boolean() }).meta({
  id: 'Change',
  description: 'One difference from the last check. A breaking one can stop an agent that worked.',
});
export type Change = z.infer<typeof changeSchema>;

const beatSchema = z.object({
  ok: z.boolean(),
  grade: gradeSchema.nullable().meta({ description: 'The worst grade at this depth. Null when down or inconclusive.' }),
  latency_ms: z.number().meta({ description: 'How long the profile, the read, and the tool list if asked for, took.' }),
  checked_at: timestampSchema,
});
export type Beat = z.infer<typeof beatSchema>;

export const monitorResultSchema = z
  .object({
    id: z.string(),
    ...beatSchema.shape,
    failure: failureSchema.optional(),
    note: z.string().optional().meta({ description: 'What kept the check from looking, and what to do about it.' }),
    reason: z.string().optional().meta({ description: 'The finding that holds the grade below A.' }),
    report_id: z.string().optional().meta({ description: 'Set with a `failure`, a `note` or a `reason`.' }),
    changes: z.array(changeSchema),
    tries: z.int().meta({ description: 'A store that was not already down gets a second try.' }),
    manifest_hash: z.string().nullable(),
  })
  .meta({ id: 'MonitorResult' });
export type MonitorResult = z.infer<typeof monitorResultSchema>;

const checkFindingSchema = z.object({
  rule: z.string(),
  severity: z.enum(['error', 'warning', 'info']),
  message: z.string(),
  fix: z.string(),
  owner: ownerSchema.optional(),
  exchange_ids: z.array(z.string()),
});
export type CheckFinding = z.infer<typeof checkFindingSchema>;

export const checkReportSchema = z
  .object({
    domain: z.string(),
    checked_at: timestampSchema,
    ...outcomeFields,
    note: z.string().optional(),
    grade: gradeSchema.nullable(),
    findings: z.array(checkFindingSchema),
    exchanges: z.array(exchangeSchema),
  })
  .meta({ id: 'CheckReport', description: "Checks in a row that find the same share the report of the day's first." });
export type CheckReport = z.infer<typeof checkReportSchema>;

export const resultsQuerySchema = z.object({
  cursor: z.coerce.number().int().min(0).optional(),
  limit: pageLimitSchema(50, 200),
  only: z
    .enum(['notable'])
    .optional()
    .meta({ description: 'Only the checks that failed, recovered, were inconclusive or found a change.' }),
});
export type ResultsQuery = z.infer<typeof resultsQuerySchema>;

export const monitorResultListSchema = z.object({ results: z.array(monitorResultSchema), next: nextCursorSchema });
export type MonitorResultList = z.infer<typeof monitorResultListSchema>;

const daySchema = z.object({
  day: z.iso.date(),
  checks: z.int(),
  passed: z.int(),
  mean_latency_ms: z.number().nullable(),
});
export type MonitorDay = z.infer<typeof daySchema>;

export const monitorDaysSchema = z.object({ days: z.array(daySchema) });

const standingFields = {
  domain: z.string(),
  interval_minutes: z.int(),
  depth: depthSchema,
  state: stateSchema,
  paused: z.boolean(),
  grade: gradeSchema.nullable(),
  uptime: z.number().nullable().meta({ description: 'The share of checks that passed in the last 30 days, 0 to 1.' }),
  recent: z.array(beatSchema).meta({ description: 'The latest 30 checks, oldest first.' }),
  last_checked_at: timestampSchema.nullable(),
};

export const monitorSchema = z
  .object({
    id: z.string(),
    ...standingFields,
    failure: failureSchema.nullable(),
    webhook_url: z.string().nullable(),
    scenario: z.string().nullable(),
    public: z.boolean(),
    badge_url: z.string().nullable(),
    status_url: z.string().nullable(),
    next_check_at: timestampSchema.nullable(),
    created_at: timestampSchema,
  })
  .meta({ id: 'Monitor' });
export type Monitor = z.infer<typeof monitorSchema>;

export const webhookSecretSchema = z.object({
  webhook_secret: z.string().meta({ description: 'Signs alerts as Standard Webhooks says. Shown once.' }),
});

export const newMonitorSchema = monitorSchema.extend(webhookSecretSchema.shape).meta({ id: 'NewMonitor' });
export type NewMonitor = z.infer<typeof newMonitorSchema>;

export const monitorListSchema = z.object({ monitors: z.array(monitorSchema), next: nextCursorSchema });
export type MonitorList = z.infer<typeof monitorListSchema>;

export const statusPageSchema = z
  .object({ ...standingFields, days: z.array(daySchema) })
  .meta({ id: 'StatusPage', description: 'What anyone with the address may see: no failures and no changes.' });
export type StatusPage = z.infer<typeof statusPageSchema>;

const alertTypeSchema = z.enum(['down', 'recovered', 'grade_dropped', 'breaking_change', 'test']);
export type AlertType = z.infer<typeof alertTypeSchema>;

export const alertPayloadSchema = z
  .object({
    type: alertTypeSchema,
    timestamp: timestampSchema,
    data: z.object({
      monitor_id: z.string(),
      domain: z.string(),
      summary: z.string(),
      url: z.string().meta({ description: "The monitor's page." }),
      report_url: z.string().optional().meta({ description: "The page of the check's report, if it has one." }),
      grade: gradeSchema.nullable(),
      previous_grade: gradeSchema.nullable(),
      failure: failureSchema.nullable(),
      changes: z.array(changeSchema),
    }),
  })
  .meta({ id: 'AlertPayload', description: 'The body of a webhook.' });
export type AlertPayload = z.infer<typeof alertPayloadSchema>;

const attemptSchema = z.object({ at: timestampSchema, status: z.int().nullable(), error: z.string().nullable() });
export type DeliveryAttempt = z.infer<typeof attemptSchema>;

export const alertSchema = z
  .object({
    id: z.string().meta({ description: 'Also the `webhook-id`, the same on every attempt.' }),
    payload: alertPayloadSchema,
    delivery: z.enum(['pending', 'delivered', 'failed', 'no_webhook']),
    attempts: z.array(attemptSchema),
    next_attempt_at: timestampSchema.nullable(),
  })
  .meta({ id: 'Alert' });
export type Alert = z.infer<typeof alertSchema>;

export const alertListSchema = z.object({ alerts: z.array(alertSchema), next: nextCursorSchema });
export type AlertList = z.infer<typeof alertListSchema>;
