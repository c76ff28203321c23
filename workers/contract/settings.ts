import { z } from 'zod';
import { buyerContextSchema, timestampSchema } from './common.ts';

export const settingsSchema = z
  .strictObject({
    buyer_context: buyerContextSchema.meta({ description: "The workspace's. A change replaces all five signals." }),
    account_buyer_context: buyerContextSchema
      .nullable()
      .meta({ description: "The signed-in person's own, which wins over the workspace's. Null without an account." }),
  })
  .meta({ id: 'Settings' });
export type Settings = z.infer<typeof settingsSchema>;

export const settingsPatchSchema = settingsSchema
  .extend({
    buyer_context: buyerContextSchema.nullable().meta({ description: 'Replaces all five signals. Null clears them.' }),
  })
  .partial();

const meterSchema = z.object({ used: z.number(), limit: z.number().nullable() });

export const usageSchema = z
  .object({ runs: meterSchema, browser_seconds: meterSchema, resets_at: timestampSchema })
  .meta({ id: 'Usage' });
export type Usage = z.infer<typeof usageSchema>;
