import { z } from 'zod';
import type { StoreVisit } from '../kit/merchant.ts';
import { HOUR_MS, newId } from '../kit/records.ts';

const tokenRequest = z.object({
  grant_type: z.literal('client_credentials'),
  client_id: z.literal('test-agent'),
  client_secret: z.literal('test-agent-secret'),
});
const ipAddress = z.union([z.ipv4(), z.ipv6()]);
const NEED_A_TOKEN = ['complete_checkout', 'get_order'];
/** Shopify publishes which limits are the stricter, and no figures. This one is ours, and the others are multiples. */
const LEAST_PER_SECOND = 30;
const BURST_MS = 10_000;

/** A JSON-RPC error with its HTTP status. Its `data` is a string more often than an object. */
export interface Refusal {
  status: number;
  headers?: Record<string, string>;
  error: { code: number; message: string; data?: unknown };
}

/** Takes the client's credentials in the body, as JSON or as a form. The reply has no `token_type`. */
export async function issueToken(request: Request, { storage, now }: StoreVisit): Promise<Response> {
  const isJson = request.headers.get('content-type')?.includes('json');
  const body = isJson
    ? await request.json().catch(() => undefined)
    : Object.fromEntries(new URLSearchParams(await request.text()));
  if (!tokenRequest.safeParse(body).success) return Response.json({ error: 'invalid_client' }, { status: 401 });
  const token = newId('agent');
  storage.put(`token/${token}`, now() + HOUR_MS);
  return Response.json({ access_token: token, scope: 'read_global_api_catalog_search', expires_in: HOUR_MS / 1000 });
}

/** Why this caller may not call this tool. A token acts for one buyer, so every call with one needs the buyer's address. */
export function refusalOf(tool: string, headers: Headers, { storage, now }: StoreVisit): Refusal | undefined {
  const refuse = (status: number, message: string, data: string): Refusal => ({
    status,
    error: { code: -32000, message, data },
  });
  const token = /^Bearer +(\S+)$/i.exec(headers.get('authorization') ?? '')?.[1];
  if (token === undefined) {
    const reason = `Unauthorized: A valid JWT is required to call ${tool}. See https://shopify.dev/docs/agents/get-started/authentication`;
    return NEED_A_TOKEN.includes(tool) ? refuse(403, 'AuthenticationRequired', reason) : undefined;
  }
  if ((storage.get<number>(`token/${token}`) ?? 0) <= now())
    return refuse(401, 'AuthenticationFailed', 'The token is unknown or has expired.');
  if (ipAddress.safeParse(headers.get('shopify-buyer-ip')).success) return undefined;
  return refuse(422, 'AuthenticationFailed', 'Missing required buyer IP header.');
}

/** Counts a call against a leaky bucket. Checkout tools have the smaller one, and a token doubles both. */
export function throttle(tool: string, headers: Headers, { storage, now }: StoreVisit): Refusal | undefined {
  const [hasToken, isCheckout] = [headers.has('authorization'), tool.endsWith('_checkout')];
  const perSecond = LEAST_PER_SECOND * (hasToken ? 2 : 1) * (isCheckout ? 1 : 2);
  const key = `rate/${hasToken}/${isCheckout}`;
  const at = now();
  const last = storage.get<{ calls: number; at: number }>(key) ?? { calls: 0, at };
  const calls = Math.max(0, last.calls - ((at - last.at) * perSecond) / 1000) + 1;
  if (calls > (BURST_MS * perSecond) / 1000)
    return { status: 429, headers: { 'retry-after': '1' }, error: { code: -32000, message: 'Rate limit exceeded' } };
  storage.put(key, { calls, at });
  return undefined;
}
