import { asObject, asString, objectsIn } from '../../json.ts';
import { homeAddress, TestBasket } from '../../scenarios/basket.ts';
import { defineProbe, type Fixtures } from '../../scenarios/scenario.ts';
import { clip } from '../../text.ts';
import { FULFILLMENT } from '../../ucp/capabilities.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { type FulfillmentMethod, readMethods } from '../../ucp/fulfillment.ts';
import { reasonGiven } from '../artifacts.ts';
import { type AuditRule, defineRules, each, onStep, report, whyNotTried } from '../audit-rule.ts';
import { statesOf } from '../checkout/history.ts';
import { asksForPickup, dropsPickup, lacksDelivery } from './delivery.ts';

export function pickupIn(checkout: unknown): FulfillmentMethod | undefined {
  return readMethods(checkout).find(({ type }) => type === 'pickup');
}

/** Where the catalog says that the journey's item can be collected. */
function advertisedLocation({ products, itemId }: Fixtures): string | undefined {
  const variant = products.flatMap(({ variants }) => variants).find(({ id }) => id === itemId);
  const methods = objectsIn(asObject(variant?.raw.fulfillment).methods);
  return asString(
    methods.find(({ type, availability }) => type === 'pickup' && asObject(availability).available !== false)?.location,
  );
}

/** Changes from shipping to pickup, selects the last of the store's locations, and changes back. */
export const pickupProbe = defineProbe({
  id: 'pickup',
  priority: 55,
  steps: ['open', 'pickup', 'location', 'fresh', 'advertised', 'ship'],
  requests: 8,
  once: true,
  skipIf: lacksDelivery,
  async run(context) {
    const checkout = new TestBasket(context);
    if (!(await checkout.open('open'))) return;
    await checkout.write('pickup', { pickup: {} });
    const ids = pickupIn(checkout.held?.raw)?.destinations.flatMap(({ id }) => asString(id) ?? []) ?? [];
    // The selection must win over the hint.
    const hint = ids.length > 1 &&
      versionHas(context.store.version, 'contextLocation') && { context: { location: ids[0] } };
    if (ids.length > 0)
      await checkout.write('location', { pickup: { locationId: ids.at(-1) }, selectFirst: true, ...hint });
    // For the amounts to be compared with those of a checkout that never had an address.
    if (ids.length > 0)
      await new TestBasket(context).prepare('fresh', { address: null, pickup: { locationId: ids.at(-1) } });
    const locationId = advertisedLocation(context);
    if (locationId) await checkout.write('advertised', { pickup: { locationId } });
    else context.skip('The catalog names no pickup location for the item.', 'advertised');
    if (!pickupIn(checkout.held?.raw)) return;
    await checkout.write('ship', { address: homeAddress(context) });
    await checkout.choose('ship');
  },
});

export const pickupRules: AuditRule[] = defineRules(
  { severity: 'error', page: 'fulfillment', capability: FULFILLMENT },
  [
    {
      id: 'pickup-answered',
      title: 'Pickup is kept or refused, never dropped',
      severity: 'warning',
      practical: true,
      fix: 'If you offer no pickup, say so in a message. Otherwise the buyer expects to collect what you will ship.',
      needs: [pickupProbe],
      check: (audit) =>
        each(
          statesOf(audit, 'checkout').filter(({ sent }) => asksForPickup(sent)),
          whyNotTried(audit, pickupProbe, 'pickup'),
          (reply) =>
            dropsPickup(reply.sent, reply.resource) &&
            report(reply, 'A pickup method was dropped without a message.', 'fulfillment', 'methods'),
        ),
    },
    {
      id: 'pickup-location',
      title: "The catalog's pickup location can be selected",
      since: '2026-08-25',
      fix: "Accept a variant's `fulfillment.methods[].location` as `selected_destination_id` at checkout.",
      ...onStep(
        pickupProbe,
        'advertised',
        (reply) => {
          const asked = pickupIn(reply.sent)?.raw.selected_destination_id;
          const message = `The catalog offers pickup at ${clip(String(asked), 80)}, but the checkout does not take it. ${reasonGiven(reply)}`;
          return (
            pickupIn(reply.body)?.raw.selected_destination_id !== asked &&
            report(reply, message.trim(), 'fulfillment', 'methods')
          );
        },
        ({ resource }) => !resource.messages.some(({ code }) => /stock|inventory|unavailable/.test(code ?? '')),
      ),
    },
  ],
);
