import type { OrderEvent } from './documents.ts';
import type { Dealing } from './merchant.ts';

const RETRY_DELAYS_MS = [50, 500, 5000];
const COVERED = ['@method', '@authority', '@path', 'ucp-agent', 'idempotency-key', 'content-digest', 'content-type'];

/** Where a platform wants to hear of its orders, and in which version. */
export interface Subscription {
  url: string;
  version: string;
}

/** Sends an order, signed, until it is taken or the retries run out. It never rejects, so nobody need wait for it. */
export async function sendOrderEvent({ url, version }: Subscription, order: object, dealing: Dealing): Promise<void> {
  const { sendWebhook, origin, store } = dealing;
  if (!sendWebhook) return;
  const id = `evt_${crypto.randomUUID()}`;
  const ucp = { version, status: 'success', capabilities: { 'dev.ucp.shopping.order': [{ version }] } };
  const headers = {
    'content-type': 'application/json',
    'ucp-agent': `profile="${origin}/.well-known/ucp"`,
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(dealing.now() / 1000)),
    'idempotency-key': id,
  };
  const event = { url, headers, body: JSON.stringify({ ucp, ...order }) };
  const post = ({ url, ...init }: OrderEvent): Promise<number> =>
    sendWebhook(new Request(url, { method: 'POST', ...init }));
  const attempt = async (): Promise<number> =>
    store.hooks.webhook ? store.hooks.webhook(event, { sign, post }) : post(await sign(event));
  for (const delayMs of [...RETRY_DELAYS_MS, undefined]) {
    const status = await attempt().catch(() => 0);
    if ((status >= 200 && status < 300) || status === 410 || delayMs === undefined) return;
    await new Promise((resolve) => setTimeout(resolve, delayMs));
  }
}

async function sign({ url, headers, body }: OrderEvent): Promise<OrderEvent> {
  const { digestOf, signedHeaders } = await import('./signing.ts');
  const all: OrderEvent['headers'] = { ...headers, 'content-digest': await digestOf(new TextEncoder().encode(body)) };
  const fields = [
    ...COVERED.filter((name) => name.startsWith('@') || all[name]),
    ...(new URL(url).search ? ['@query'] : []),
  ];
  return { url, body, headers: await signedHeaders({ method: 'POST', url, headers: all }, fields) };
}
