import type { Fault } from '../faults/fault.ts';
import { protocolError } from '../kit/errors.ts';
import type { Call, Json } from '../kit/merchant.ts';
import { all, at, BASKETS, defect, instead, onArguments, onFailure, onRefusal, onReply } from './defect.ts';

type Next = (call?: Call) => Promise<Json>;

function current(call: Call, next: Next, tool = 'get_checkout'): Promise<Json> {
  return next(instead(call, { id: call.args.id }, tool));
}

async function anyItem(call: Call, next: Next): Promise<Json> {
  const found = await next(instead(call, { catalog: { query: 'vase' } }, 'search_catalog'));
  return { item: { id: at(found, 'products', 0, 'variants', 0).id }, quantity: 1 };
}

async function freshCheckout(call: Call, next: Next): Promise<Json> {
  return next(instead(call, { checkout: { line_items: [await anyItem(call, next)] } }, 'create_checkout'));
}

/** Updates the checkout with some of its present state mixed into the request. */
function merging(rule: string, title: string, merge: (request: Json, held: Json) => Json): Fault {
  return defect(rule, title, {
    async call(call, next): Promise<Json> {
      if (call.tool !== 'update_checkout') return next();
      const request = at(call.args, 'checkout');
      const checkout = { ...request, ...merge(request, await current(call, next)) };
      return next({ ...call, args: { ...call.args, checkout } });
    },
  });
}

function reopening(rule: string, status: string): Fault {
  const reopen = async (failure: Json, call: Call, next: Next): Promise<Json> => {
    if ((await current(call, next)).status !== status) return failure;
    const reopened = await next(instead(call, { checkout: call.args.checkout }, 'create_checkout'));
    return { ...reopened, id: call.args.id };
  };
  return defect(rule, `An update reopens a ${status} checkout`, onFailure(/^update_checkout$/, reopen));
}

export const stateDefects: Fault[] = [
  defect(
    'items-as-asked',
    'An update that asks for two silently gets one',
    onArguments(/^update_checkout$/, (args) =>
      all(args, 'checkout', 'line_items').map((line) => line.quantity === 2 && Object.assign(line, { quantity: 1 })),
    ),
  ),
  defect(
    'line-ids',
    "A cart's lines share one id",
    onReply(/_cart$/, (payload) => all(payload, 'line_items').map((line) => Object.assign(line, { id: 'li_1' }))),
  ),
  defect(
    'id-stable',
    'An update gives the cart a new id',
    onReply(/^update_cart$/, (payload) => Object.assign(payload, { id: `${payload.id}-2` })),
  ),
  merging('update-replaces', 'An update keeps the buyer that it left out', (request, held) => ({
    buyer: request.buyer ?? held.buyer,
  })),
  merging('discount-cleared', 'Discount codes cannot be removed', (request, held) =>
    all(request, 'discounts', 'codes').length > 0 ? {} : { discounts: { codes: all(held, 'discounts', 'codes') } },
  ),
  defect(
    'update-accepted',
    'An update without a buyer is refused',
    onArguments(/^update_checkout$/, (args) => {
      if (!at(args, 'checkout').buyer)
        throw protocolError('invalid_request', 'Invalid arguments. checkout.buyer: Required');
    }),
  ),
  defect('idempotent-retry', 'Idempotency keys are ignored', {
    call: (call, next) => next({ ...call, idempotencyKey: crypto.randomUUID() }),
  }),
  defect(
    'idempotent-conflict',
    'A used key is taken for a new request',
    onRefusal('idempotency_conflict', (call, next) => next(instead(call, call.args))),
  ),
  defect('cancel-open', 'Canceling a checkout does nothing', {
    call: (call, next) => (call.tool === 'cancel_checkout' ? current(call, next) : next()),
  }),
  defect(
    'cancel-ended',
    'Canceling twice succeeds',
    onFailure(/^cancel_checkout$/, (_failure, call, next) => current(call, next)),
  ),
  reopening('canceled-final', 'canceled'),
  reopening('completed-final', 'completed'),
  defect(
    'discount-refused',
    'A bad discount code is ignored',
    onReply(BASKETS, (payload) =>
      Object.assign(payload, { messages: all(payload, 'messages').filter(({ type }) => type !== 'warning') }),
    ),
  ),
  defect('discount-applied', 'Every discount code is refused', {
    async call(call, next): Promise<Json> {
      const args = JSON.parse(JSON.stringify(call.args).replace(/WELCOME10|BLOOM5/gi, '$&-WITHDRAWN'));
      return JSON.parse(JSON.stringify(await next({ ...call, args })).replace(/-WITHDRAWN/gi, ''));
    },
  }),
  defect(
    'unknown-item',
    'An unknown item is swapped for a vase',
    onFailure(/^create_checkout$/, (failure, call, next) =>
      at(failure, 'messages', 0).code === 'item_unavailable' ? freshCheckout(call, next) : failure,
    ),
  ),
  defect(
    'unknown-id',
    'An unknown id gets a new checkout',
    onFailure(/^get_checkout$/, (failure, call, next) =>
      at(failure, 'messages', 0).code === 'not_found' ? freshCheckout(call, next) : failure,
    ),
  ),
  defect(
    'zero-quantity',
    'A quantity of zero counts as one',
    onArguments(/^create_checkout$/, (args) =>
      all(args, 'checkout', 'line_items').map((line) => Object.assign(line, { quantity: line.quantity || 1 })),
    ),
  ),
  defect(
    'cart-converts',
    'cart_id is ignored',
    onArguments(/^create_checkout$/, (args) => delete at(args, 'checkout').cart_id),
  ),
  defect('cart-converts-once', 'Each conversion makes a new checkout', {
    async call(call, next): Promise<Json> {
      const id = call.tool === 'create_checkout' && at(call.args, 'checkout').cart_id;
      if (!id) return next();
      const cart = await next(instead(call, { id }, 'get_cart'));
      if (!cart.id) return cart;
      const { line_items, buyer, context, discounts } = cart;
      const contents = { cart_id: undefined, line_items, buyer, context, discounts };
      return next(instead(call, { checkout: { ...at(call.args, 'checkout'), ...contents } }));
    },
  }),
  defect(
    'cart-cancel',
    'A canceled cart comes back empty',
    onReply(/^cancel_cart$/, (payload) => Object.assign(payload, { line_items: [] })),
  ),
  defect('cart-gone', 'A canceled cart lives on', {
    call: (call, next) => (call.tool === 'cancel_cart' ? current(call, next, 'get_cart') : next()),
  }),
  defect('order-private', "Naming the platform's profile is enough to read an order", {
    call: (call, next) =>
      next({ ...call, visit: { ...call.visit, signer: call.profileUrl && new URL(call.profileUrl).origin } }),
  }),
];
