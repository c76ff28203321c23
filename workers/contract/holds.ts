import { z } from 'zod';

export const holdSchema = z
  .object({
    id: z.string(),
    merchant: z.string(),
    kind: z.enum(['cart', 'checkout', 'booking', 'offer']),
    resource_id: z.string(),
    status: z.enum(['live', 'stale', 'closed']),
    stale_reason: z.enum(['expired', 'call_failed']).nullable(),
    currency: z.string().nullable(),
    totals: z.array(
      z.object({ type: z.string(), amount: z.union([z.number(), z.string()]), display_text: z.string().optional() }),
    ),
    line_items: z.array(z.unknown()).nullable().meta({ description: 'Null when the merchant left the items out.' }),
    continue_url: z.string().nullable(),
    expires_at: z.string().nullable(),
    note: z.string().nullable(),
  })
  .meta({ id: 'Hold', description: 'What a merchant says it is keeping, copied from its latest reply.' });
export type Hold = z.infer<typeof holdSchema>;
