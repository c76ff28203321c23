import type { Fault } from '../faults/fault.ts';
import type { OrderEvent } from '../kit/documents.ts';
import type { Json } from '../kit/merchant.ts';
import { all, at, defect, onFailure, onReply } from './defect.ts';

/** Changes each webhook before it is signed. */
function onWebhook(change: (event: OrderEvent) => Partial<OrderEvent>): Pick<Fault, 'webhook'> {
  return { webhook: async (event, { sign, post }) => post(await sign({ ...event, ...change(event) })) };
}

export const orderDefects: Fault[] = [
  defect('order-readable', 'Orders are kept under another id than the checkout gives', {
    call: (call, next) =>
      next(call.tool === 'get_order' ? { ...call, args: { ...call.args, id: `#${call.args.id}` } } : call),
  }),
  defect(
    'order-consistent',
    'A new order says that its lines are fulfilled',
    onReply(/^get_order$/, (order) => Object.assign(all(order, 'line_items')[0] ?? {}, { status: 'fulfilled' })),
  ),
  defect(
    'unknown-order',
    'Any id reads an empty order',
    onFailure(/^get_order$/, (failure, { args, visit }): Json => {
      const { version } = at(failure, 'ucp');
      const totals = ['subtotal', 'total'].map((type) => ({ type, amount: 0 }));
      const ucp = { version, capabilities: { 'dev.ucp.shopping.order': [{ version }] } };
      const order = { id: args.id, checkout_id: 'none', permalink_url: `${visit.pagesUrl}/`, currency: 'USD' };
      return { ucp, ...order, line_items: [], fulfillment: {}, totals };
    }),
  ),
  defect('webhook-sent', 'No webhook is sent', { webhook: async () => 200 }),
  defect(
    'webhook-payload',
    'A webhook says only what changed',
    onWebhook(({ body }) => ({ body: JSON.stringify({ id: JSON.parse(body).id, status: 'created' }) })),
  ),
  defect(
    'webhook-headers',
    'Webhooks are stamped in milliseconds',
    onWebhook(({ headers }) => ({
      headers: { ...headers, 'webhook-timestamp': `${headers['webhook-timestamp']}000` },
    })),
  ),
  defect('webhook-signature', 'Webhooks are not signed', { webhook: (event, { post }) => post(event) }),
  defect('webhook-retry', 'A failed webhook is dropped', {
    webhook: async (event, { sign, post }) => post(await sign(event)).then(() => 200),
  }),
  defect('webhook-keys', 'No key is published', {
    profile(profile): void {
      delete profile.keys;
      delete profile.signing_keys;
    },
  }),
];
