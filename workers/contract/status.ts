import { z } from 'zod';

export const modeSchema = z.enum(['local', 'hosted']);

export const statusSchema = z.object({ ok: z.boolean(), version: z.string(), mode: modeSchema }).meta({ id: 'Status' });

export const testStoresSchema = z.object({
  stores: z.array(
    z.object({
      domain: z.string(),
      title: z.string(),
      fault: z.string().nullable(),
      expect: z.string().nullable().meta({ description: 'The failure code or rule that the fault should raise.' }),
    }),
  ),
});

export const tryStoresSchema = z.object({ stores: z.array(z.object({ domain: z.string() })) });
export type TryStores = z.infer<typeof tryStoresSchema>;
