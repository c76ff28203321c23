import { type StoreBug, stored } from './bug.ts';

export const linkBugs: StoreBug[] = [
  {
    id: 'continue-url-has-cart-id',
    title: "The continue_url of a checkout made from a cart has the cart's id in it, and leads to no page",
    spec: 'shopping/checkout/index.md',
    mutation: (hit) => ({
      async call(call, next) {
        const reply = await next();
        const cartId = reply.continue_url && stored(call, 'checkout', reply.id ?? '')?.cartId;
        if (!cartId) return reply;
        hit();
        return { ...reply, continue_url: reply.continue_url.replace(reply.id, cartId) };
      },
    }),
  },
  {
    id: 'escalation-without-url',
    title: 'The list of open statuses lacks requires_escalation, so that status has no continue_url',
    spec: 'shopping/checkout/index.md',
    mutation: () => ({
      show(view) {
        if (view.status === 'requires_escalation') delete view.continue_url;
      },
    }),
  },
];
