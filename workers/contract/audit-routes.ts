import { z } from 'zod';
import { auditSchema } from './audits.ts';
import { exchangeSchema, nextCursorSchema, pageQuerySchema } from './common.ts';

export const auditReplySchema = auditSchema
  .extend({
    exchanges: z.array(exchangeSchema).meta({ description: 'Those that the findings and the failed steps point to.' }),
  })
  .meta({ id: 'AuditReply', description: 'A store that cannot be reached is `finished`, with a `failure`.' });
export type AuditReply = z.infer<typeof auditReplySchema>;

export const auditQuerySchema = z.object({
  wait: z.coerce.number().min(0).default(0).meta({ description: 'Seconds to wait for the end, up to 120.' }),
  format: z.enum(['json', 'junit', 'markdown', 'html', 'sarif', 'github', 'brief']).default('json'),
});

const auditSummarySchema = auditSchema
  .pick({ id: true, domain: true, status: true, verdict: true, ok: true, grade: true, reached: true, started_at: true })
  .meta({ id: 'AuditSummary' });
export type AuditSummary = z.infer<typeof auditSummarySchema>;

export const auditListQuerySchema = pageQuerySchema.extend({ domain: z.string().min(1).max(2048).optional() });

export const auditListSchema = z
  .object({ audits: z.array(auditSummarySchema), next: nextCursorSchema })
  .meta({ id: 'AuditList' });
export type AuditList = z.infer<typeof auditListSchema>;
