import type { Fault } from '../faults/fault.ts';
import { errorMessage, protocolError } from '../kit/errors.ts';
import type { Call, Json } from '../kit/merchant.ts';
import {
  all,
  at,
  BASKETS,
  CHECKOUTS,
  defect,
  instead,
  onArguments,
  onFailure,
  onReply,
  raise,
  totalIn,
} from './defect.ts';

function sentIn({ args }: Call): Json {
  return at(args, 'checkout' in args ? 'checkout' : 'cart');
}

/** Gives a line another price or quantity, and keeps every sum right. */
function rewrite(payload: Json, line: Json, price: number, quantity = Number(line.quantity)): void {
  const change = price * quantity - Number(totalIn(line).amount);
  Object.assign(line, { quantity, item: { ...at(line, 'item'), price } });
  for (const holder of [line, payload]) for (const type of ['subtotal', 'total']) raise(totalIn(holder, type), change);
}

/** Drops the messages that match, and the status that they caused. */
function overlooking(rule: string, title: string, content: RegExp): Fault {
  const ignore = (payload: Json): void => {
    const messages = all(payload, 'messages').filter((message) => !content.test(String(message.content)));
    const isReady = payload.status === 'incomplete' && !messages.some(({ type }) => type === 'error');
    Object.assign(payload, { messages }, isReady && { status: 'ready_for_complete' });
  };
  return defect(rule, title, onReply(BASKETS, ignore));
}

