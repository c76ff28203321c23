import { asArray, asObject, type JsonObject, objectsIn } from '../../json.ts';
import { each, type Rule, type Sighting, seen, told } from './rule.ts';
import { ofKind, type Reply, sentBody } from './trail.ts';

function methodsOf(body: JsonObject): JsonObject[] {
  return objectsIn(asObject(body.fulfillment).methods);
}

function chosenDestination({ destinations, selected_destination_id }: JsonObject): JsonObject | undefined {
  return objectsIn(destinations).find(({ id }) => id !== undefined && id === selected_destination_id);
}

function chosenOptions(body: JsonObject): unknown[] {
  return methodsOf(body).flatMap(({ groups }) =>
    objectsIn(groups).flatMap(({ selected_option_id }) => selected_option_id ?? []),
  );
}

function complainsOf({ resource }: Reply, subject: RegExp): boolean {
  return resource.messages.some(({ path, code }) => subject.test(`${path} ${code}`));
}

/** Stores may tidy an address, so only what says where it is counts: the country and the start of the postal code. */
function placeOf({ address_country, postal_code }: JsonObject): string {
  return `${told(postal_code).replace(/\W/g, '').slice(0, 3)} ${told(address_country).slice(0, 1)}`.toUpperCase();
}

function danglingIn(reply: Reply): Sighting[] {
  // January's examples name a line by its item.
  const idsOf = ({ id, item }: JsonObject): unknown[] =>
    reply.version < '2026-04-08' ? [id, asObject(item).id] : [id];
  const lineIds = new Set(objectsIn(reply.body.line_items).flatMap(idsOf));
  return methodsOf(reply.body).flatMap((method, index) => {
    const groups = objectsIn(method.groups);
    const unknownLine = [method, ...groups].some(({ line_item_ids }) =>
      asArray(line_item_ids).some((id) => !lineIds.has(id)),
    );
    const unknownOption = groups.some(
      ({ options, selected_option_id: chosen }) =>
        chosen && options && !objectsIn(options).some(({ id }) => id === chosen),
    );
    const unknownPlace = method.selected_destination_id && method.destinations && !chosenDestination(method);
    const member =
      (unknownLine && 'line_item_ids') ||
      (unknownOption && 'selected_option_id') ||
      (unknownPlace && 'selected_destination_id');
    return member
      ? [seen(reply, `A \`${member}\` names something that is not in the reply.`, 'fulfillment', 'methods', index)]
      : [];
  });
}

export const fulfillmentRules: Rule[] = [
  {
    id: 'destination-kept',
    title: 'A chosen address is kept or refused, never swapped',
    severity: 'error',
    page: 'fulfillment',
    fix: 'Ship to the address that was chosen, or refuse it with a message such as `address_undeliverable`.',
    check(trail) {
      const pairs = ofKind(trail, 'checkout').flatMap((reply) => {
        const [method = {}] = methodsOf(sentBody(reply));
        const asked = chosenDestination(method) ?? objectsIn(method.destinations)[0];
        const got = methodsOf(reply.body).map(chosenDestination).find(Boolean);
        return asked?.postal_code && got?.postal_code ? [{ reply, asked, got }] : [];
      });
      return each(pairs, 'No address was chosen.', ({ reply, asked, got }) => {
        const message = `The address in ${told(asked.postal_code, 20)} became one in ${told(got.postal_code, 20)}.`;
        return (
          placeOf(asked) !== placeOf(got) &&
          !complainsOf(reply, /destination|address|undeliverable/) &&
          seen(reply, message, 'fulfillment', 'methods', 0, 'destinations')
        );
      });
    },
  },
  {
    id: 'option-kept',
    title: 'A chosen shipping option is kept or refused',
    severity: 'error',
    practical: true,
    page: 'fulfillment',
    fix: 'Echo `selected_option_id`, or say in a message why that option cannot be had.',
    check: (trail) =>
      each(
        ofKind(trail, 'checkout').filter((reply) => chosenOptions(sentBody(reply)).length > 0),
        'No shipping option was chosen.',
        (reply) => {
          const lost = chosenOptions(sentBody(reply)).find((id) => !chosenOptions(reply.body).includes(id));
          const message = `The option ${told(lost)} was chosen, but the reply does not select it.`;
          return (
            lost !== undefined &&
            !complainsOf(reply, /fulfil|deliver|shipping/) &&
            seen(reply, message, 'fulfillment', 'methods', 0, 'groups')
          );
        },
      ),
  },
  {
    id: 'fulfillment-ids',
    title: 'Shipping refers to lines, addresses and options that exist',
    severity: 'error',
    practical: true,
    page: 'fulfillment',
    fix: "Use the ids of the checkout's own lines (not of their items), and select only among the destinations and options listed.",
    check: (trail) =>
      each(
        ofKind(trail, 'checkout').filter(({ body }) => methodsOf(body).length > 0),
        'No checkout had a shipping method.',
        danglingIn,
      ),
  },
];
