import { z } from 'zod';
import { embeddedReplySchema, webmcpReplySchema } from './browser.ts';
import { callReplySchema } from './call.ts';
import {
  exchangeSchema,
  gradeSchema,
  jsonObjectSchema,
  outcomeFields,
  pageLimitSchema,
  timestampSchema,
} from './common.ts';
import { discoverReplySchema } from './discover.ts';
import { holdSchema } from './holds.ts';
import { runEventFields } from './runs.ts';
import { toolsReplySchema } from './tools.ts';

/** What every event has. A new type of event spreads these and joins `timelineEventSchema`. */
const eventFields = {
  seq: z.int().meta({ description: 'Counts from 1 with no gap, in the order that events were recorded.' }),
  at: timestampSchema.meta({ description: 'When it began.' }),
  exchanges: z.array(exchangeSchema),
  omitted: z
    .array(z.string())
    .optional()
    .meta({ description: 'Members that were too large to keep. Each is left empty or null.' }),
  run_id: z.string().optional().meta({ description: 'The agent run that caused it.' }),
};

/** What an event about one request to a store has, besides the reply to that request. */
const visitEventFields = {
  ...eventFields,
  merchant: z.string().nullable().meta({ description: "The store's host. Null for a pasted profile." }),
  target: z
    .object({ domain: z.string().optional(), endpoint: z.string().optional(), url: z.string().optional() })
    .meta({ description: 'How the request named the store.' }),
  duration_ms: z.number(),
};

const discoverEventSchema = z
  .object({ type: z.literal('discover'), ...visitEventFields, ...discoverReplySchema.shape })
  .meta({ id: 'DiscoverEvent' });

const toolsEventSchema = z
  .object({ type: z.literal('tools'), ...visitEventFields, ...toolsReplySchema.shape })
  .meta({ id: 'ToolsEvent' });

const callEventSchema = z
  .object({
    type: z.literal('call'),
    ...visitEventFields,
    ...callReplySchema.shape,
    tool: z.string(),
    arguments: jsonObjectSchema.meta({ description: 'As the caller gave them. The exchanges show what was sent.' }),
    requested_transport: z.enum(['auto', 'mcp', 'rest', 'webmcp']),
    raw: z.boolean().optional().meta({ description: 'Set when nothing was to be added to the arguments.' }),
    buyer_context: z.record(z.string(), z.string()).optional().meta({
      description: "The signals in force, the caller's over the stored ones, whether or not this tool takes them.",
    }),
    recovers: z.array(z.int()).meta({ description: 'The earlier failed calls of this tool that this one made good.' }),
    recovered_by: z.int().nullable().meta({ description: 'For a failed call, the later call that worked.' }),
  })
  .meta({ id: 'CallEvent' });

const holdEventSchema = z
  .object({ type: z.literal('hold'), ...eventFields, change: z.enum(['expired', 'forgotten']), hold: holdSchema })
  .meta({ id: 'HoldEvent', description: 'A hold changed by itself, or was forgotten. A call carries its own `hold`.' });

const fallbacksResetEventSchema = z
  .object({
    type: z.literal('fallbacks_reset'),
    ...eventFields,
    tools: z.array(z.object({ merchant: z.string(), tool: z.string() })),
  })
  .meta({ id: 'FallbacksResetEvent' });

export const embeddedMessageSchema = z
  .strictObject({
    url: z.string().max(4096).meta({ description: 'The address of the framed checkout.' }),
    direction: z.enum(['from_store', 'to_store']),
    channel: z.enum(['window', 'port']).default('window'),
    message: jsonObjectSchema.meta({ description: 'The JSON-RPC message. Credentials in it are masked.' }),
  })
  .meta({ id: 'EmbeddedMessage' });
export type EmbeddedMessage = z.infer<typeof embeddedMessageSchema>;

const embeddedMessageEventSchema = z
  .object({
    type: z.literal('embedded_message'),
    ...eventFields,
    ...embeddedMessageSchema.shape,
    hold: holdSchema.optional().meta({ description: 'The checkout, if the message changed it.' }),
  })
  .meta({ id: 'EmbeddedMessageEvent' });

