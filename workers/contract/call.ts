import { z } from 'zod';
import {
  buyerContextSchema,
  exchangeSchema,
  fallbackCauseFields,
  jsonObjectSchema,
  outcomeFields,
  visitFields,
} from './common.ts';
import { noteSchema } from './discover.ts';
import { holdSchema } from './holds.ts';
import { allowToolsSchema, targetFields } from './tools.ts';

export const callInputSchema = z
  .strictObject({
    ...targetFields,
    tool: z.string().min(1).max(256),
    arguments: jsonObjectSchema.optional().meta({ description: 'In the MCP shape, on either transport.' }),
    transport: z.enum(['auto', 'mcp', 'rest', 'webmcp']).optional(),
    buyer_context: buyerContextSchema.optional(),
    stored_buyer_context: z.boolean().optional().meta({
      description: 'False leaves out the signals stored in the settings, so that only `buyer_context` counts.',
    }),
    raw: z.boolean().optional().meta({ description: 'Add nothing to the arguments.' }),
    allow_purchase: z.boolean().optional(),
    allow_tools: allowToolsSchema.optional(),
    remember_tool: z.boolean().optional().meta({
      description: 'With `tool` in `allow_tools`, allow it at this store for the rest of the session.',
    }),
    idempotency_key: z.string().trim().min(1).max(255).optional().meta({
      description: 'The key of an earlier call that this one repeats. A key in the arguments wins.',
    }),
    ...visitFields,
  })
  .meta({ id: 'CallInput', description: 'Give either `domain` or `endpoint`.' });
export type CallInput = z.infer<typeof callInputSchema>;

export const callReplySchema = z
  .object({
    ...outcomeFields,
    transport: z.enum(['mcp', 'rest', 'webmcp']).nullable(),
    result: z.unknown().meta({ description: 'The raw JSON-RPC result or REST body.' }),
    payload: z.unknown().meta({ description: 'The business object found inside `result`, or null.' }),
    fallback: z.object({ from: z.string(), to: z.string(), ...fallbackCauseFields }).nullable(),
    problems: z.array(noteSchema),
    advice: z.array(noteSchema),
    hold: holdSchema.nullable(),
    exchanges: z.array(exchangeSchema),
  })
  .meta({ id: 'CallReply' });
export type CallReply = z.infer<typeof callReplySchema>;
