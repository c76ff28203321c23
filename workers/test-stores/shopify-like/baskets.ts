import type { CartView } from '../flower-shop/cart.ts';
import type { CheckoutView } from '../flower-shop/checkout-view.ts';
import type { MethodView } from '../flower-shop/shipping.ts';
import { errorMessage, type Message } from '../kit/errors.ts';
import type { Dealing, Json } from '../kit/merchant.ts';
import { CONSENT } from './capabilities.ts';
import { basketId, globalId, groupId, lineId, linkTo } from './ids.ts';

const NO_CONTACT = errorMessage('buyer_identity_contact_method_required', 'Give a way to reach the buyer.');
const NO_ADDRESS = errorMessage('delivery_address_required', 'Give an address to ship to.');
const NO_RATE = errorMessage(
  'delivery_no_delivery_available_for_merchandise_line',
  'These items cannot be sent there.',
);
const HAND_OVER = errorMessage(
  'extension_interaction_required',
  "The buyer has to finish on the store's checkout page.",
  undefined,
  'requires_buyer_input',
);

const consent = {
  'dev.ucp.consent.analytics': { granted: false, source: 'business', description: 'Measuring how the shop is used' },
};

/** What a checkout lacks has a code of Shopify's own, and no path. With no address, it also cannot be shipped. */
function reworded(message: Message): Message[] {
  const { code, path = '' } = message;
  if (path === '$.buyer.email') return [NO_CONTACT];
  if (code === 'address_undeliverable') return [NO_RATE];
  return code === 'missing' && path.startsWith('$.fulfillment') ? [NO_ADDRESS, NO_RATE] : [message];
}

function plain(messages: Message[]): Json[] {
  return messages.map((message) => ({ content_type: 'plain', ...message }));
}

export function cartOf(view: Omit<CartView, 'expires_at'>, { pagesUrl }: Dealing): Json {
  const { id, line_items, messages, continue_url } = view;
  return {
    ...view,
    id: basketId(id),
    line_items: line_items.map((line) => ({
      ...line,
      id: lineId(line.id, id),
      item: { ...line.item, id: globalId(line.item.id) },
    })),
    context: undefined,
    messages: plain(messages),
    continue_url: continue_url && pagesUrl + linkTo(id),
  };
}

/** A checkout that lacks nothing is handed to the buyer, and is never ready for an agent to complete. */
export function checkoutOf(view: CheckoutView, dealing: Dealing, handOver: Message = HAND_OVER): Json {
  const { id, buyer, discounts, totals, order } = view;
  const isReady = view.status === 'ready_for_complete';
  const messages = isReady ? [...view.messages, handOver] : view.messages.flatMap(reworded);
  const shipsFree = totals.some(({ type, amount }) => type === 'fulfillment' && amount === 0);
  const allocations = [{ path: '$.totals[?@.type == "fulfillment"]', amount: 0 }];
  const automatic = shipsFree
    ? [{ title: 'Free shipping', amount: 0, method: 'each', allocations, automatic: true }]
    : [];
  return {
    payment: { instruments: [] },
    ...cartOf({ ...view, messages }, dealing),
    status: isReady ? 'requires_escalation' : view.status,
    buyer: buyer && dealing.capabilities.has(CONSENT) ? { ...buyer, consent } : buyer,
    discounts: discounts && { ...discounts, applied: [...discounts.applied, ...automatic] },
    fulfillment: { methods: view.fulfillment?.methods.map((method) => methodOf(method, id)) ?? [] },
    order: order && { ...order, id: `gid://shopify/Order/${order.id}` },
  };
}

/** Destinations have no `type`, even at the release that requires one, and options have no description. */
function methodOf(method: MethodView, basket: string): Json {
  const line_item_ids = method.line_item_ids.map((id) => lineId(id, basket));
  return {
    ...method,
    id: globalId(method.id),
    line_item_ids,
    destinations: method.destinations.map(({ type: _, ...destination }) => destination),
    groups: method.groups?.map(({ options, selected_option_id: selected }) => ({
      id: groupId(basket),
      line_item_ids,
      selected_option_id: selected && globalId(selected),
      options: options.map(({ id, title, totals }) => ({
        id: globalId(id),
        title,
        totals: totals.map(({ type, amount }) => ({ type, amount })),
      })),
    })),
  };
}
