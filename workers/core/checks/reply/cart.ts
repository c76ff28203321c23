import { clip } from '../../text.ts';
import { isAccepted, probed, type Rule, seen } from './rule.ts';
import { contentsOf } from './state.ts';
import { partner, type Reply, type Trail } from './trail.ts';

function lastContents(trail: Trail, reply: Reply): string {
  return contentsOf((partner(trail, reply, 'cart-replace') ?? partner(trail, reply, 'sample'))?.body);
}

export const cartRules: Rule[] = [
  {
    id: 'cart-converts',
    title: "A checkout made from a cart has the cart's contents",
    severity: 'error',
    since: '2026-04-08',
    page: 'cart',
    fix: 'When `cart_id` is given, take the items from the cart and ignore those in the request.',
    check: (trail) =>
      probed(trail, 'convert', (reply) => {
        if (!isAccepted(reply)) return seen(reply, 'A checkout could not be made from a cart.', 'cart_id');
        const [cart, checkout] = [lastContents(trail, reply), contentsOf(reply.body)];
        return (
          cart !== checkout &&
          seen(reply, `The cart had ${clip(cart)}, but its checkout has ${clip(checkout)}.`, 'line_items')
        );
      }),
  },
  {
    id: 'cart-converts-once',
    title: 'A cart has one open checkout',
    severity: 'error',
    since: '2026-04-08',
    page: 'cart',
    fix: 'When a cart already has an incomplete checkout, answer with that one.',
    check: (trail) =>
      probed(trail, 'convert-again', (reply) => {
        const isSame = reply.resource.id === partner(trail, reply, 'convert')?.resource.id;
        return !isSame && seen(reply, 'Converting the same cart again did not give its existing checkout.', 'id');
      }),
  },
  {
    id: 'cart-cancel',
    title: 'Canceling a cart returns its last state',
    severity: 'error',
    since: '2026-04-08',
    page: 'cart',
    fix: 'Answer with the cart as it was, then delete it.',
    check: (trail) =>
      probed(trail, 'cart-cancel', (reply) => {
        if (!isAccepted(reply)) return seen(reply, 'An open cart could not be canceled.');

        const [had, shows] = [lastContents(trail, reply), contentsOf(reply.body)];
        return (
          had !== shows && seen(reply, `The cart had ${clip(had)}, but the reply shows ${clip(shows)}.`, 'line_items')
        );
      }),
  },
  {
    id: 'cart-gone',
    title: 'A canceled cart is not found',
    severity: 'warning',
    since: '2026-04-08',
    page: 'cart',
    fix: 'Answer `not_found` for a cart that was canceled.',
    check: (trail) =>
      probed(
        trail,
        'cart-gone',
        (reply) =>
          isAccepted(reply) &&
          !reply.resource.messages.some(({ code }) => code === 'not_found') &&
          seen(reply, 'A canceled cart can still be read.'),
      ),
  },
];