const runEventSchemas = [
  z
    .object({ type: z.literal('run_message'), ...eventFields, ...runEventFields.run_message })
    .meta({ id: 'RunMessageEvent' }),
  z.object({ type: z.literal('run_ready'), ...eventFields, ...runEventFields.run_ready }).meta({ id: 'RunReadyEvent' }),
  z.object({ type: z.literal('run_turn'), ...eventFields, ...runEventFields.run_turn }).meta({ id: 'RunTurnEvent' }),
  z
    .object({ type: z.literal('run_skipped_call'), ...eventFields, ...runEventFields.run_skipped_call })
    .meta({ id: 'RunSkippedCallEvent' }),
  z
    .object({ type: z.literal('run_status'), ...eventFields, ...runEventFields.run_status })
    .meta({ id: 'RunStatusEvent' }),
] as const;

const pageEventSchema = z
  .object({ type: z.literal('page'), ...visitEventFields, ...webmcpReplySchema.shape })
  .meta({ id: 'PageEvent', description: "A page's WebMCP tools were read. The screenshot is not kept." });

const embeddedEventSchema = z
  .object({ type: z.literal('embedded'), ...visitEventFields, ...embeddedReplySchema.shape })
  .meta({ id: 'EmbeddedEvent', description: 'A checkout was probed for framing and its handshake.' });

const auditEventSchema = z
  .object({
    type: z.literal('audit'),
    ...visitEventFields,
    ...outcomeFields,
    audit_id: z.string(),
    grade: gradeSchema.nullable(),
    verdict: z.enum(['pass', 'fail', 'inconclusive']).optional(),
  })
  .meta({ id: 'AuditEvent', description: 'An audit finished. It has every exchange that the audit made.' });

const webhookEventSchema = z
  .object({
    type: z.literal('webhook'),
    ...eventFields,
    merchant: z
      .string()
      .meta({ description: 'The store that was given the address. Only the signature shows who sent it.' }),
    order_id: z.string().nullable(),
    signature: z.object({ status: z.enum(['verified', 'missing', 'failed']), problem: z.string().optional() }),
  })
  .meta({ id: 'WebhookEvent', description: 'An order event came. Its exchange is the request that we received.' });

export const timelineEventSchema = z
  .discriminatedUnion('type', [
    discoverEventSchema,
    toolsEventSchema,
    callEventSchema,
    holdEventSchema,
    fallbacksResetEventSchema,
    embeddedMessageEventSchema,
    pageEventSchema,
    embeddedEventSchema,
    auditEventSchema,
    webhookEventSchema,
    ...runEventSchemas,
  ])
  .meta({ id: 'TimelineEvent', description: 'More types may be added: skip those you do not know.' });
export type TimelineEvent = z.infer<typeof timelineEventSchema>;
export type EventOf<Type extends TimelineEvent['type']> = Extract<TimelineEvent, { type: Type }>;

/** An event before the timeline has numbered it. */
export type EventDraft<Event = TimelineEvent> = Event extends unknown ? Omit<Event, 'seq'> : never;

/** Sent on the live socket between events, and never stored. It has no `seq`. */
export interface LiveDelta {
  type: 'delta';
  kind: string;
  [member: string]: unknown;
}

export const afterQuerySchema = z.object({
  after: z.coerce.number().int().min(0).default(0).meta({ description: 'The last `seq` already seen.' }),
});

export const timelineQuerySchema = afterQuerySchema.extend({
  cursor: z.coerce.number().int().min(0).optional().meta({ description: 'Another name for `after`.' }),
  limit: pageLimitSchema(500, 1000),
});

export const timelinePageSchema = z
  .object({
    events: z.array(timelineEventSchema),
    next: z.int().nullable().meta({ description: 'The `after` of the following page, or null.' }),
  })
  .meta({ id: 'TimelinePage', description: 'A page ends early once it holds 2 MiB.' });
export type TimelinePage = z.infer<typeof timelinePageSchema>;
