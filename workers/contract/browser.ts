import { z } from 'zod';
import {
  domainSchema,
  exchangeSchema,
  jsonObjectSchema,
  outcomeFields,
  timestampSchema,
  visitFields,
} from './common.ts';
import { noteSchema } from './discover.ts';
import { qualitySchema, toolSchema } from './tools.ts';

const pageUrlSchema = z.string().min(1).max(4096);

export const webmcpInputSchema = z
  .strictObject({
    domain: domainSchema.optional(),
    url: pageUrlSchema.optional().meta({ description: 'A page other than the home page.' }),
    reload: z.boolean().optional().meta({ description: "Load the session's page again, if it is already open." }),
    screenshot: z.boolean().optional().meta({ description: 'True unless turned off.' }),
    ...visitFields,
  })
  .meta({ id: 'WebmcpInput', description: 'Give either `domain` or `url`.' });
export type WebmcpInput = z.infer<typeof webmcpInputSchema>;

const pageToolSchema = z
  .object({
    ...toolSchema.shape,
    source: z.enum(['script', 'form', 'navigator']).meta({
      description: 'Registered on `document.modelContext`, declared by a form, or given to the older API.',
    }),
  })
  .meta({ id: 'PageTool' });
export type PageTool = z.infer<typeof pageToolSchema>;

export const webmcpReplySchema = z
  .object({
    ...outcomeFields,
    url: z.string().nullable().meta({ description: 'Where the page is, after redirects.' }),
    title: z.string().nullable(),
    model_context: z.boolean().meta({ description: 'Whether the page uses `document.modelContext`.' }),
    api: z.enum(['native', 'polyfill']).nullable().meta({ description: 'What our browser offered the page.' }),
    tools: z.array(pageToolSchema),
    quality: qualitySchema.nullable(),
    advice: z.array(noteSchema),
    screenshot: z.string().nullable().meta({ description: 'A JPEG, as a `data:` URL.' }),
    attempts: z.int().meta({ description: 'How often the page was loaded: 0 if it was open already, 2 if slow.' }),
    queued_ms: z.number().meta({ description: 'Time spent waiting for a browser.' }),
  })
  .meta({ id: 'WebmcpReply' });
export type WebmcpReply = z.infer<typeof webmcpReplySchema>;

export const browserStatusSchema = z
  .object({
    installed: z.boolean(),
    slots: z.int(),
    free: z.int(),
    idle: z.int().meta({ description: "Slots holding a session's page between calls. They yield to anyone waiting." }),
    warm: z.int().meta({ description: 'Browsers that are running and ready for a page.' }),
    waiting: z.int(),
    position: z.int().nullable().meta({ description: "The caller's place in the queue, from 1." }),
    wait_ms: z.int().meta({ description: 'How long a request waits before it is told that all are busy.' }),
  })
  .meta({ id: 'BrowserStatus' });
export type BrowserStatus = z.infer<typeof browserStatusSchema>;

const checkoutMessageSchema = z
  .object({
    direction: z.enum(['from_store', 'to_store']),
    channel: z.enum(['window', 'port']),
    method: z.string().max(256).meta({ description: 'For a reply, the method that it answers.' }),
    kind: z.enum(['request', 'notification', 'result', 'error']),
    message: jsonObjectSchema.meta({ description: 'The JSON-RPC message, with credentials masked.' }),
    at: timestampSchema,
  })
  .meta({ id: 'CheckoutMessage' });
export type CheckoutMessage = z.infer<typeof checkoutMessageSchema>;

export const embeddedInputSchema = z
  .strictObject({
    url: pageUrlSchema.meta({ description: "A checkout's `continue_url`." }),
    version: z.iso.date().optional().meta({ description: 'The UCP version of the checkout. Default: the newest.' }),
    host_origin: z
      .url({ protocol: /^https?$/ })
      .max(512)
      .optional()
      .meta({
        description: 'The origin of the page that would frame the checkout. Default: ours.',
      }),
    handshake: z.boolean().optional().meta({ description: 'False judges the headers only, and needs no browser.' }),
    ...visitFields,
  })
  .meta({ id: 'EmbeddedInput' });
export type EmbeddedInput = z.infer<typeof embeddedInputSchema>;

const framingSchema = z.object({
  allowed: z.boolean(),
  reason: z.string(),
  header: z.string().nullable().meta({ description: 'The header that refuses the frame.' }),
  allow_with: z.string().nullable().meta({ description: 'The header line that would allow it.' }),
});
export type Framing = z.infer<typeof framingSchema>;

export const embeddedReplySchema = z
  .object({
    ...outcomeFields,
    framing: framingSchema,
    handshake: z.object({ ready: z.boolean(), upgraded: z.boolean(), delegate: z.array(z.string()) }),
    messages: z.array(checkoutMessageSchema),
    exchanges: z.array(exchangeSchema),
  })
  .meta({ id: 'EmbeddedReply' });
export type EmbeddedReply = z.infer<typeof embeddedReplySchema>;
