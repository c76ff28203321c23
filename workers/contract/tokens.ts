import { z } from 'zod';
import { nextCursorSchema, timestampSchema } from './common.ts';

export const ABILITIES = ['inspect', 'agent', 'monitors', 'manage'] as const;
export type Ability = (typeof ABILITIES)[number];

export const abilitiesSchema = z.array(z.enum(ABILITIES));

export const tokenInputSchema = z
  .strictObject({
    name: z.string().trim().min(1).max(100),
    abilities: abilitiesSchema.min(1),
    expires_at: timestampSchema.nullish(),
  })
  .meta({ id: 'TokenInput' });
export type TokenInput = z.infer<typeof tokenInputSchema>;

const tokenSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    abilities: abilitiesSchema,
    expires_at: timestampSchema.nullable(),
    last_used_at: timestampSchema.nullable(),
    created_at: timestampSchema,
  })
  .meta({ id: 'Token' });
export type Token = z.infer<typeof tokenSchema>;

export const newTokenSchema = tokenSchema.extend({ token: z.string().meta({ description: 'Shown only this once.' }) });
export type NewToken = z.infer<typeof newTokenSchema>;

export const tokenListSchema = z.object({ tokens: z.array(tokenSchema), next: nextCursorSchema });
