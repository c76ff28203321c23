import { z } from 'zod';
import { gradeSchema, jsonObjectSchema, nextCursorSchema, pageQuerySchema, timestampSchema } from './common.ts';

export const resultQuerySchema = pageQuerySchema.extend({ domain: z.string().max(2048).optional() });

const resultSummarySchema = z
  .object({
    id: z.string(),
    kind: z.enum(['discover', 'tools']),
    domain: z.string().nullable(),
    grade: gradeSchema.nullable(),
    created_at: timestampSchema,
  })
  .meta({ id: 'ResultSummary' });
export type ResultSummary = z.infer<typeof resultSummarySchema>;

export const resultListSchema = z.object({ results: z.array(resultSummarySchema), next: nextCursorSchema });

export const resultSchema = resultSummarySchema
  .extend({ result: jsonObjectSchema.meta({ description: 'The reply as it was given, without its exchanges.' }) })
  .meta({ id: 'Result' });
export type Result = z.infer<typeof resultSchema>;
