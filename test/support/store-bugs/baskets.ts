import { totalOf } from '../../../workers/test-stores/kit/records.ts';
import { checkoutIdOf, type Loose, reading, type StoreBug, stored } from './bug.ts';
import { setLineAmount } from './totals.ts';

export const basketBugs: StoreBug[] = [
  {
    id: 'stale-line-total',
    title: "A checkout line's total is worked out when it is added, and not again when its quantity changes",
    spec: 'shopping/checkout/index.md',
    mutation() {
      const first = new Map<string, number>();
      return {
        show(view, tool) {
          const id = checkoutIdOf(view, tool);
          for (const line of id ? view.line_items : []) {
            const key = [id, line.id, line.item.id, view.currency].join();
            if (!first.has(key)) first.set(key, totalOf(line.totals));
            setLineAmount(view, line, first.get(key) ?? 0);
          }
        },
      };
    },
  },
  {
    id: 'update-merges-lines',
    title: 'Update Checkout upserts lines, so one that was left out stays',
    spec: 'shopping/checkout/rest.md',
    mutation: (hit) => ({
      call(call, next) {
        const sent = call.args.checkout?.line_items;
        if (call.tool !== 'update_checkout' || !Array.isArray(sent)) return next();
        const checkout = stored(call, 'checkout');
        for (const { id, variantId, quantity } of checkout && !checkout.closed ? checkout.lines : []) {
          if (sent.some((line) => line?.id === id || line?.item?.id === variantId)) continue;
          sent.push({ id, item: { id: variantId }, quantity });
          hit();
        }
        return next();
      },
    }),
  },
  {
    id: 'stale-checkout-read',
    title: 'Get Checkout is cached, and completing or canceling clears the cache but updating does not',
    spec: 'shopping/checkout/index.md',
    mutation(hit) {
      const cache = new Map<string, Loose>();
      return {
        async call({ tool, args }, next) {
          const fresh = await next();
          if (/^(complete|cancel)_checkout$/.test(tool)) cache.delete(args.id);
          if (tool !== 'get_checkout' || !fresh.id) return fresh;
          if (!cache.has(args.id)) cache.set(args.id, fresh);
          const cached = { ...cache.get(args.id), ucp: fresh.ucp };
          if (JSON.stringify(cached) !== JSON.stringify(fresh)) hit();
          return cached;
        },
      };
    },
  },
  {
    id: 'stock-unchecked-on-update',
    title: 'Stock is checked when a checkout is created, and never after an update',
    spec: 'shopping/checkout/index.md',
    mutation(hit) {
      const updated = new Set<string>();
      return {
        async call(call, next) {
          if (call.tool === 'update_checkout') updated.add(call.args.id);
          if (!updated.has(call.args.id)) return next();
          const reply = await next(reading(call, (key, value) => (key.startsWith('sold/') ? -1e12 : value)));
          if (call.tool !== 'update_checkout' || !reply.id) return reply;
          const honest = await next({ ...call, tool: 'get_checkout' });
          if (honest.messages.some(({ code }: Loose) => code === 'out_of_stock')) hit();
          return reply;
        },
      };
    },
  },
  {
    id: 'cancel-after-completion',
    title: 'Cancel Checkout does not look at the status, so a paid checkout becomes canceled',
    spec: 'shopping/checkout/index.md',
    mutation: (hit) => ({
      call(call, next) {
        if (call.tool !== 'cancel_checkout' || stored(call, 'checkout')?.closed?.status !== 'completed') return next();
        hit();
        return next(
          reading(call, (key, value) => (key.startsWith('checkout/') ? { ...value, closed: undefined } : value)),
        );
      },
    }),
  },
  {
    id: 'price-from-update',
    title: "Update Checkout copies the request's item over the line's, price included",
    spec: 'shopping/checkout/index.md',
    mutation() {
      const prices = new Map<string, Loose[]>();
      return {
        async call({ tool, args }, next) {
          const reply = await next();
          if (tool !== 'update_checkout' || !reply.id) return reply;
          prices.set(
            args.id,
            args.checkout.line_items.map((line: Loose) => line.item.price),
          );
          return reply;
        },
        show(view, tool) {
          for (const [index, price] of prices.get(checkoutIdOf(view, tool) ?? '')?.entries() ?? []) {
            const line = view.line_items[index];
            if (!line || !Number.isInteger(price) || price < 0) continue;
            line.item.price = price;
            setLineAmount(view, line, price * line.quantity);
          }
        },
      };
    },
  },
  {
    id: 'buyer-from-last-checkout',
    title: "A shared default object gives a checkout created without a buyer the previous customer's",
    spec: 'shopping/checkout/index.md',
    mutation(hit) {
      let last: Loose;
      return {
        async call({ tool, args: { checkout } }, next) {
          if (tool === 'create_checkout' && last && checkout?.line_items && !checkout.buyer) {
            checkout.buyer = last;
            hit();
          }
          const reply = await next();
          if (/^(create|update)_checkout$/.test(tool)) last = reply.buyer ?? last;
          return reply;
        },
      };
    },
  },
  {
    id: 'conversion-loses-quantity',
    title: 'A checkout made from a cart has one of each item',
    spec: 'shopping/cart/index.md',
    mutation: (hit) => ({
      async call(call, next) {
        const cart = call.tool === 'create_checkout' && stored(call, 'cart', call.args.checkout?.cart_id ?? '');
        if (!cart || cart.lines.every((line: Loose) => line.quantity === 1)) return next();
        hit();
        const lines = cart.lines.map((line: Loose) => ({ ...line, quantity: 1 }));
        const reply = await next(
          reading(call, (key, value) => (key.startsWith('cart/') ? { ...value, lines } : value)),
        );
        call.visit.storage.put(`cart/${cart.id}`, { ...stored(call, 'cart', cart.id), lines: cart.lines });
        return reply;
      },
    }),
  },
  {
    id: 'cart-update-forgets-checkout',
    title: "Update Cart overwrites the cart's link to its checkout, so converting again opens a second one",
    spec: 'shopping/cart/index.md',
    mutation(hit) {
      const unlinked = new Set<string>();
      return {
        async call(call, next) {
          if (call.tool === 'create_checkout' && unlinked.delete(call.args.checkout?.cart_id)) hit();
          const reply = await next();
          const cart = call.tool === 'update_cart' && reply.id && stored(call, 'cart');
          if (!cart?.checkoutId) return reply;
          call.visit.storage.put(`cart/${cart.id}`, { ...cart, checkoutId: undefined });
          unlinked.add(cart.id);
          return reply;
        },
      };
    },
  },
  {
    id: 'cart-cannot-be-emptied',
    title: 'Update Cart takes an empty list of lines for no change, so the last item cannot be removed',
    spec: 'shopping/cart/index.md',
    mutation: (hit) => ({
      call(call, next) {
        const cart = call.tool === 'update_cart' && call.args.cart?.line_items?.length === 0 && stored(call, 'cart');
        for (const { id, variantId, quantity } of cart ? cart.lines : []) {
          call.args.cart.line_items.push({ id, item: { id: variantId }, quantity });
          hit();
        }
        return next();
      },
    }),
  },
  {
    id: 'quantity-cut-silently',
    title: 'A quantity is cut to 99, with no message',
    spec: 'shopping/checkout/index.md',
    mutation: (hit) => ({
      call({ args }, next) {
        for (const line of args.checkout?.line_items ?? []) {
          if (!(line.quantity > 99)) continue;
          line.quantity = 99;
          hit();
        }
        return next();
      },
    }),
  },
  {
    id: 'stock-error-on-wrong-line',
    title: "A stock error's path counts only the lines that are short, so it selects another line",
    spec: 'shopping/checkout/index.md',
    mutation: () => ({
      show({ messages = [] }) {
        const errors = messages.filter(({ code }: Loose) => code === 'out_of_stock');
        for (const [index, error] of errors.entries()) error.path = `$.line_items[${index}].quantity`;
      },
    }),
  },
  {
    id: 'error-path-one-based',
    title: 'Stock errors count lines from 1, so their path selects the next line or none',
    spec: 'shopping/checkout/index.md',
    mutation: () => ({
      show({ messages = [] }) {
        for (const error of messages.filter(({ code }: Loose) => code === 'out_of_stock'))
          error.path = error.path.replace(/\d+/, (index: string) => Number(index) + 1);
      },
    }),
  },
  {
    id: 'stock-checked-per-line',
    title: 'Each line is compared with the stock by itself, so several lines of one item oversell it',
    spec: 'shopping/checkout/index.md',
    mutation: () => ({
      show(view) {
        if (!view.line_items || !view.messages) return;
        view.messages = view.messages.filter(({ code, path, content }: Loose) => {
          const line = view.line_items[Number(/\d+/.exec(path)?.[0])];
          const stock = Number(/only (\d+)/.exec(content)?.[1] ?? 0);
          return code !== 'out_of_stock' || !line || line.quantity > stock;
        });
      },
    }),
  },
];
