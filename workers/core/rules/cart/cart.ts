import { checkoutBasics, line, sampleOf } from '../../scenarios/probe-requests.ts';
import { defineProbe, type ProbeContext } from '../../scenarios/scenario.ts';
import { clip } from '../../text.ts';
import { CHECKOUT } from '../../ucp/capabilities.ts';
import type { Resource } from '../../ucp/resource.ts';
import { type AuditRule, defineRules, onStep, report, type Sibling } from '../audit-rule.ts';
import { contentsOf } from '../checkout/contents.ts';

const CART_STEPS = ['cart-replace', 'convert', 'convert-again', 'cancel-checkout', 'cart-cancel', 'cart-gone'] as const;
type Step = 'sample' | (typeof CART_STEPS)[number];

/** Fills a cart with a sample of the catalog, makes a checkout of it, and cancels it. With no carts, a checkout is filled. */
export const cartProbe = defineProbe<Step>({
  id: 'cart',
  priority: 80,
  steps: ['sample', ...CART_STEPS],
  skipIf: (known) =>
    !known.hasCart && (known.session?.kind !== 'checkout' || sampleOf(known).length === 0) && 'No cart was opened.',
  async run(context) {
    const { call } = context;
    const sample = sampleOf(context);
    const ids = sample.length > 0 ? sample : [context.itemId];
    const line_items = ids.map((id) => line(id, 1));
    if (!context.hasCart) {
      context.skip('No cart was opened.', ...CART_STEPS);
      return void (await call('sample', 'create_checkout', { checkout: { ...checkoutBasics(context), line_items } }));
    }
    const made = await call('sample', 'create_cart', { cart: { line_items } });
    const { id } = made.resource;
    if (!made.accepted || !id) return;
    const replaced = await call('cart-replace', 'update_cart', {
      id,
      cart: { line_items: [line(ids[0], 1, made.resource)] },
    });
    if (context.has(CHECKOUT) && context.session)
      await convert(context, (replaced.accepted ? replaced : made).resource, id);
    if ((await call('cart-cancel', 'cancel_cart', { id })).accepted)
      await call('cart-gone', 'get_cart', { id }, { invalid: true });
  },
});

async function convert({ call, skip, itemId }: ProbeContext<Step>, cart: Resource, cart_id: string): Promise<void> {
  // The schema demands items even so. These differ from the cart's, to show which of them win.
  const checkout = { cart_id, line_items: [line(cart.lineItems?.[0]?.itemId ?? itemId, 2)] };
  const { accepted, resource, payload } = await call('convert', 'create_checkout', { checkout });
  if (!accepted) return;
  if (resource.status === 'incomplete' && contentsOf(payload) === contentsOf(cart.raw))
    await call('convert-again', 'create_checkout', { checkout });
  else skip('The cart did not become an incomplete checkout.', 'convert-again');
  if (resource.id) await call('cancel-checkout', 'cancel_checkout', { id: resource.id });
}

function lastContents(sibling: Sibling<Step>): string {
  return contentsOf((sibling('cart-replace') ?? sibling('sample'))?.body);
}

export const cartRules: AuditRule[] = defineRules({ severity: 'error', since: '2026-04-08', page: 'cart' }, [
  {
    id: 'cart-converts',
    title: "A checkout made from a cart has the cart's contents",
    fix: 'When `cart_id` is given, take the items from the cart and ignore those in the request.',
    ...onStep(cartProbe, 'convert', (reply, sibling) => {
      if (!reply.accepted) return report(reply, 'A checkout could not be made from a cart.', 'cart_id');
      const [cart, checkout] = [lastContents(sibling), contentsOf(reply.body)];
      return (
        cart !== checkout &&
        report(reply, `The cart had ${clip(cart)}, but its checkout has ${clip(checkout)}.`, 'line_items')
      );
    }),
  },
  {
    id: 'cart-converts-once',
    title: 'A cart has one open checkout',
    fix: 'When a cart already has an incomplete checkout, answer with that one.',
    ...onStep(cartProbe, 'convert-again', (reply, sibling) => {
      const isSame = reply.resource.id === sibling('convert')?.resource.id;
      return !isSame && report(reply, 'Converting the same cart again did not give its existing checkout.', 'id');
    }),
  },
  {
    id: 'cart-cancel',
    title: 'Canceling a cart returns its last state',
    fix: 'Answer with the cart as it was, then delete it.',
    ...onStep(cartProbe, 'cart-cancel', (reply, sibling) => {
      if (!reply.accepted) return report(reply, 'An open cart could not be canceled.');

      const [had, shows] = [lastContents(sibling), contentsOf(reply.body)];
      return (
        had !== shows && report(reply, `The cart had ${clip(had)}, but the reply shows ${clip(shows)}.`, 'line_items')
      );
    }),
  },
  {
    id: 'cart-gone',
    title: 'A canceled cart is not found',
    severity: 'warning',
    fix: 'Answer `not_found` for a cart that was canceled.',
    ...onStep(
      cartProbe,
      'cart-gone',
      (reply) =>
        reply.accepted &&
        !reply.resource.messages.some(({ code }) => code === 'not_found') &&
        report(reply, 'A canceled cart can still be read.'),
    ),
  },
]);
