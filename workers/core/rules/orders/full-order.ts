import { homeAddress, journeyLine, otherLine, TestBasket } from '../../scenarios/basket.ts';
import { defineProbe, type Fixtures } from '../../scenarios/scenario.ts';
import { BUYER } from '../../shopper/buyer.ts';
import { FULFILLMENT, ORDER } from '../../ucp/capabilities.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { shippingMethod } from '../../ucp/fulfillment.ts';
import type { Change } from '../../ucp/requests.ts';
import { codesToTry } from '../discounts/codes.ts';
import { groupsOf } from '../fulfillment/delivery.ts';
import { cannotOrder, NEVER_READY, pay, paymentFor } from '../payment/paying.ts';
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

/** An order of one unit hides a lost quantity, line, discount or second address line, so this one has them all. */
export const fullOrderProbe = defineProbe({
  id: 'full-order',
  priority: 87,
  once: true,
  steps: ['prepare', 'pay', 'read-order', 'created'],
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
    if (!checkout.isReady) return context.skip(NEVER_READY, 'pay', 'read-order', 'created');
    const { resource } = await pay(checkout, 'pay', paymentFor(context));
    if (!resource.order) return context.skip('The payment did not place an order.', 'read-order', 'created');
    return Promise.all([
      versionHas(context.store.version, 'orderReads') &&
        context.call('read-order', 'get_order', { id: resource.order.id }),
      context.webhook('created', (webhook) => isAbout(webhook, resource), waitMs('arrival', context.options)),
    ]);
  },
});

/** Orders in another currency and with two codes, after the first line is removed and the address is corrected. */
export const revisedOrderProbe = defineProbe({
  id: 'revised-order',
  priority: 30,
  once: true,
  steps: ['prepare', 'pay', 'read-order'],
  requests: 8,
  skipIf: (known) =>
    cannotReadOrder(known) || (!versionHas(known.store.version, 'orderReads') && 'This applies from 2026-04-08.'),
  async run(context) {
    const checkout = new TestBasket(context);
    const codes = codesToTry(context).slice(0, 2);
    const address = context.has(FULFILLMENT) ? homeAddress(context) : undefined;
    const isOpen = await checkout.prepare('prepare', {
      lines: [...otherLine(context), journeyLine(context)],
      context: { currency: context.session?.last.currency?.toUpperCase() === 'EUR' ? 'USD' : 'EUR' },
      ...(address && { address: { ...address, street_address: '4 Former Street' } }),
      ...(codes.length > 0 && { codes }),
    });
    if (isOpen) {
      await checkout.write('prepare', { lines: [journeyLine(context, 1, checkout.held)], address, selectFirst: true });
      await checkout.getReady('prepare');
    }
    if (!checkout.isReady) return context.skip(NEVER_READY, 'pay', 'read-order');
    const { resource } = await pay(checkout, 'pay', paymentFor(context));
    if (!resource.order) return context.skip('The payment did not place an order.', 'read-order');
    return context.call('read-order', 'get_order', { id: resource.order.id });
  },
});
