import { z } from 'zod';
import {
  commercePlatformSchema,
  domainSchema,
  exchangeSchema,
  jsonObjectSchema,
  outcomeFields,
  ownerSchema,
  scoreFields,
  visitFields,
} from './common.ts';

export const discoverInputSchema = z
  .strictObject({
    domain: domainSchema.optional(),
    manifest: z
      .union([jsonObjectSchema, z.string()])
      .optional()
      .meta({ description: "A profile, or a file's text, to judge without contacting anything." }),
    ...visitFields,
  })
  .meta({ id: 'DiscoverInput', description: 'Give either `domain` or `manifest`.' });
export type DiscoverInput = z.infer<typeof discoverInputSchema>;

const endpointSchema = z.object({
  service: z.string(),
  transport: z.enum(['mcp', 'rest', 'a2a', 'embedded']),
  url: z.string().nullable(),
  inspected: z.boolean().meta({ description: 'Whether Cartwright connects to this entry.' }),
});
export type Endpoint = z.infer<typeof endpointSchema>;

const offeredEndpointSchema = z.object({
  transport: z.enum(['mcp', 'rest']),
  url: z.string(),
  path: z.string().meta({ description: 'Where the profile names it.' }),
});
export type OfferedEndpoint = z.infer<typeof offeredEndpointSchema>;

const capabilitySchema = z.object({
  name: z.string(),
  version: z.string().nullable(),
  kind: z.enum(['spec', 'vendor']),
  status: z.enum(['active', 'passthrough', 'excluded']),
  reason: z.string(),
  extends: z.array(z.string()).optional(),
});
export type Capability = z.infer<typeof capabilitySchema>;

const promptVariantSchema = z.enum(['shopping', 'checkout_only', 'catalog_only', 'lodging', 'generic']);
export type PromptVariant = z.infer<typeof promptVariantSchema>;

const negotiationSchema = z
  .object({
    steps: z.array(
      z.object({
        id: z.enum(['discover', 'version', 'intersect', 'extensions', 'prompt_variant']),
        status: z.enum(['pass', 'warn', 'fail', 'skip']),
        detail: z.string(),
      }),
    ),
    version: z.string().nullable(),
    prompt_variant: promptVariantSchema,
    profile: z
      .object({ url: z.string(), source: z.enum(['setting', 'own', 'shopify']) })
      .nullable()
      .meta({ description: 'The platform profile that requests name, and which of the three addresses it is.' }),
  })
  .meta({ id: 'Negotiation' });
export type Negotiation = z.infer<typeof negotiationSchema>;

const healthCheckSchema = z.object({
  id: z.string(),
  title: z.string(),
  status: z.enum(['pass', 'warn', 'fail', 'skip']),
  detail: z.string(),
  fix: z.string().nullable(),
  spec: z.string().optional(),
  path: z.string().optional().meta({ description: 'The JSON path of the first flaw.' }),
  owner: ownerSchema.optional(),
});
export type HealthCheck = z.infer<typeof healthCheckSchema>;

const healthSchema = z
  .object({
    ...scoreFields,
    passed: z.int(),
    total: z.int(),
    checks: z.array(healthCheckSchema),
    commerce_platform: commercePlatformSchema.optional(),
  })
  .meta({ id: 'Health' });
export type Health = z.infer<typeof healthSchema>;

export const noteSchema = z
  .object({ code: z.string(), message: z.string(), fix: z.string() })
  .meta({ id: 'Note', description: 'Something worth knowing that did not stop the request.' });
export type Note = z.infer<typeof noteSchema>;

export const discoverReplySchema = z
  .object({
    ...outcomeFields,
    domain: z.string().nullable(),
    test_store: z.boolean().meta({ description: 'True for a built-in test store, where orders need no permission.' }),
    version: z.string().nullable(),
    manifest: z.unknown(),
    result_id: z.string().nullable(),
    endpoints: z.array(endpointSchema),
    offered_endpoints: z.array(offeredEndpointSchema).meta({
      description: 'What a flawed profile seems to mean as an endpoint. Never called unless passed as `endpoint`.',
    }),
    capabilities: z.array(capabilitySchema),
    negotiation: negotiationSchema,
    health: healthSchema.optional(),
    advice: z.array(noteSchema),
    exchanges: z.array(exchangeSchema),
  })
  .meta({ id: 'DiscoverReply' });
export type DiscoverReply = z.infer<typeof discoverReplySchema>;
