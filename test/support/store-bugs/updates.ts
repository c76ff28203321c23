import { type Loose, reading, type StoreBug, stored } from './bug.ts';
import { addUp } from './totals.ts';

const methodOf = (checkout: Loose): Loose => checkout?.fulfillment?.methods?.[0];
const taxOf = (view: Loose): Loose => view.totals?.find(({ type }: Loose) => type === 'tax');

/** A bug in how a request is read. */
function misreading(id: string, title: string, change: (body: Loose, call: Loose) => unknown): StoreBug {
  return {
    id,
    title,
    spec: 'shopping/checkout/index.md',
    mutation: (hit) => ({
      call(call, next) {
        const args = structuredClone(call.args);
        const body = args.checkout ?? args.cart ?? args.catalog;
        if (body) change(body, call);
        if (JSON.stringify(args) !== JSON.stringify(call.args)) hit();
        return next({ ...call, args });
      },
    }),
  };
}

function showing(
  id: string,
  title: string,
  show: (memory: Map<string, Loose>) => (view: Loose, tool: string) => void,
): StoreBug {
  return { id, title, spec: 'shopping/checkout/index.md', mutation: () => ({ show: show(new Map()) }) };
}

function eachAddress(change: (address: Loose, call: Loose) => unknown) {
  return (body: Loose, call: Loose) => methodOf(body)?.destinations?.map((address: Loose) => change(address, call));
}

