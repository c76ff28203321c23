import { z } from 'zod';
import { type CartView, createCart, getCart, updateCart } from '../flower-shop/cart.ts';
import { getProduct, searchCatalog } from '../flower-shop/catalog.ts';
import { completeCheckout, createCheckout, getCheckout, updateCheckout } from '../flower-shop/checkout.ts';
import type { CheckoutView } from '../flower-shop/checkout-view.ts';
import type { CartInput, CheckoutInput } from '../flower-shop/inputs.ts';
import { ProtocolError, Rejection } from '../kit/errors.ts';
import { readJson } from '../kit/http.ts';
import { type Dealing, inPerson, type StoreVisit } from '../kit/merchant.ts';
import { HANDLER_ID, paymentHandlers } from '../kit/payment.ts';
import { embeddedService } from '../kit/profile.ts';
import { changingParts } from './checkout-page.ts';
import type { Markup } from './layout.ts';
import { shelf } from './shop-pages.ts';

/** `data` is what a tool answers with; `parts` is markup by element id. */
interface Answer {
  data: object & { ucp?: object };
  parts?: Record<string, Markup | undefined>;
}

type Action = (input: unknown, dealing: Dealing) => Answer;

const text = z.string().max(500);
const cartId = text.nullish();
const details = z
  .object({ email: text, street_address: text, address_locality: text, postal_code: text, address_country: text })
  .partial();

function action<Input>(schema: z.ZodType<Input>, run: (input: Input, dealing: Dealing) => Answer): Action {
  return (input, dealing) => run(schema.parse(input), dealing);
}

const actions: Record<string, Action> = {
  search: action(z.object({ query: text }), ({ query }, dealing) => {
    const { products } = searchCatalog({ query }, dealing);
    return { data: { products }, parts: { shelf: shelf(products, query) } };
  }),
  product: action(z.object({ product_id: text }), (input, dealing) => ({
    data: getProduct({ id: input.product_id }, dealing),
  })),
  cart: action(z.object({ cart_id: cartId }), (input, dealing) => ({
    data: findCart(input.cart_id, dealing) ?? { line_items: [], totals: [] },
  })),
  add: action(
    z.object({ cart_id: cartId, variant_id: text, quantity: z.int().min(1).max(99).default(1) }),
    ({ cart_id, variant_id, quantity }, dealing) => {
      const cart = findCart(cart_id, dealing);
      const lines = contentsOf(cart).line_items;
      const line = lines.find(({ item }) => item.id === variant_id);
      if (line) line.quantity += quantity;
      else lines.push({ item: { id: variant_id }, quantity });
      const input = { ...contentsOf(cart), line_items: lines };
      return { data: cart ? updateCart(cart.id, input, dealing) : createCart(input, dealing) };
    },
  ),
  remove: action(z.object({ cart_id: cartId, variant_id: text }), ({ cart_id, variant_id }, dealing) => {
    const cart = filledCart(cart_id, dealing);
    const line_items = contentsOf(cart).line_items.filter(({ item }) => item.id !== variant_id);
    return { data: updateCart(cart.id, { ...contentsOf(cart), line_items }, dealing) };
  }),
  start: action(details.extend({ cart_id: cartId }), ({ cart_id, ...given }, dealing) => {
    const checkout = createCheckout({ cart_id: filledCart(cart_id, dealing).id }, dealing);
    return showing(updateCheckout(checkout.id, withDetails(checkout, given), dealing), dealing);
  }),
  checkout: action(z.object({ id: text }), ({ id }, dealing) => showing(getCheckout(id, dealing), dealing)),
  save: action(details.extend({ id: text, option: text.optional() }), ({ id, option, ...given }, dealing) =>
    showing(updateCheckout(id, withDetails(getCheckout(id, dealing), given, option), dealing), dealing),
  ),
  pay: action(z.object({ id: text, token: text, handler_id: text.default(HANDLER_ID) }), (input, dealing) => {
    const credential = { type: 'token', token: input.token };
    const instruments = [{ id: 'card', handler_id: input.handler_id, type: 'card', credential }];
    return showing(completeCheckout(input.id, { payment: { instruments } }, dealing), dealing);
  }),
};

/** What the pages' scripts call, for people and for WebMCP tools alike. */
export async function serveAction(name: string, request: Request, visit: StoreVisit): Promise<Response> {
  const run = Object.hasOwn(actions, name) && request.method === 'POST' ? actions[name] : undefined;
  if (!run) return Response.json({ error: 'There is no such action.' }, { status: 404 });
  try {
    const { data, parts = {} } = run(await readJson(request), inPerson(visit));
    const embedded = embeddedService(visit.merchant, visit.version);
    if (data.ucp) data.ucp = { ...data.ucp, services: { 'dev.ucp.shopping': [embedded] } };
    const drawn = Object.entries(parts).flatMap(([id, markup]) => (markup ? [[id, markup.toString()]] : []));
    return Response.json({ data, parts: Object.fromEntries(drawn) });
  } catch (error) {
    if (error instanceof z.ZodError) return Response.json({ error: z.prettifyError(error) }, { status: 400 });
    if (!(error instanceof Rejection || error instanceof ProtocolError)) throw error;
    return Response.json({ error: error.message }, { status: 400 });
  }
}

/** A cart that has expired or been paid for counts as none. */
function findCart(id: string | null | undefined, dealing: Dealing): CartView | undefined {
  try {
    return id ? getCart(id, dealing) : undefined;
  } catch (error) {
    if (error instanceof Rejection) return undefined;
    throw error;
  }
}

function filledCart(id: string | null | undefined, dealing: Dealing): CartView {
  const cart = findCart(id, dealing);
  if (!cart?.line_items.length) throw new Rejection('missing', 'The cart is empty. Add something to it first.');
  return cart;
}

function contentsOf(basket: CartView | CheckoutView | undefined): CartInput {
  const line_items =
    basket?.line_items.map(({ id, item, quantity }) => ({ id, item: { id: item.id }, quantity })) ?? [];
  return { line_items, buyer: basket?.buyer, context: basket?.context, discounts: basket?.discounts };
}

function withDetails(checkout: CheckoutView, given: z.infer<typeof details>, option = 'standard'): CheckoutInput {
  const { email, ...address } = given;
  const method = checkout.fulfillment?.methods[0];
  const earlier = method?.destinations.find(({ id }) => id === method.selected_destination_id);
  const destination = { ...(earlier?.address ?? earlier), ...address };
  // The page shows the shop's address for a pickup, which lasts until the buyer types another.
  const isPickup = earlier?.address && JSON.stringify(destination) === JSON.stringify(earlier.address);
  const shipping = isPickup
    ? { type: 'pickup' as const, selected_destination_id: earlier.id }
    : { destinations: [destination], groups: [{ selected_option_id: option }] };
  return {
    ...contentsOf(checkout),
    ...(email !== undefined && { buyer: { ...checkout.buyer, email } }),
    fulfillment: Object.values(destination).some(Boolean) ? { methods: [shipping] } : undefined,
  };
}

function showing(checkout: CheckoutView, { version }: Dealing): Answer {
  const ucp = { version, status: 'success', payment_handlers: paymentHandlers(version) };
  return { data: { ucp, ...checkout }, parts: changingParts(checkout) };
}
