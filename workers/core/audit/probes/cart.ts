import { contentsOf } from '../../checks/reply/state.ts';
import { CHECKOUT } from '../../ucp/capabilities.ts';
import type { Resource } from '../../ucp/resource.ts';
import { checkoutBasics, line, sampleOf } from './forms.ts';
import { type Bench, isAccepted, type Lane } from './lane.ts';

export const cartLane: Lane = {
  purposes: ['sample', 'cart-replace', 'convert', 'convert-again', 'cart-cancel', 'cart-gone'],
  requests: 7,
  plan(bench) {
    const sample = sampleOf(bench);
    const ids = sample.length > 0 ? sample : [bench.itemId];
    const line_items = ids.map((id) => line(id, 1));
    if (bench.hasCart) return () => probeCart(bench, ids);
    if (bench.session?.kind !== 'checkout' || sample.length === 0) return 'No cart was opened.';
    bench.recorder.omit('No cart was opened.', ...cartLane.purposes.slice(1));
    return () => bench.ask('sample', 'create_checkout', { checkout: { ...checkoutBasics(bench), line_items } });
  },
};

async function probeCart(bench: Bench, ids: (string | undefined)[]): Promise<void> {
  const { ask } = bench;
  const made = await ask('sample', 'create_cart', { cart: { line_items: ids.map((id) => line(id, 1)) } });
  const id = isAccepted(made) && made.resource.id;
  if (!made || !id) return;
  const replaced = await ask('cart-replace', 'update_cart', {
    id,
    cart: { line_items: [line(ids[0], 1, made.resource)] },
  });
  if (bench.has(CHECKOUT) && bench.session)
    await probeConversion(bench, isAccepted(replaced) ? replaced.resource : made.resource, id);
  if (isAccepted(await ask('cart-cancel', 'cancel_cart', { id }))) await ask('cart-gone', 'get_cart', { id });
}

async function probeConversion(bench: Bench, cart: Resource, cart_id: string): Promise<void> {
  // The schema demands items even so. These differ from the cart's, to show which of them win.
  const checkout = { cart_id, line_items: [line(cart.lineItems?.[0]?.itemId ?? bench.itemId, 2)] };
  const converted = await bench.ask('convert', 'create_checkout', { checkout });
  if (!isAccepted(converted)) return;
  if (converted.resource.status === 'incomplete' && contentsOf(converted.payload) === contentsOf(cart.raw))
    await bench.ask('convert-again', 'create_checkout', { checkout });
  else bench.recorder.omit('The cart did not become an incomplete checkout.', 'convert-again');
  await bench.recorder.cancel('checkout', converted.resource.id);
}
