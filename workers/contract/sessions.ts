import { z } from 'zod';
import { fallbackCauseFields, nextCursorSchema, timestampSchema } from './common.ts';
import { holdSchema } from './holds.ts';
import { timelineEventSchema } from './timeline.ts';

export const createSessionInputSchema = z
  .object({ title: z.string().trim().min(1).max(200).optional() })
  .meta({ id: 'CreateSessionInput' });

const summaryFields = {
  title: z.string().nullable(),
  merchant: z.string().nullable().meta({ description: 'The store last contacted.' }),
  merchants: z.array(z.string()).meta({ description: 'The first 20 stores contacted, in that order.' }),
  event_count: z.int().meta({ description: 'Also the `seq` of the latest event.' }),
  failure_count: z.int(),
  created_at: timestampSchema,
  last_used_at: timestampSchema,
};

const sessionSummarySchema = z
  .object({ id: z.string(), ...summaryFields, shared: z.boolean() })
  .meta({ id: 'SessionSummary' });
export type SessionSummary = z.infer<typeof sessionSummarySchema>;

export const sessionListSchema = z
  .object({ sessions: z.array(sessionSummarySchema), next: nextCursorSchema })
  .meta({ id: 'SessionList', description: 'Newest first. The counts may trail a session by a second.' });
export type SessionList = z.infer<typeof sessionListSchema>;

const rememberedFallbackSchema = z.object({ merchant: z.string(), tool: z.string(), ...fallbackCauseFields });
export type RememberedFallback = z.infer<typeof rememberedFallbackSchema>;

export const sharedSessionSchema = z
  .object({
    ...summaryFields,
    holds: z.array(holdSchema),
    fallbacks: z.array(rememberedFallbackSchema),
    error_type: z.string().nullable().meta({ description: "How the session's latest agent run went wrong." }),
  })
  .meta({ id: 'SharedSession' });
export type SharedSession = z.infer<typeof sharedSessionSchema>;

export const sessionSchema = z
  .object({ ...sessionSummarySchema.shape, ...sharedSessionSchema.shape, share_url: z.string().nullable() })
  .meta({ id: 'Session' });
export type SessionDetail = z.infer<typeof sessionSchema>;

export const shareSchema = z.object({ url: z.string() }).meta({ id: 'Share' });

export const shareInputSchema = z
  .strictObject({
    show: z.array(z.string().max(256)).max(500).optional().meta({
      description:
        'The fields of the preview to show unmasked, later values included. Left out, the choice stays as it is.',
    }),
  })
  .meta({ id: 'ShareInput' });

export const sharePreviewSchema = z
  .object({
    url: z.string().nullable(),
    fields: z.array(
      z.object({
        field: z.string().meta({ description: 'Such as `buyer.email`. `task` is the title, tasks and follow-ups.' }),
        values: z.array(z.string()).meta({ description: 'Up to 20 of what was typed there.' }),
        shown: z.boolean(),
      }),
    ),
  })
  .meta({ id: 'SharePreview', description: 'What was typed in a session that its share masks, unless it is `shown`.' });
export type SharePreview = z.infer<typeof sharePreviewSchema>;

export const fallbackFilterSchema = z.object({ merchant: z.string().optional(), tool: z.string().optional() });
export type FallbackFilter = z.infer<typeof fallbackFilterSchema>;

export const exportQuerySchema = z.object({ format: z.enum(['json', 'har']).default('json') });
export type ExportFormat = z.infer<typeof exportQuerySchema>['format'];

export const sessionRecordingSchema = z
  .object({
    format_version: z.literal(1),
    kind: z.literal('session'),
    exported_at: timestampSchema,
    masked: z.boolean().meta({ description: 'True for a share, where personal data is masked too.' }),
    session: sharedSessionSchema,
    events: z.array(timelineEventSchema),
  })
  .meta({ id: 'SessionRecording' });
export type SessionRecording = z.infer<typeof sessionRecordingSchema>;
