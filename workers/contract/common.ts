import { z } from 'zod';
import { readSignal, type SignalName } from './buyer-signals.ts';

export const timestampSchema = z.iso.datetime({ offset: true });
export const jsonObjectSchema = z.record(z.string(), z.unknown());

const layerSchema = z.enum(['network', 'manifest', 'mcp', 'rest', 'platform', 'auth', 'ecp', 'webmcp']);
export type Layer = z.infer<typeof layerSchema>;

export const failureSchema = z
  .object({
    layer: layerSchema,
    code: z.string(),
    message: z.string(),
    fix: z.string(),
    store_message: z.string().optional().meta({ description: "The store's own words, which `message` quotes." }),
    status: z.int().optional(),
    rpc_code: z.int().optional(),
    case: z.string().optional().meta({
      description:
        'What the store wants in place of a sign-in: a header (`missing_header`), a token for the agent (`agent_token`), a signature (`unsigned`), a platform that it has approved (`untrusted`) or an AP2 mandate (`mandate`).',
    }),
    header: z.string().optional().meta({ description: 'The header that is missing, when it is known.' }),
    signature: z
      .object({ base: z.string().nullable(), component: z.string().nullable() })
      .optional()
      .meta({ description: 'For a failed signature: the text that was signed, and the part at fault if it is known.' }),
  })
  .meta({ id: 'Failure', description: 'Why a store could not do what was asked, and what to change.' });
export type Failure = z.infer<typeof failureSchema>;

/** The start of every reply about a store: its failure is a result, not an HTTP error. */
export const outcomeFields = { ok: z.boolean(), failure: failureSchema.optional() };

export const commercePlatformSchema = z
  .object({ name: z.enum(['Shopify']), evidence: z.array(z.string()) })
  .meta({ id: 'CommercePlatform', description: "The hosted platform that runs the store's UCP, if it is recognized." });
export type CommercePlatform = z.infer<typeof commercePlatformSchema>;

export const ownerSchema = z
  .object({
    party: z.enum(['platform', 'merchant']),
    area: z
      .enum(['products', 'shipping', 'policies', 'payments', 'domain', 'profile'])
      .optional()
      .meta({ description: "Which of the merchant's own things is at fault." }),
    note: z.string(),
  })
  .meta({ id: 'Owner', description: 'Who can fix it. Present only at a store with a `commerce_platform`.' });
export type Owner = z.infer<typeof ownerSchema>;

/** Why a call went over REST. What 0.1.0 stored has only the `reason`. */
export const fallbackCauseFields = { reason: z.string(), failure: failureSchema.optional() };

const wireHeadersSchema = z.record(z.string(), z.string());

export const exchangeSchema = z
  .object({
    id: z.string(),
    transport: z.string().meta({ description: '`manifest`, `mcp`, `rest`, `oauth`, `page`, `webhook` or `model`.' }),
    request: z.object({
      method: z.string(),
      url: z.string(),
      headers: wireHeadersSchema,
      body: z.string().nullable(),
      truncated: z.boolean().optional(),
    }),
    response: z
      .object({ status: z.int(), headers: wireHeadersSchema, body: z.string(), truncated: z.boolean() })
      .nullable(),
    reply_signature: z.enum(['verified', 'failed']).optional().meta({ description: 'Set when the reply was signed.' }),
    reply_signature_problem: z.string().optional().meta({ description: 'Why that signature failed.' }),
    tls_version: z.string().optional().meta({ description: 'Such as `TLSv1.3`, where the runtime can see it.' }),
    started_at: timestampSchema,
    duration_ms: z.number(),
    wait_ms: z.number().optional().meta({ description: 'The part of `duration_ms` spent waiting for the headers.' }),
  })
  .meta({ id: 'Exchange', description: 'One HTTP request and its response as on the wire, with secrets masked.' });
export type Exchange = z.infer<typeof exchangeSchema>;

export const gradeSchema = z.enum(['A', 'B', 'C', 'D', 'F']);
export type Grade = z.infer<typeof gradeSchema>;

export const scoreFields = { grade: gradeSchema, score: z.number().min(0).max(1) };

function signalSchema(name: SignalName, longest: number): z.ZodOptional<z.ZodString> {
  return z
    .string()
    .max(longest, { abort: true })
    .overwrite((typed) => readSignal(name, typed).value)
    .superRefine((value, context) => {
      const { problem } = readSignal(name, value);
      if (problem) context.addIssue(problem);
    })
    .optional();
}

export const buyerContextSchema = z
  .strictObject({
    address_country: signalSchema('address_country', 64),
    address_region: signalSchema('address_region', 64),
    postal_code: signalSchema('postal_code', 32),
    language: signalSchema('language', 35),
    currency: signalSchema('currency', 64),
  })
  .meta({
    id: 'BuyerContext',
    description:
      'Hints about the buyer, sent only where the store takes them. A country, currency or language is its code, or its English name.',
  });
export type BuyerContext = z.infer<typeof buyerContextSchema>;

/** Inputs shared by every route that contacts a store. */
export const visitFields = {
  session_id: z.string().min(1).max(128).optional(),
  headers: z
    .record(
      z.string().regex(/^[!#$%&'*+.^_`|~0-9A-Za-z-]+$/, 'Not a valid header name'),
      z.string().regex(/^[\t\x20-\x7e\x80-\xff]*$/, 'A header value is one line of Latin-1 text'),
    )
    .optional()
    .meta({ description: 'Sent to the store, and masked in records.' }),
  timeout_ms: z.int().min(1).optional().meta({ description: 'Lowers the 30 s allowed for each wait on the store.' }),
};

export const domainSchema = z
  .string()
  .min(1)
  .max(2048)
  .meta({ description: 'A domain, a URL on it, or `localhost:3000`.', example: 'flower-shop.local' });

/** A page's size. Asking for more than the most is no mistake: `next` leads to the rest. */
export function pageLimitSchema(usual: number, most: number): z.ZodType<number> {
  return z.coerce
    .number()
    .int()
    .min(1)
    .overwrite((asked) => Math.min(asked, most))
    .default(usual)
    .meta({ description: `A page has ${most} at most, however many are asked for.` });
}

export const pageQuerySchema = z.object({
  cursor: z.string().max(512).optional(),
  limit: pageLimitSchema(50, 200),
});
export type PageQuery = z.infer<typeof pageQuerySchema>;

export const nextCursorSchema = z.string().nullable().meta({ description: 'The `cursor` of the next page, or null.' });

export const httpProblemSchema = z
  .object({
    title: z.string(),
    status: z.int(),
    code: z.string(),
    detail: z.string(),
    errors: z.array(z.object({ field: z.string(), message: z.string() })).optional(),
  })
  .meta({ id: 'HttpProblem', description: "The caller's mistake (RFC 9457)." });
export type HttpProblem = z.infer<typeof httpProblemSchema>;
