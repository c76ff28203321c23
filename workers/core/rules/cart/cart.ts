import { INVALID, lacksBasket, lacksCheckout, TestBasket } from '../../scenarios/basket.ts';
import { checkoutBasics, line, sampleOf } from '../../scenarios/probe-requests.ts';
import { defineProbe, type ProbeContext } from '../../scenarios/scenario.ts';
import { clip, formatValue } from '../../text.ts';
import { CHECKOUT } from '../../ucp/capabilities.ts';
import type { Resource } from '../../ucp/resource.ts';
import { type Artifacts, mentions, type Reply, saysNo } from '../artifacts.ts';
import { type AuditRule, answersTo, defineRules, each, isStep, onStep, report, whyNotTried } from '../audit-rule.ts';
import { BUYER_MEMBERS, buyerIn, contentsOf, isSameDetail } from '../checkout/contents.ts';
import { historyOf, isUndisturbed } from '../checkout/history.ts';
import { CART_WALKS } from '../checkout/walk.ts';
import type { Violation } from '../rule.ts';

const AFTER_CANCEL = ['cart-gone', 'update-gone', 'cart-cancel-again'] as const;
const CART_STEPS = [
  'cart-first-read',
  'cart-replace',
  'cart-read',
  'convert',
  'convert-again',
  'cancel-checkout',
  'cart-cancel',
  ...AFTER_CANCEL,
] as const;
type Step = 'sample' | (typeof CART_STEPS)[number];

/** Fills a cart with a sample of the catalog, makes a checkout of it, and cancels it. With no carts, a checkout is filled. */
export const cartProbe = defineProbe<Step>({
  id: 'cart',
  priority: 89,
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
    await call('cart-first-read', 'get_cart', { id });
    // With no email the checkout stays incomplete, which converting twice needs.
    const cart = { line_items: [line(ids[0], 1, made.resource)], buyer: { first_name: 'Test', last_name: 'Cart' } };
    const replaced = await call('cart-replace', 'update_cart', { id, cart });
    await call('cart-read', 'get_cart', { id });
    if (context.has(CHECKOUT) && context.session)
      await convert(context, (replaced.accepted ? replaced : made).resource, id);
    if (!(await call('cart-cancel', 'cancel_cart', { id })).accepted) return;
    await call('cart-gone', 'get_cart', { id }, { invalid: true });
    if ((await call('update-gone', 'update_cart', { id, cart }, { invalid: true })).accepted)
      await call('cart-cancel-again', 'cancel_cart', { id });
  },
});

async function convert({ call, skip, itemId }: ProbeContext<Step>, cart: Resource, cart_id: string): Promise<void> {
  // The schema demands items even so. They and the buyer differ from the cart's, to show which of them win.
  const checkout = {
    cart_id,
    line_items: [line(cart.lineItems?.[0]?.itemId ?? itemId, 2)],
    buyer: { last_name: 'Checkout' },
  };
  const { accepted, resource, payload } = await call('convert', 'create_checkout', { checkout });
  if (!accepted) return;
  if (resource.status === 'incomplete' && contentsOf(payload) === contentsOf(cart.raw))
    await call('convert-again', 'create_checkout', { checkout });
  else skip('The cart did not become an incomplete checkout.', 'convert-again');
  if (resource.id) await call('cancel-checkout', 'cancel_checkout', { id: resource.id });
}

/** The buyer goes back to the cart from its checkout and changes it, gives that checkout up, and then the cart. */
const reconversionProbe = defineProbe({
  id: 'reconversion',
  priority: 60,
  once: true,
  steps: ['open', 'convert', 'change', 'convert-again', 'read-first', 'give-up', 'convert-anew', 'convert-gone'],
  requests: 10,
  skipIf: (known) => lacksBasket('cart')(known) || lacksCheckout(known),
  async run(context) {
    const { call, itemId = '' } = context;
    const cart = new TestBasket(context, 'cart');
    await cart.write('open', { lines: [cart.line(itemId, 2)] });
    if (!cart.held) return;
    const checkout = checkoutBasics(context, { cartId: cart.held.id, lines: [line(itemId, 1)] });
    const giveUp = async ({ id }: Resource): Promise<boolean> =>
      id !== null && (await call('give-up', 'cancel_checkout', { id }, INVALID)).resource.status === 'canceled';
    let last = (await call('convert', 'create_checkout', { checkout })).resource;
    const { id } = last;
    // A store may freeze a cart while it has a checkout.
    if (
      id &&
      last.status === 'incomplete' &&
      (await cart.write('change', { lines: [cart.line(itemId, 1)] }, INVALID)).accepted
    ) {
      const again = await call('convert-again', 'create_checkout', { checkout });
      if (again.accepted && again.resource.id !== id) await call('read-first', 'get_checkout', { id }, INVALID);
      if (again.accepted) last = again.resource;
    }
    if (!(await giveUp(last))) return;
    // The cart may have gone with its checkout.
    const anew = await call('convert-anew', 'create_checkout', { checkout }, INVALID);
    const isClear = anew.resource.status === 'canceled' || (await giveUp(anew.resource));
    if (isClear && (await cart.send('give-up', 'cancel', undefined, INVALID)).accepted)
      await call('convert-gone', 'create_checkout', { checkout }, INVALID);
  },
});

