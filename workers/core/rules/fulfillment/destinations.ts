import { asObject, isSame, type JsonObject } from '../../json.ts';
import { homeAddress, journeyLine, TestBasket } from '../../scenarios/basket.ts';
import { defineProbe, MADE_UP_ID } from '../../scenarios/scenario.ts';
import { addressesFor } from '../../shopper/buyer.ts';
import { formatValue } from '../../text.ts';
import { FULFILLMENT } from '../../ucp/capabilities.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { readMethods } from '../../ucp/fulfillment.ts';
import { isTerminal } from '../../ucp/resource.ts';
import { type Artifacts, mentions, type Reply } from '../artifacts.ts';
import { type AuditRule, answersTo, defineRules, each, report, whyNotTried } from '../audit-rule.ts';
import { contentsOf } from '../checkout/contents.ts';
import { statesOf } from '../checkout/history.ts';
import { CHECKOUT_WALKS } from '../checkout/walk.ts';
import { replyBefore } from '../earlier-replies.ts';
import type { Violation } from '../rule.ts';
import { departuresFrom } from './addresses.ts';
import { addressIn, groupsOf, lacksDelivery, placeOf, REMOTE_ADDRESS, saysUndeliverable } from './delivery.ts';
import { pickupProbe } from './pickup.ts';

const ABOUT_ADDRESS = /destination|address|undeliverable/;
/** For a store that ships only within the United States, where tax and rates differ by state. */
const OTHER_STATE = { address_locality: 'New York', address_region: 'NY', postal_code: '10001' };

/** Opens a checkout for an address elsewhere, moves it home and back, selects the second of two, and then one where few stores deliver. */
export const addressProbe = defineProbe({
  id: 'address',
  priority: 85,
  steps: ['open', 'unknown-destination', 'read', 'choose', 'move', 'second-address', 'remote'],
  requests: 9,
  once: true,
  skipIf: lacksDelivery,
  async run(context) {
    const checkout = new TestBasket(context);
    const home = homeAddress(context);
    let away = addressesFor(null).find(({ address_country }) => address_country !== home?.address_country);
    const isQuoted = (await checkout.open('open', { address: away })) && groupsOf(checkout.held?.raw).length > 0;
    if (!isQuoted && home?.address_country === 'US') {
      away = { ...home, ...OTHER_STATE };
      await checkout.open('open', { address: away });
    }
    if (!checkout.held) return;
    if (!versionHas(context.store.version, 'destinationRejection'))
      context.skip('This applies from 2026-08-25.', 'unknown-destination');
    else {
      const body = checkout.body({ lines: [journeyLine(context, 2, checkout.held)] });
      const [method] = readMethods(body);
      if (method) method.raw.selected_destination_id = MADE_UP_ID;
      if (method) await checkout.send('unknown-destination', 'update', body, { invalid: true });
      if (method) await context.call('read', 'get_checkout', { id: checkout.held.id });
    }
    await checkout.choose('choose');
    for (const address of [home, away]) await checkout.write('move', { address, selectFirst: true });
    const both = checkout.body({ address: { ...home, id: 'dest_2' } });
    const [shipping] = readMethods(both);
    if (shipping && away) {
      const [selected] = shipping.destinations;
      shipping.raw.destinations = [{ type: selected?.type, ...away, id: 'dest_1' }, selected];
      await checkout.send('second-address', 'update', both);
    }
    await checkout.write('remote', { address: REMOTE_ADDRESS });
  },
});

function checkouts(audit: Artifacts): Reply[] {
  return statesOf(audit, 'checkout').filter(({ variation }) => variation !== 'invalid');
}

/** Whether two destinations with one id are the same place. */
function isSamePlace(one: JsonObject, other: JsonObject): boolean {
  const marks = ({ name, postal_code, address }: JsonObject): unknown[] => [
    name,
    postal_code ?? asObject(address).postal_code,
  ];
  return marks(one).every((mark, index) => mark === undefined || isSame(mark, marks(other)[index] ?? mark));
}

/** Where the same place comes back with another street, apartment or recipient. */
function alteredAddress(audit: Artifacts, reply: Reply): Violation | undefined {
  const [given = {}, shown = {}, earlier = {}] = [reply.sent, reply.body, replyBefore(audit, reply)?.body].map(
    addressIn,
  );
  const at = (message: string): Violation => report(reply, message, 'fulfillment', 'methods', 0, 'destinations');
  // An update may be rejected whole for something else in it.
  if (contentsOf(reply.sent) !== contentsOf(reply.body) || isTerminal(reply.resource.status)) return undefined;
  const departures = departuresFrom(given, shown);
  const { member, isLost } =
    departures.find((each) => !each.isLost || each.member === 'extended_address') ?? departures[0] ?? {};
  if (member && !isLost)
    return at(
      `${reply.tool} was sent the ${member} ${formatValue(given[member])}, and answered ${formatValue(shown[member])}.`,
    );
  if (member) {
    const violation = at(`${reply.tool} dropped the address's ${member}, with no message.`);
    return member === 'extended_address' ? violation : { ...violation, severity: 'warning', impact: 'advice' };
  }
  const hasMoved = earlier.street_address !== given.street_address && !given.extended_address;
  return hasMoved && shown.extended_address && shown.extended_address === earlier.extended_address
    ? at(`A new address kept the extended_address of the old one, ${formatValue(shown.extended_address)}.`)
    : undefined;
}