export const basketDefects: Fault[] = [
  defect(
    'buyer-kept',
    'The buyer is not sent back',
    onReply(CHECKOUTS, (payload, call) => !sentIn(call).cart_id && delete payload.buyer),
  ),
  defect(
    'context-kept',
    'Every buyer is in Canada',
    onReply(BASKETS, (payload) => Object.assign(at(payload, 'context'), { address_country: 'CA' })),
  ),
  defect(
    'basket-isolated',
    "A new checkout starts with the last one's buyer",
    onArguments(/^create_checkout$/, (args, { visit: { storage } }) => {
      const checkout = at(args, 'checkout');
      if (checkout.buyer) storage.put('last-buyer', { ...storage.get<Json>('last-buyer'), ...at(checkout, 'buyer') });
      else checkout.buyer = storage.get('last-buyer');
    }),
  ),
  defect(
    'line-price',
    'An update gives every line the price of the first',
    onReply(/^update_cart$/, (payload) => {
      for (const line of all(payload, 'line_items'))
        rewrite(payload, line, Number(at(payload, 'line_items', 0, 'item').price));
    }),
  ),
  defect(
    'read-back',
    'A read shows stale quantities',
    onReply(/^get_checkout$/, (payload) => {
      const line = at(payload, 'line_items', 0);
      if (payload.status === 'incomplete' && !payload.fulfillment)
        rewrite(payload, line, Number(at(line, 'item').price), 2);
    }),
  ),
  defect(
    'currency-stable',
    'A read relabels a cart in euros',
    onReply(/^get_cart$/, (payload) => Object.assign(payload, { currency: 'EUR' })),
  ),
  defect(
    'tax-follows',
    'Tax is not worked out again when a quantity changes',
    onReply(CHECKOUTS, (payload, { visit: { storage } }) => {
      const tax = totalIn(payload, 'tax');
      if (tax.amount === undefined || totalIn(payload, 'fulfillment').amount === undefined) return;
      const items = all(payload, 'line_items').map((line) => at(line, 'item').id);
      const places = all(at(payload, 'fulfillment'), 'methods').map((method) => [
        method.selected_destination_id,
        method.destinations,
      ]);
      const key = `tax/${payload.id}/${JSON.stringify([items, places])}`;
      const first = storage.get<number>(key) ?? Number(tax.amount);
      storage.put(key, first);
      raise(totalIn(payload), first - Number(tax.amount));
      tax.amount = first;
    }),
  ),
  defect(
    'sale-basis',
    'Only a cart says that goods are sold by the kilogram',
    onReply(/_cart$/, (payload) =>
      all(payload, 'line_items').map((line) =>
        Object.assign(at(line, 'item'), { quantity_unit: { unit: 'KGM', display_text: 'kg' } }),
      ),
    ),
  ),
  defect(
    'caller-price',
    "The caller's price is charged",
    onReply(BASKETS, (payload, call) =>
      all(payload, 'line_items').map((line, index) => {
        const { price } = at(sentIn(call), 'line_items', index, 'item');
        return typeof price === 'number' && rewrite(payload, line, price);
      }),
    ),
  ),
  defect(
    'caller-members',
    "The caller's continue_url is sent back",
    onReply(/^update_checkout$/, (payload, call) =>
      Object.assign(payload, { continue_url: sentIn(call).continue_url ?? payload.continue_url }),
    ),
  ),
  overlooking('sold-out', 'A sold-out variant is sold beside another', /: out of stock/),
  overlooking('over-stock', 'Any quantity is sold while one is left', /: only \d+ in stock/),
  defect('impossible-quantity', 'A negative quantity gives a negative total', {
    async call(call, next): Promise<Json> {
      const [line] = all(call.args, 'checkout', 'line_items');
      if (call.tool !== 'create_checkout' || !(Number(line?.quantity) < 0)) return next();
      const payload = await next(instead(call, { checkout: { line_items: [{ ...line, quantity: 1 }] } }));
      const held = at(payload, 'line_items', 0);
      rewrite(payload, held, Number(at(held, 'item').price), Number(line?.quantity));
      return payload;
    },
  }),
  defect(
    'empty-checkout',
    'An emptied checkout stays ready',
    onFailure(/^update_checkout$/, async (failure, call, next) => {
      if (all(call.args, 'checkout', 'line_items').length > 0) return failure;
      const held = await next(instead(call, { id: call.args.id }, 'get_checkout'));
      const totals = ['subtotal', 'total'].map((type) => ({ type, amount: 0 }));
      for (const method of all(held, 'fulfillment', 'methods'))
        for (const holder of [method, ...all(method, 'groups')]) holder.line_item_ids = [];
      return { ...held, line_items: [], totals };
    }),
  ),
  defect(
    'quantity-unit',
    'The unit of a quantity is ignored',
    onArguments(BASKETS, (args) =>
      all(args, 'checkout', 'line_items').map((line) => delete at(line, 'item').quantity_unit),
    ),
  ),
  defect(
    'eligibility-unknown',
    'An unknown claim is an error',
    onReply(CHECKOUTS, (payload, call) => {
      if (!at(sentIn(call), 'context').eligibility) return;
      payload.status = 'incomplete';
      payload.messages = [errorMessage('eligibility_invalid', 'Unknown claim.', '$.context.eligibility')];
    }),
  ),
  defect(
    'create-accepted',
    'A create without a buyer is refused',
    onArguments(/^create_checkout$/, (args) => {
      if (!at(args, 'checkout').buyer)
        throw protocolError('invalid_request', 'Invalid arguments. checkout.buyer: Required');
    }),
  ),
  defect('pending-frozen', 'A checkout can be changed while it is being completed', {
    async call(call, next): Promise<Json> {
      const { storage } = call.visit;
      const isCompleting = call.tool === 'complete_checkout';
      if (isCompleting) storage.put(`pending/${call.args.id}`, true);
      const payload = await next(isCompleting ? instead(call, { id: call.args.id }, 'get_checkout') : call);
      const isPending = payload.status === 'ready_for_complete' && storage.get(`pending/${call.args.id}`);
      return isPending ? { ...payload, status: 'complete_in_progress' } : payload;
    },
  }),
  defect(
    'line-title',
    'A line that is given another item keeps its title',
    onReply(/^(create|update)_cart$/, (payload, { visit: { storage } }) => {
      for (const line of all(payload, 'line_items')) {
        const key = `title/${payload.id}/${line.id}`;
        at(line, 'item').title = storage.get<string>(key) ?? at(line, 'item').title;
        storage.put(key, at(line, 'item').title);
      }
    }),
  ),
  defect(
    'same-terms',
    'Tax is not worked out again when a discount code is taken away',
    onReply(/^update_checkout$/, (payload, { visit: { storage } }) => {
      const tax = totalIn(payload, 'tax');
      const key = `taxed/${payload.id}/${totalIn(payload, 'subtotal').amount}/${payload.currency}`;
      if (tax.amount === undefined || all(payload, 'line_items').length < 2) return;
      if (all(payload, 'discounts', 'applied').length > 0) return storage.put(key, tax.amount);
      const change = (storage.get<number>(key) ?? Number(tax.amount)) - Number(tax.amount);
      for (const total of [tax, totalIn(payload)]) raise(total, change);
    }),
  ),
  defect(
    'status-follows',
    'An error about the email address stays once it is corrected',
    onReply(CHECKOUTS, (payload, { visit: { storage } }) => {
      const error = all(payload, 'messages').find(({ code, path }) => code === 'invalid' && path === '$.buyer.email');
      if (error) storage.put(`error/${payload.id}`, error);
      const earlier = payload.status === 'ready_for_complete' && storage.get<Json>(`error/${payload.id}`);
      if (earlier) Object.assign(payload, { status: 'incomplete', messages: [earlier] });
    }),
  ),
  overlooking('details-checked', 'Any text will do for an email address', /is not an email/),
  defect('sequence', 'A cart silently ignores updates once a checkout is made of it', {
    call(call, next): Promise<Json> {
      const { storage } = call.visit;
      const { cart_id } = at(call.args, 'checkout');
      if (cart_id) storage.put(`converted/${cart_id}`, true);
      const isFrozen = call.tool === 'update_cart' && storage.get(`converted/${call.args.id}`);
      return next(isFrozen ? instead(call, { id: call.args.id }, 'get_cart') : call);
    },
  }),
];