export const updateBugs: StoreBug[] = [
  misreading(
    'address-loses-apartment',
    'An address is stored without its second line',
    eachAddress((address) => delete address.extended_address),
  ),
  misreading(
    'postal-code-is-number',
    'A postal code is stored as a number',
    eachAddress(
      (address) =>
        /^\d+$/.test(address.postal_code) && Object.assign(address, { postal_code: `${Number(address.postal_code)}` }),
    ),
  ),
  misreading('recipient-is-buyer', "The buyer's name replaces the recipient's", (body) =>
    methodOf(body)?.destinations?.map((address: Loose) => Object.assign(address, { last_name: body.buyer?.last_name })),
  ),
  misreading(
    'address-merged',
    'A new address is merged into the old one, whose apartment stays',
    eachAddress((address, call) =>
      Object.assign(address, { ...stored(call, 'checkout')?.shipping?.destinations[0], ...address }),
    ),
  ),
  misreading('refused-code-ends-list', 'A refused code drops the valid ones after it', ({ discounts }) => {
    const refused = discounts?.codes?.findIndex((code: string) => !/welcome|bloom/i.test(code)) ?? -1;
    if (refused >= 0) discounts.codes.length = refused + 1;
  }),
  misreading('update-skips-unknown-item', 'An update leaves out an unknown item in silence', (body, { tool }) => {
    if (tool === 'update_checkout')
      body.line_items = body.line_items?.filter(({ item }: Loose) => !item.id.includes('no-such'));
  }),
  misreading('second-option-ignored', 'Only the first of the selected options narrows a product', (body) =>
    body.selected?.splice(1),
  ),
  misreading('filter-drops-query', 'A filter replaces the query', (body) => body.filters && delete body.query),
  misreading('first-category-only', 'Only the first of several categories counts', (body) =>
    body.filters?.categories?.splice(1),
  ),
  misreading(
    'cursor-stuck-on-page-two',
    'Each cursor counts from the start, so the third page is the second',
    ({ pagination }) => {
      if (pagination?.cursor?.startsWith('after-')) pagination.cursor = `after-${pagination.limit}`;
    },
  ),
  showing('tax-on-first-line', 'Only the first line is taxed', () => (view) => {
    if (!taxOf(view) || view.line_items.length < 2) return;
    taxOf(view).amount = Math.round((taxOf(view).amount * view.line_items[0].totals[0].amount) / view.totals[0].amount);
    addUp(view);
  }),
  showing('tax-before-discount', 'Tax is worked out before the discounts', () => (view) => {
    const off = view.totals
      ?.filter(({ type }: Loose) => type === 'discount')
      .reduce((sum: number, { amount }: Loose) => sum + amount, 0);
    if (!taxOf(view) || !off) return;
    const subtotal = view.totals[0].amount;
    taxOf(view).amount = Math.round((subtotal * Math.round((100 * taxOf(view).amount) / (subtotal + off))) / 100);
    addUp(view);
  }),
  showing('shipping-not-converted', 'Shipping keeps its dollar price in euros', () => (view) => {
    const [option, charge] = [
      methodOf(view)?.groups?.[0].options[1]?.totals[0],
      view.totals?.find(({ type }: Loose) => type === 'fulfillment'),
    ];
    if (!option) return;
    if (charge?.amount === option.amount) charge.amount = 1499;
    option.amount = 1499;
    addUp(view);
  }),
  showing('stock-checked-on-create', 'An update may raise a quantity past the stock', (short) => (view, tool) => {
    const isShort = view.messages?.some(({ code }: Loose) => code === 'out_of_stock');
    if (tool === 'create_checkout') short.set(view.id, isShort);
    else if (tool === 'update_checkout' && isShort && !short.get(view.id) && view.messages.length === 1)
      Object.assign(view, { messages: [], status: 'ready_for_complete' });
  }),
  showing(
    'stock-error-sticks',
    'An error about stock stays after the quantity is lowered',
    (errors) => (view, tool) => {
      if (!tool.endsWith('_checkout')) return;
      const error = view.messages.find(({ code }: Loose) => code === 'out_of_stock');
      if (error) errors.set(view.id, error);
      else if (errors.has(view.id) && view.status === 'ready_for_complete')
        Object.assign(view, { status: 'incomplete', messages: [errors.get(view.id)] });
    },
  ),
  showing('read-loses-apartment', 'A read maps the address without its second line', () => (view, tool) => {
    if (tool === 'get_checkout') delete methodOf(view)?.destinations[0]?.extended_address;
  }),
  showing('order-promises-standard', 'An order is described by the first shipping option', () => (order, tool) => {
    const [expectation] = tool === 'get_order' ? order.fulfillment.expectations : [];
    if (expectation?.method_type === 'shipping') expectation.description = 'Standard delivery';
  }),
  showing('order-expects-first-line', 'An order expects only its first line', () => (order, tool) => {
    if (tool === 'get_order') order.fulfillment.expectations[0].line_items.splice(1);
  }),
  showing('pickup-order-shipped', 'Every order is for shipping', () => (order, tool) => {
    if (tool === 'get_order') order.fulfillment.expectations[0].method_type = 'shipping';
  }),
  showing('signals-ignore-stock', 'Every option value is available', () => ({ product }) => {
    for (const value of product?.options?.flatMap(({ values }: Loose) => values) ?? []) value.available = true;
  }),
  {
    id: 'canceled-cart-converts',
    title: 'A canceled cart is only marked so, and still becomes a checkout',
    spec: 'shopping/cart/index.md',
    mutation(hit) {
      const carts = new Map<string, Loose>();
      return {
        call(call, next) {
          if (call.tool === 'cancel_cart') carts.set(`cart/${call.args.id}`, stored(call, 'cart'));
          if (!carts.get(`cart/${call.args.checkout?.cart_id}`)) return next();
          hit();
          return next(reading(call, (key, value) => value ?? carts.get(key)));
        },
      };
    },
  },
  {
    id: 'payment-key-ignores-checkout',
    title: "The same key and payment on another checkout get the first one's order",
    spec: 'signatures.md',
    mutation(hit) {
      const replies = new Map<string, Loose>();
      return {
        async call({ tool, args, idempotencyKey }, next) {
          if (tool !== 'complete_checkout') return next();
          const key = JSON.stringify([idempotencyKey, args.checkout]);
          if (replies.has(key)) hit();
          else replies.set(key, await next());
          return replies.get(key);
        },
      };
    },
  },
  {
    id: 'refused-update-half-stored',
    title: 'The buyer is stored before the lines are checked',
    spec: 'shopping/checkout/index.md',
    mutation: (hit) => ({
      async call(call, next) {
        const reply = await next();
        const held = call.tool === 'update_checkout' && reply.ucp.status === 'error' && stored(call, 'checkout');
        if (!held || held.closed) return reply;
        hit();
        call.visit.storage.put(`checkout/${held.id}`, { ...held, buyer: call.args.checkout.buyer });
        return reply;
      },
    }),
  },
  {
    id: 'review-skipped-by-complete',
    title: "A complete does not wait for the buyer's review of a large order",
    spec: 'shopping/checkout/index.md',
    mutation: (hit) => ({
      async call({ tool }, next) {
        const reply = await next();
        if (tool !== 'complete_checkout' || reply.status !== 'requires_escalation') return reply;
        hit();
        return {
          ...reply,
          status: 'completed',
          messages: [],
          order: { id: reply.id, permalink_url: reply.continue_url },
        };
      },
    }),
  },
  {
    id: 'one-webhook-id',
    title: 'Every webhook has the same id',
    spec: 'shopping/order/index.md',
    mutation: (hit) => ({
      async webhook(event, { sign, post }) {
        hit();
        return post(await sign({ ...event, headers: { ...event.headers, 'webhook-id': 'order.created' } }));
      },
    }),
  },
];