const convertedTwice = onStep(cartProbe, 'convert-again', (reply, sibling) => {
  const isSame = reply.resource.id === sibling('convert')?.resource.id;
  return !isSame && report(reply, 'Converting the same cart again did not give its existing checkout.', 'id');
});

/** A store may cancel the checkout of a cart that changes, so a second one is wrong only while the first is open. */
function secondCheckouts(audit: Artifacts): Violation[] {
  const twice = answersTo(audit, reconversionProbe, 'read-first')
    .filter(({ resource }) => resource.status === 'incomplete')
    .map((reply) => report(reply, 'Converting a cart after it changed left it with two open checkouts.', 'id'));
  const none = answersTo(audit, reconversionProbe, 'convert-anew')
    .filter((reply) => reply.resource.status === 'canceled' && !saysNo(reply))
    .map((reply) => report(reply, 'Converting a cart gave the checkout that had been canceled.', 'status'));
  return [...twice, ...none.map((violation): Violation => ({ ...violation, impact: 'blocks', partial: true }))];
}

function lostInConversion(reply: Reply, cart: Reply): Violation | undefined {
  const [had, has] = [contentsOf(cart.body), contentsOf(reply.body)];
  if (had !== has && !mentions(reply, /line_items|stock|quantit|avail/))
    return report(reply, `The cart had ${clip(had)}, but its checkout has ${clip(has)}.`, 'line_items');
  const [was, is] = [buyerIn(cart.body), buyerIn(reply.body)];
  const member = BUYER_MEMBERS.find((name) => was[name] && !isSameDetail(name, was[name], is[name]));
  if (!member) return undefined;
  const message = `The cart's buyer.${member} was ${formatValue(was[member])}, but its checkout's is ${formatValue(is[member])}.`;
  return { ...report(reply, message, 'buyer', member), impact: 'conformance' };
}

export const cartRules: AuditRule[] = defineRules({ severity: 'error', since: '2026-04-08', page: 'cart' }, [
  {
    id: 'cart-converts',
    explains: ['cart-converts-once', 'discount-carried', 'cart-gone'],
    explainsInPlace: ['currency-stable'],
    title: "A checkout made from a cart has the cart's contents",
    impact: 'money',
    fix: 'When `cart_id` is given, take the items and the buyer from the cart and ignore those in the request.',
    needs: [cartProbe, reconversionProbe, ...CART_WALKS],
    check(audit) {
      const conversions = historyOf(audit).filter(
        (each) => each.cart && isUndisturbed(each) && (each.reply.accepted || isStep(each.reply, cartProbe, 'convert')),
      );
      return each(conversions, whyNotTried(audit, cartProbe, 'convert'), ({ reply, cart }) => {
        if (reply.accepted) return cart && lostInConversion(reply, cart);
        const violation = report(reply, 'A checkout could not be made from a cart.', 'cart_id');
        return ['declined', 'refused'].includes(reply.outcome) && { ...violation, impact: 'blocks', partial: true };
      });
    },
  },
  {
    id: 'cart-converts-once',
    title: 'A cart has one open checkout',
    fix: 'When a cart already has an incomplete checkout, answer with that one. Once that has been canceled, make a new one.',
    needs: [cartProbe, reconversionProbe],
    check(audit) {
      const unchanged = convertedTwice.check(audit);
      if (Array.isArray(unchanged) && unchanged.length > 0) return unchanged;
      const changed = secondCheckouts(audit);
      return changed.length > 0 ? changed : unchanged;
    },
  },
  {
    id: 'cart-cancel',
    title: 'Canceling a cart returns its last state',
    fix: 'Answer with the cart as it was, then delete it.',
    needs: [cartProbe],
    check(audit) {
      const cancels = historyOf(audit).filter(
        (each) =>
          each.reply.tool === 'cancel_cart' &&
          each.reply.variation === undefined &&
          !['unanswered', 'crashed'].includes(each.reply.outcome) &&
          each.before &&
          !each.canceled &&
          isUndisturbed(each),
      );
      return each(cancels, whyNotTried(audit, cartProbe, 'cart-cancel'), ({ reply, before }) => {
        if (!reply.accepted) return report(reply, 'An open cart could not be canceled.');
        const [had, shows] = [contentsOf(before?.body), contentsOf(reply.body)];
        return (
          had !== shows && report(reply, `The cart had ${clip(had)}, but the reply shows ${clip(shows)}.`, 'line_items')
        );
      });
    },
  },
  {
    id: 'cart-gone',
    title: 'A canceled cart is not found',
    severity: 'warning',
    fix: 'Answer `not_found` for a cart that was canceled, also when it is named as `cart_id`.',
    needs: [cartProbe, reconversionProbe],
    check(audit) {
      const later = historyOf(audit).filter(
        ({ reply, canceled }) =>
          canceled?.kind === 'cart' &&
          reply.variation !== 'reused_key' &&
          !['unanswered', 'crashed'].includes(reply.outcome),
      );
      const replies = [...later.map(({ reply }) => reply), ...answersTo(audit, reconversionProbe, 'convert-gone')];
      return each(replies, whyNotTried(audit, cartProbe, 'cart-gone'), (reply) => {
        const done =
          { get: 'read', update: 'updated', create: 'made into a checkout' }[String(reply.operation?.action)] ??
          'canceled';
        return (
          reply.accepted && !mentions(reply, /not_found|cart/) && report(reply, `A canceled cart can still be ${done}.`)
        );
      });
    },
  },
]);
