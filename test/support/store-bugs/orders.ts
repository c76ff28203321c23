import { setTimeout as delay } from 'node:timers/promises';
import { findVariant } from '../../../workers/test-stores/flower-shop/products.ts';
import { takeFromStock } from '../../../workers/test-stores/flower-shop/stock.ts';
import { type Loose, reading, type StoreBug, stored } from './bug.ts';
import { addUp, setDiscounts } from './totals.ts';

const GATEWAY_MS = 150;

const declineIn = (reply: Loose) => reply.messages?.find(({ code }: Loose) => code === 'payment_failed');

export const orderBugs: StoreBug[] = [
  {
    id: 'second-attempt-not-charged',
    title: 'A payment record is taken for a payment, so after a decline any card completes the checkout',
    spec: 'shopping/checkout/index.md',
    mutation: (hit) => ({
      call(call, next) {
        const credential = call.args.checkout?.payment?.instruments?.[0]?.credential;
        const declined = call.tool === 'complete_checkout' && stored(call, 'checkout')?.declined;
        if (declined && credential && credential.token !== 'tok_visa') {
          credential.token = 'tok_visa';
          hit();
        }
        return next();
      },
    }),
  },
  {
    id: 'decline-keeps-stock',
    title: 'Stock is taken before the charge and not given back on a decline, so failed payments sell an item out',
    spec: 'shopping/checkout/index.md',
    mutation: (hit) => ({
      async call({ tool, visit }, next) {
        const reply = await next();
        if (tool !== 'complete_checkout' || !declineIn(reply)) return reply;
        hit();
        for (const { item, quantity } of reply.line_items)
          takeFromStock(findVariant(item.id) as Loose, quantity, visit as Loose);
        return reply;
      },
    }),
  },
  {
    id: 'key-ignores-checkout-id',
    title:
      "The idempotency check hashes the body but not the id, so a key reused on another checkout gets the first one's reply",
    spec: 'signatures.md',
    mutation(hit) {
      const seen = new Map<string, Loose>();
      return {
        async call({ tool, args, idempotencyKey }, next) {
          if (!idempotencyKey || !/^(update|complete|cancel)_checkout$/.test(tool)) return next();
          const key = JSON.stringify([idempotencyKey, tool, args.checkout]);
          if (!seen.has(key)) seen.set(key, { id: args.id, reply: await next() });
          if (seen.get(key).id !== args.id) hit();
          return seen.get(key).reply;
        },
      };
    },
  },
  {
    id: 'decline-echoes-credential',
    title: 'A declined payment comes back with the instrument as it was sent, credential included',
    spec: 'overview/index.md',
    mutation: (hit) => ({
      async call({ tool, args }, next) {
        const reply = await next();
        if (tool !== 'complete_checkout' || !declineIn(reply) || !args.checkout.payment.instruments?.[0]?.credential)
          return reply;
        hit();
        return { ...reply, payment: args.checkout.payment };
      },
    }),
  },
  {
    id: 'completion-race',
    title: 'Nothing is locked while the gateway answers, so two completions at once place two orders',
    spec: 'signatures.md',
    mutation: (hit) => ({
      async call(call, next) {
        const before = call.tool === 'complete_checkout' && stored(call, 'checkout');
        if (!before || before.closed) return next();
        const used = stored(call, 'key', call.idempotencyKey);
        await delay(GATEWAY_MS);
        if (stored(call, 'checkout').closed?.status !== 'completed') return next();
        hit();
        const stale: Loose = { [`checkout/${before.id}`]: before, [`key/${call.idempotencyKey}`]: used };
        return next(reading(call, (key, value) => (key in stale ? stale[key] : value)));
      },
    }),
  },
  {
    id: 'order-loses-discount',
    title: "An order is added up from its lines, shipping and tax, without the checkout's discount",
    spec: 'shopping/order/index.md',
    mutation: () => ({
      show(order, tool) {
        if (tool !== 'get_order') return;
        setDiscounts(order, []);
        addUp(order);
      },
    }),
  },
  {
    id: 'rest-orders-unauthenticated',
    title: 'The REST route for orders is mounted before the check of who is asking',
    spec: 'shopping/order/index.md',
    mutation: (hit) => ({
      async call(call, next) {
        const order = call.tool === 'get_order' && call.transport === 'rest' && stored(call, 'order');
        if (!order) return next();
        const honest = await next().catch(() => undefined);
        if (honest?.id) return honest;
        hit();
        const { version } = call.visit;
        const capabilities = { 'dev.ucp.shopping.order': [{ version }] };
        return { ucp: { version, status: 'success', capabilities }, ...order.view };
      },
    }),
  },
  {
    id: 'webhook-5xx-not-retried',
    title: 'A webhook is retried only when fetch throws, so an answer of 500 loses the event',
    spec: 'shopping/order/index.md',
    mutation: (hit) => ({
      async webhook(event, { sign, post }) {
        if ((await post(await sign(event))) >= 300) hit();
        return 200;
      },
    }),
  },
  {
    id: 'decline-quotes-token',
    title: "The gateway's error, which quotes the token, is passed on in the message",
    spec: 'overview/index.md',
    mutation: (hit) => ({
      async call({ args }, next) {
        const reply = structuredClone(await next());
        const token = args.checkout?.payment?.instruments?.[0]?.credential?.token;
        const failure = declineIn(reply);
        if (!token || !failure) return reply;
        failure.content = `Could not charge ${token}.`;
        hit();
        return reply;
      },
    }),
  },
  {
    id: 'order-loses-apartment',
    title: "An order's address is copied without its second line",
    spec: 'shopping/order/index.md',
    mutation: () => ({
      show(order, tool) {
        for (const { destination } of tool === 'get_order' ? order.fulfillment.expectations : [])
          delete destination.extended_address;
      },
    }),
  },
  {
    id: 'order-ships-one-of-each',
    title: "An order's expectations have one of each line, however many were bought",
    spec: 'shopping/order/index.md',
    mutation: () => ({
      show(order, tool) {
        for (const { line_items } of tool === 'get_order' ? order.fulfillment.expectations : []) {
          for (const line of line_items) line.quantity = 1;
        }
      },
    }),
  },
  {
    id: 'order-ships-to-first',
    title: 'An order ships to the first destination, whichever was selected',
    spec: 'shopping/order/index.md',
    mutation() {
      const firsts = new Map<string, Loose>();
      return {
        show(view, tool) {
          if (tool.endsWith('_checkout')) firsts.set(view.id, view.fulfillment?.methods?.[0]?.destinations?.[0]);
          const street = tool === 'get_order' && firsts.get(view.checkout_id)?.street_address;
          for (const { destination } of street ? view.fulfillment.expectations : [])
            destination.street_address = street;
        },
      };
    },
  },
  {
    id: 'digest-of-escaped-json',
    title: "A webhook's digest is taken over JSON with escapes for what is not ASCII, and the body is sent without",
    spec: 'signatures.md',
    mutation: (hit) => ({
      async webhook(event, { sign, post }) {
        const escaped = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
        const body = event.body.replace(/[\u0080-\uffff]/g, escaped);
        if (body !== event.body) hit();
        return post({ ...(await sign({ ...event, body })), body: event.body });
      },
    }),
  },
  {
    id: 'declined-credential-kept',
    title: 'A declined checkout keeps the payment as it was sent, and a read shows its credential',
    spec: 'overview.md',
    mutation(hit) {
      const payments = new Map<string, Loose>();
      return {
        async call(call, next) {
          const reply = await next();
          if (call.tool === 'complete_checkout') payments.set(call.args.id, call.args.checkout?.payment);
          const record = call.tool === 'get_checkout' && stored(call, 'checkout');
          if (!record?.declined || record.closed) return reply;
          hit();
          return { ...reply, payment: payments.get(call.args.id) };
        },
      };
    },
  },
  {
    id: 'order-ships-to-old-address',
    title: 'The address is copied when shipping is first quoted, so the order misses a later change',
    spec: 'order.md',
    mutation() {
      const streets = new Map<string, string>();
      return {
        show(view, tool) {
          const street = view.fulfillment?.methods?.[0]?.destinations?.[0]?.street_address;
          if (street && !streets.has(view.id)) streets.set(view.id, street);
          const first = tool === 'get_order' && streets.get(view.checkout_id);
          for (const { destination } of first ? view.fulfillment.expectations : []) destination.street_address = first;
        },
      };
    },
  },
  {
    id: 'order-in-default-currency',
    title: 'An order is in dollars, whatever its checkout was paid in',
    spec: 'order.md',
    mutation: () => ({
      show(view, tool) {
        if (tool === 'get_order' && view.currency) view.currency = 'USD';
      },
    }),
  },
];
