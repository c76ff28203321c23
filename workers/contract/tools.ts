import { z } from 'zod';
import { domainSchema, exchangeSchema, outcomeFields, scoreFields, visitFields } from './common.ts';
import { noteSchema } from './discover.ts';

/** Names a store: by its domain, whose profile is read, or by one endpoint. */
export const targetFields = {
  domain: domainSchema.optional(),
  endpoint: z
    .string()
    .min(1)
    .max(2048)
    .optional()
    .meta({ description: 'An MCP address, unless `transport` says otherwise.' }),
};

export const allowToolsSchema = z
  .array(z.string().trim().min(1).max(256))
  .max(200)
  .meta({ description: 'Tools of unknown effect that may be called. It never covers one that places an order.' });

export const toolsInputSchema = z
  .strictObject({ ...targetFields, transport: z.enum(['auto', 'mcp', 'rest']).optional(), ...visitFields })
  .meta({ id: 'ToolsInput', description: 'Give either `domain` or `endpoint`.' });
export type ToolsInput = z.infer<typeof toolsInputSchema>;

const qualityFindingSchema = z.object({
  rule: z.string(),
  severity: z.enum(['error', 'warning', 'info']),
  path: z.string(),
  message: z.string(),
  fix: z.string(),
});
export type QualityFinding = z.infer<typeof qualityFindingSchema>;

export const qualitySchema = z
  .object({
    ...scoreFields,
    tokens: z.int().meta({ description: 'Estimated cost of showing this to a model.' }),
    findings: z.array(qualityFindingSchema),
  })
  .meta({ id: 'Quality' });
export type Quality = z.infer<typeof qualitySchema>;

export const toolSchema = z
  .object({
    name: z.string(),
    description: z.string(),
    input_schema: z.unknown(),
    effect: z.enum(['read', 'write', 'order']).meta({
      description: '`order` means that the tool places an order, or says so. A tool of unknown effect is `write`.',
    }),
    needs: z.enum(['nothing', 'allow_tools', 'allow_purchase']).optional().meta({
      description:
        'The permission that a call needs at a real store. `allow_tools` means that we cannot know what the tool does.',
    }),
    quality: qualitySchema,
  })
  .meta({ id: 'Tool' });
export type Tool = z.infer<typeof toolSchema>;

export const toolsReplySchema = z
  .object({
    ...outcomeFields,
    endpoint: z.string().nullable(),
    transport: z.enum(['mcp', 'rest']).nullable(),
    result_id: z.string().nullable(),
    quality: qualitySchema.nullable(),
    tools: z.array(toolSchema),
    advice: z.array(noteSchema),
    exchanges: z.array(exchangeSchema),
  })
  .meta({ id: 'ToolsReply' });
export type ToolsReply = z.infer<typeof toolsReplySchema>;