/** The destinations that an update selected among those which the store itself had listed. */
function selections(audit: Artifacts, reply: Reply): { type: string | undefined; listed: JsonObject }[] {
  const before = readMethods(replyBefore(audit, reply)?.body);
  return readMethods(reply.sent).flatMap(({ type, raw, selectedDestination }) => {
    const offered = before.filter((method) => method.type === type).flatMap(({ destinations }) => destinations);
    const listed = offered.find(({ id }) => id && id === raw.selected_destination_id);
    return listed && isSamePlace(listed, selectedDestination ?? listed) ? { type, listed } : [];
  });
}

export const destinationRules: AuditRule[] = defineRules(
  { severity: 'error', page: 'fulfillment', capability: FULFILLMENT },
  [
    {
      id: 'destination-kept',
      title: 'A chosen address is kept or refused, never swapped',
      impact: 'money',
      fix: 'Ship to the address that was chosen, or refuse it with a message such as `address_undeliverable`. This is a MUST from 2026-08-25. Before, it is an error because the goods go astray. Return each member of the address as it was sent.',
      needs: [addressProbe, ...CHECKOUT_WALKS],
      check: (audit) =>
        each(
          checkouts(audit).filter(({ sent, body }) => addressIn(sent) && addressIn(body)),
          'No address was chosen.',
          (reply) => {
            const [asked, got] = [reply.sent, reply.body].map((each) => formatValue(addressIn(each)?.postal_code, 20));
            const [wanted, kept] = [reply.sent, reply.body].map((each) =>
              formatValue(addressIn(each)?.address_country ?? '', 20).toUpperCase(),
            );
            const isOtherCountry = wanted?.length === 2 && kept?.length === 2 && wanted !== kept;
            const isMoved = placeOf(reply.sent) !== placeOf(reply.body);
            const message = `The address in ${isMoved ? asked : wanted} became one in ${isMoved ? got : kept}.`;
            const isRefused =
              mentions(reply, ABOUT_ADDRESS) ||
              reply.resource.messages.some(({ content }) => /address|ship to|deliver to/i.test(content));
            if (isRefused) return undefined;
            return isMoved || isOtherCountry
              ? report(reply, message, 'fulfillment', 'methods', 0, 'destinations')
              : alteredAddress(audit, reply);
          },
        ),
    },
    {
      id: 'destination-selected',
      title: 'A selected destination comes back under the same id',
      since: '2026-08-25',
      fix: 'Echo `selected_destination_id`, and list exactly one destination with that id, which is the place that was selected.',
      needs: [addressProbe, pickupProbe],
      check: (audit) =>
        each(
          checkouts(audit).flatMap((reply) => selections(audit, reply).map((selection) => ({ reply, ...selection }))),
          'No destination that the store had listed was selected.',
          ({ reply, type, listed }) => {
            const methods = readMethods(reply.body).filter((method) => method.type === type);
            const method = methods.find(({ raw }) => raw.selected_destination_id === listed.id);
            const same = method?.destinations.filter(({ id }) => id === listed.id) ?? [];
            const fault =
              (!method && 'the reply does not select it') ||
              (same.length !== 1 && `the reply lists it ${same.length} times`) ||
              (!isSamePlace(listed, same[0] ?? {}) && 'its id now stands for another place');
            // An update may be rejected whole for something else in it.
            const isRejected =
              mentions(reply, ABOUT_ADDRESS) || (!method && contentsOf(reply.sent) !== contentsOf(reply.body));
            const message = `The destination ${formatValue(listed.id)} was selected, but ${fault}.`;
            return (
              Boolean(fault) &&
              !isRejected &&
              report(reply, message, 'fulfillment', 'methods', 0, 'selected_destination_id')
            );
          },
        ),
    },
    {
      id: 'destination-unknown',
      title: 'An unknown destination is rejected, and changes nothing',
      since: '2026-08-25',
      fix: "Answer with the checkout as it was, and a `recoverable` error whose `path` is the method's `selected_destination_id`.",
      needs: [addressProbe],
      check: (audit) =>
        each(
          answersTo(audit, addressProbe, 'unknown-destination'),
          whyNotTried(audit, addressProbe, 'unknown-destination'),
          (reply) => {
            const selected = (each: Reply | undefined): unknown =>
              readMethods(each?.body)[0]?.raw.selected_destination_id ?? undefined;
            const isTold = reply.resource.messages.some(
              ({ type, severity, path }) =>
                type === 'error' && severity === 'recoverable' && path?.includes('selected_destination_id'),
            );
            const fault =
              (!reply.accepted && 'was not answered with the checkout') ||
              (!isTold && 'drew no recoverable error at its path') ||
              (selected(reply) !== selected(replyBefore(audit, reply)) && 'changed the selection') ||
              (contentsOf(reply.body) === contentsOf(reply.sent) &&
                'was rejected, but the rest of its update was carried out');
            return fault
              ? report(reply, `An unknown \`selected_destination_id\` ${fault}.`, 'fulfillment', 'methods', 0)
              : undefined;
          },
        ),
    },
    {
      id: 'undeliverable-unready',
      title: 'A checkout that cannot be delivered is not ready',
      practical: true,
      impact: 'money',
      explains: ['status-agrees', 'delivery-chosen'],
      fix: 'Keep the status `incomplete`, with an `address_undeliverable` error, until the buyer gives an address that you deliver to.',
      needs: [addressProbe],
      check: (audit) =>
        each(
          // A store that rejects the address keeps the one before, for which it may well be ready.
          checkouts(audit).filter(
            ({ resource, sent, body }) =>
              saysUndeliverable(resource) && addressIn(body) && placeOf(sent) === placeOf(body),
          ),
          'The store called no address undeliverable.',
          (reply) =>
            reply.resource.status === 'ready_for_complete' &&
            report(reply, 'The checkout is ready_for_complete for an address that it calls undeliverable.', 'status'),
        ),
    },
  ],
);
