import { errorMessage, type Message } from '../kit/errors.ts';
import type { Dealing, Json } from '../kit/merchant.ts';
import { isEmail, policyLinks, timestamp, totalled, totalOf } from '../kit/records.ts';
import { type Basket, type BasketView, basketView } from './basket.ts';
import { FULFILLMENT } from './capabilities.ts';
import { priceIn } from './markets.ts';
import { type MethodView, quote, type Shipping } from './shipping.ts';

const REVIEW_ABOVE = 100_000;

export interface Checkout extends Basket {
  id: string;
  expiresAt: number;
  /** The platform that opened it, which alone may read its order. */
  platform: string | null;
  cartId?: string;
  shipping?: Shipping;
  /** Why the last payment failed, until the next update or attempt. */
  declined?: Message;
  /** Its last view, which never changes once it is completed or canceled. */
  closed?: CheckoutView;
}

export interface CheckoutView extends BasketView {
  id: string;
  status: 'incomplete' | 'requires_escalation' | 'ready_for_complete' | 'completed' | 'canceled';
  fulfillment?: { methods: MethodView[] };
  payment?: { instruments: Json[] };
  order?: { id: string; permalink_url: string };
  links: { type: string; title: string; url: string }[];
  continue_url?: string;
  expires_at?: string;
}

export function checkoutView(checkout: Checkout, dealing: Dealing): CheckoutView {
  if (checkout.closed) return checkout.closed;
  const view = openView(checkout, dealing);
  if (checkout.expiresAt > dealing.now()) return view;
  return {
    ...closedAs('canceled', view),
    messages: [{ type: 'info', code: 'expired', content: 'This checkout expired.' }],
  };
}

export function closedAs(status: 'completed' | 'canceled', view: CheckoutView): CheckoutView {
  return { ...view, status, messages: [], continue_url: undefined, expires_at: undefined };
}

function openView(checkout: Checkout, dealing: Dealing): CheckoutView {
  const basket = basketView(checkout, dealing);
  const ships = dealing.capabilities.has(FULFILLMENT);
  const { method, charges, problem } = quote(checkout.shipping, checkout, totalOf(basket.totals), dealing);
  const totals = totalled([...basket.totals.slice(0, -1), ...charges]);
  const large = totalOf(totals) > priceIn(checkout.currency, REVIEW_ABOVE);
  const messages = [
    ...basket.messages,
    emailProblem(checkout.buyer?.email),
    problem &&
      (ships
        ? problem
        : handOver('missing', 'The buyer must give a shipping address on our site.', 'requires_buyer_input')),
    checkout.declined,
  ].filter((message) => message !== undefined);
  // On the shop's own pages the buyer is already looking at the order.
  if (large && dealing.platform !== null && statusOf(messages) === 'ready_for_complete') {
    messages.push(
      handOver('high_value_order', 'The buyer must review an order this large on our site.', 'requires_buyer_review'),
    );
  }
  return {
    id: checkout.id,
    status: statusOf(messages),
    ...basket,
    fulfillment: ships && method ? { methods: [method] } : undefined,
    totals,
    messages,
    links: policyLinks(dealing),
    continue_url: `${dealing.pagesUrl}/checkout/${checkout.id}`,
    expires_at: timestamp(checkout.expiresAt),
  };
}

function emailProblem(email: string | undefined): Message | undefined {
  if (isEmail(email)) return undefined;
  if (email) return errorMessage('invalid', 'This is not an email address.', '$.buyer.email');
  return errorMessage('missing', "Add the buyer's email address.", '$.buyer.email');
}

function handOver(code: string, content: string, severity: Message['severity']): Message {
  return errorMessage(code, content, undefined, severity);
}

function statusOf(messages: Message[]): CheckoutView['status'] {
  if (messages.some(({ severity }) => severity?.startsWith('requires_'))) return 'requires_escalation';
  return messages.some(({ type }) => type === 'error') ? 'incomplete' : 'ready_for_complete';
}
