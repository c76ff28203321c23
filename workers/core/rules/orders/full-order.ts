import { asString } from '../../json.ts';
import { homeAddress, journeyLine, otherCurrency, otherLine, TestBasket } from '../../scenarios/basket.ts';
import { defineProbe, type Fixtures, type Probe, type ProbeContext } from '../../scenarios/scenario.ts';
import { BUYER } from '../../shopper/buyer.ts';
import { FULFILLMENT, ORDER } from '../../ucp/capabilities.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { shippingMethod } from '../../ucp/fulfillment.ts';
import type { Change } from '../../ucp/requests.ts';
import { codesToTry } from '../discounts/applied.ts';
import { groupsOf, lacksDelivery } from '../fulfillment/delivery.ts';
import { pickupIn } from '../fulfillment/pickup.ts';
import { declinedPayment } from '../payment/orders.ts';
import { cannotOrder, isOrdered, NEVER_READY, pay, paymentFor } from '../payment/paying.ts';
import { isAbout, waitMs } from '../webhooks/deliveries.ts';

/** Not ASCII, so that a digest or a length taken over another encoding shows. */
const NAME = { first_name: 'Renée', last_name: 'Müller' };

/** Lists another address before the selected one, takes another option, and renames the buyer. */
async function changeMind(checkout: TestBasket<string>): Promise<void> {
  const buyer = { ...BUYER, ...NAME };
  const body = checkout.body({ buyer });
  const shipping = shippingMethod(body);
  const selected = shipping?.selectedDestination;
  if (shipping && selected) {
    const other = { ...selected, id: 'dest_unselected', street_address: '9 Other Road', extended_address: undefined };
    shipping.raw.destinations = [other, selected];
  }
  await checkout.send('prepare', 'update', body);
  const [group] = groupsOf(checkout.held?.raw);
  const option = group?.options.slice(1).at(-1);
  if (group && option) await checkout.write('prepare', { buyer, option: { groupId: group.id, optionId: option.id } });
  if (!checkout.isReady) await checkout.getReady('prepare');
}

function cannotReadOrder(known: Fixtures): string | false {
  return known.has(ORDER) ? cannotOrder(known) : 'The store does not offer orders.';
}

const ORDER_STEPS = ['pay', 'read-order', 'created'] as const;

/** Pays, and then reads the order and waits for its webhook. */
async function order(
  context: ProbeContext<(typeof ORDER_STEPS)[number]>,
  checkout: TestBasket<string>,
): Promise<unknown> {
  if (!checkout.isReady) return context.skip(NEVER_READY, ...ORDER_STEPS);
  const { resource } = await pay(checkout, 'pay', paymentFor(context));
  if (!resource.order) return context.skip('The payment did not place an order.', 'read-order', 'created');
  if (!context.has(ORDER)) return undefined;
  return Promise.all([
    versionHas(context.store.version, 'orderReads') &&
      context.call('read-order', 'get_order', { id: resource.order.id }),
    context.webhook('created', (webhook) => isAbout(webhook, resource), waitMs('arrival', context.options)),
  ]);
}

/** An order of one unit hides a lost quantity, line, discount or second address line, so this one has them all. */
const fullOrderProbe = defineProbe({
  id: 'full-order',
  priority: 87,
  once: true,
  steps: ['prepare', ...ORDER_STEPS],
  requests: 9,
  skipIf: cannotReadOrder,
  async run(context) {
    const checkout = new TestBasket(context);
    const codes = codesToTry(context).slice(0, 1);
    const contents = (name = {}): Change => ({
      lines: [journeyLine(context, 2), ...otherLine(context)],
      ...(context.has(FULFILLMENT) && { address: { ...homeAddress(context), ...name, extended_address: 'Suite 742' } }),
      ...(codes.length > 0 && { codes }),
    });
    await checkout.prepare('prepare', contents(NAME));
    if (checkout.isReady) await changeMind(checkout);
    // A store may take only one address, or only ASCII.
    if (!checkout.isReady) await checkout.prepare('prepare', contents());
    return order(context, checkout);
  },
});

/** Orders in another currency and with two codes, after the first line is removed and the address is corrected. */
const revisedOrderProbe = defineProbe({
  id: 'revised-order',
  priority: 30,
  once: true,
  steps: ['prepare', ...ORDER_STEPS],
  requests: 8,
  skipIf: (known) =>
    cannotReadOrder(known) || (!versionHas(known.store.version, 'orderReads') && 'This applies from 2026-04-08.'),
  async run(context) {
    const checkout = new TestBasket(context);
    const codes = codesToTry(context).slice(0, 2);
    const address = context.has(FULFILLMENT) ? homeAddress(context) : undefined;
    const isOpen = await checkout.prepare('prepare', {
      lines: [...otherLine(context), journeyLine(context)],
      context: { currency: otherCurrency(context) },
      ...(address && { address: { ...address, street_address: '4 Former Street' } }),
      ...(codes.length > 0 && { codes }),
    });
    if (isOpen) {
      await checkout.write('prepare', { lines: [journeyLine(context, 1, checkout.held)], address, selectFirst: true });
      await checkout.getReady('prepare');
    }
    return order(context, checkout);
  },
});

/** Goes the long way: from a cart, with an item on two lines, through a decline and then one more change. */
export const secondTryProbe = defineProbe({
  id: 'second-try',
  priority: 26,
  once: true,
  steps: ['cart', 'prepare', 'read', 'decline', 'read-declined', 'change', ...ORDER_STEPS],
  requests: 13,
  skipIf: cannotOrder,
  async run(context) {
    const [cart, checkout] = [new TestBasket(context, 'cart'), new TestBasket(context)];
    const codes = codesToTry(context).slice(0, 1);
    const contents = {
      lines: [journeyLine(context, 3), ...otherLine(context)],
      buyer: BUYER,
      ...(codes[0] && { codes }),
    };
    if (context.hasCart) await cart.write('cart', contents);
    await checkout.prepare('prepare', { ...contents, cartId: cart.held?.id });
    const declined = declinedPayment(context);
    if (declined && checkout.isReady) {
      await checkout.send('read', 'get');
      if (isOrdered(await pay(checkout, 'decline', declined))) return;
      await checkout.send('read-declined', 'get');
    }
    if (checkout.held && ['incomplete', 'ready_for_complete'].includes(`${checkout.held.status}`)) {
      const lines = [
        ...otherLine(context, checkout.held),
        journeyLine(context, 1, checkout.held),
        journeyLine(context),
      ];
      await checkout.write('change', { lines, selectFirst: true });
      await checkout.getReady('change');
    }
    return order(context, checkout);
  },
});

/** Changes from shipping to the last of the store's locations, and pays. */
const pickupOrderProbe = defineProbe({
  id: 'pickup-order',
  priority: 26,
  once: true,
  steps: ['prepare', ...ORDER_STEPS],
  requests: 8,
  skipIf: (known) => cannotReadOrder(known) || lacksDelivery(known),
  async run(context) {
    const checkout = new TestBasket(context);
    if (!(await checkout.prepare('prepare'))) return;
    await checkout.write('prepare', { pickup: {} });
    const locationId = asString(pickupIn(checkout.held?.raw)?.destinations.at(-1)?.id);
    if (!locationId) return context.skip('The store offers no pickup.', ...ORDER_STEPS);
    await checkout.write('prepare', { pickup: { locationId } });
    await checkout.getReady('prepare');
    return order(context, checkout);
  },
});

export const ORDER_PROBES: Probe[] = [fullOrderProbe, revisedOrderProbe, secondTryProbe, pickupOrderProbe];
