import { z } from 'zod';
import {
  domainSchema,
  exchangeSchema,
  nextCursorSchema,
  outcomeFields,
  timestampSchema,
  visitFields,
} from './common.ts';

const scopeSchema = z.string().regex(/^[\x21\x23-\x5b\x5d-\x7e]{1,200}$/, 'A scope is one word of printable ASCII');
const MAX_HEADER_BYTES = 16 * 1024;

const oauthInputSchema = z.strictObject({
  kind: z.literal('oauth'),
  domain: domainSchema,
  client_id: z
    .string()
    .trim()
    .min(1)
    .max(1024)
    .optional()
    .meta({ description: 'Without it, our Client ID Metadata Document is used, or a client is registered.' }),
  client_secret: z.string().trim().min(1).max(1024).optional(),
  scopes: z.array(scopeSchema).max(50).optional().meta({ description: 'By default, those that the store lists.' }),
  challenge: z.string().max(4096).optional().meta({ description: 'The WWW-Authenticate header of its refusal.' }),
});
export type OAuthInput = z.infer<typeof oauthInputSchema>;

export const clientCredentialsSchema = z.strictObject({
  client_id: z.string().trim().min(1).max(1024),
  client_secret: z.string().trim().min(1).max(1024),
  token_url: z
    .url({ protocol: /^https?$/, error: 'Give a whole URL, such as https://auth.example.com/token' })
    .max(2048)
    .optional()
    .meta({ description: "Where tokens are issued. Leave it out for Shopify's." }),
  scopes: z.array(scopeSchema).max(50).optional(),
  buyer_ip: z
    .string()
    .trim()
    .pipe(z.union([z.ipv4(), z.ipv6()], { error: 'Give an IPv4 or IPv6 address, such as 203.0.113.7' }))
    .optional()
    .meta({ description: 'Sent with the token as `Shopify-Buyer-IP`. No address is sent unless it is given here.' }),
});
export type ClientCredentials = z.infer<typeof clientCredentialsSchema>;

const clientInputSchema = clientCredentialsSchema.extend({
  kind: z.literal('client_credentials'),
  domain: domainSchema,
});

const headerInputSchema = z.strictObject({
  kind: z.literal('header'),
  domain: domainSchema,
  token: z
    .string()
    .trim()
    .regex(/^(?:Bearer +)?[\x21-\x7e]{1,8192}$/i, 'A token is one word of printable ASCII')
    .optional()
    .meta({ description: 'Sent as `Authorization: Bearer TOKEN`.' }),
  headers: visitFields.headers.refine(
    (headers) => JSON.stringify(headers ?? {}).length <= MAX_HEADER_BYTES,
    'The headers may be 16 KiB in all',
  ),
});

const signatureInputSchema = z.strictObject({ kind: z.literal('signature'), domain: domainSchema });

export const connectionInputSchema = z
  .discriminatedUnion('kind', [oauthInputSchema, clientInputSchema, headerInputSchema, signatureInputSchema])
  .meta({ id: 'ConnectionInput' });
export type ConnectionInput = z.infer<typeof connectionInputSchema>;

export const callbackInputSchema = z
  .strictObject({ url: z.url().max(8192).meta({ description: 'Where the browser was sent back to, with its query.' }) })
  .meta({ id: 'ConnectionCallback' });

const stepSchema = z.object({
  id: z.enum(['resource', 'metadata', 'client', 'consent', 'token', 'scopes']),
  status: z.enum(['pass', 'warn', 'fail', 'waiting', 'skip']),
  detail: z.string(),
});
export type HandshakeStep = z.infer<typeof stepSchema>;

const connectionSchema = z
  .object({
    id: z.string(),
    domain: z.string(),
    kind: z.enum(['oauth', 'client_credentials', 'header', 'signature']),
    status: z.enum(['pending', 'connected', 'expired']),
    origins: z.array(z.string()).meta({ description: 'The only origins that are ever sent the credential.' }),
    scopes: z.array(z.string()),
    header_names: z.array(z.string()),
    steps: z.array(stepSchema),
    created_at: timestampSchema,
  })
  .meta({ id: 'Connection', description: 'A credential kept for one store. Its secrets are never shown.' });
export type Connection = z.infer<typeof connectionSchema>;

export const connectReplySchema = z
  .object({
    ...outcomeFields,
    connection: connectionSchema.nullable(),
    authorization_url: z.string().nullable().meta({ description: 'Where a person goes to approve an OAuth sign-in.' }),
    steps: z.array(stepSchema).meta({ description: 'The OAuth handshake, as far as it got.' }),
    exchanges: z.array(exchangeSchema),
  })
  .meta({ id: 'ConnectReply' });
export type ConnectReply = z.infer<typeof connectReplySchema>;

export const connectionListSchema = z.object({ connections: z.array(connectionSchema), next: nextCursorSchema });
export type ConnectionList = z.infer<typeof connectionListSchema>;

export const disconnectReplySchema = z.object({
  revoked: z
    .boolean()
    .nullable()
    .meta({ description: 'Whether the store confirmed revoking its tokens; null if it issued none.' }),
});
export type DisconnectReply = z.infer<typeof disconnectReplySchema>;
