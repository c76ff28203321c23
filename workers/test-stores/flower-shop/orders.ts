import { ProtocolError, Rejection } from '../kit/errors.ts';
import type { Dealing } from '../kit/merchant.ts';
import { load, newId, save, type Total } from '../kit/records.ts';
import { type Subscription, sendOrderEvent } from '../kit/webhooks.ts';
import type { LineView } from './basket.ts';
import type { CheckoutView } from './checkout-view.ts';

interface OrderView {
  id: string;
  checkout_id: string;
  permalink_url: string;
  currency: string;
  line_items: (Omit<LineView, 'quantity'> & { quantity: { total: number; fulfilled: number }; status: string })[];
  fulfillment: { expectations: object[]; events: object[] };
  totals: Total[];
}

interface Order {
  id: string;
  platform: string | null;
  view: OrderView;
}

/** Kept with the checkout, since the buyer may finish on the shop's own pages. */
export function subscribe(checkoutId: string, { webhookUrl: url, version, storage }: Dealing): void {
  if (url) storage.put(`subscription/${checkoutId}`, { url, version } satisfies Subscription);
}

export function placeOrder(
  checkout: CheckoutView,
  platform: string | null,
  dealing: Dealing,
): NonNullable<CheckoutView['order']> {
  const id = newId('ord');
  const confirmation = { id, permalink_url: `${dealing.pagesUrl}/orders/${id}` };
  const view: OrderView = {
    ...confirmation,
    checkout_id: checkout.id,
    currency: checkout.currency,
    line_items: checkout.line_items.map((line) => ({
      ...line,
      quantity: { total: line.quantity, fulfilled: 0 },
      status: 'processing',
    })),
    fulfillment: { expectations: expectationsOf(checkout), events: [] },
    totals: checkout.totals,
  };
  const order: Order = { id, platform, view };
  save('order', order, dealing);
  subscribe(checkout.id, dealing);
  const subscription = dealing.storage.get<Subscription>(`subscription/${checkout.id}`);
  if (subscription) void sendOrderEvent(subscription, view, dealing);
  return confirmation;
}

function expectationsOf({ fulfillment, line_items }: CheckoutView): object[] {
  return (fulfillment?.methods ?? []).map(({ type, destinations, selected_destination_id, groups }) => {
    const {
      id: _id,
      type: _type,
      address,
      ...destination
    } = destinations.find(({ id }) => id === selected_destination_id) ?? {};
    const option = groups?.[0]?.options.find(({ id }) => id === groups[0]?.selected_option_id);
    const lines = line_items.map(({ id, quantity }) => ({ id, quantity }));
    return {
      id: 'exp_1',
      method_type: type,
      line_items: lines,
      destination: address ?? destination,
      description: option?.title,
    };
  });
}

/**
 * A platform reads only its own orders, and proves who it is with a signature or a member's token, since anyone can
 * name its profile. On the shop's pages the unguessable id is the buyer's proof.
 */
export function getOrder(id: string, dealing: Dealing): OrderView {
  const { platform, view } = load<Order>('order', id, dealing);
  if (dealing.platform === null) return view;
  const caller = dealing.isMember ? dealing.platform : dealing.signer;
  if (caller === undefined)
    throw new ProtocolError('signature_missing', 'Sign the request to read an order.', {
      status: 401,
      rpcCode: -32000,
    });
  if (caller instanceof ProtocolError) throw caller;
  if (caller === platform && dealing.platform === platform) return view;
  throw new Rejection('unauthorized', 'Only the platform that placed an order may read it.');
}
