import { asArray, asObject, type JsonObject, objectsIn } from '../../json.ts';
import { formatValue } from '../../text.ts';
import { isJanuary } from '../../ucp/dialect.ts';
import { mentions, ofKind, type Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report } from '../audit-rule.ts';
import type { Violation } from '../rule.ts';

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

/** Stores may tidy an address, so only what says where it is counts: the country and the start of the postal code. */
function placeOf({ address_country, postal_code }: JsonObject): string {
  return `${formatValue(postal_code).replace(/\W/g, '').slice(0, 3)} ${formatValue(address_country).slice(0, 1)}`.toUpperCase();
}

function danglingIn(reply: Reply): Violation[] {
  // January's examples name a line by its item.
  const idsOf = ({ id, item }: JsonObject): unknown[] => (isJanuary(reply.version) ? [id, asObject(item).id] : [id]);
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
      ? [report(reply, `A \`${member}\` names something that is not in the reply.`, 'fulfillment', 'methods', index)]
      : [];
  });
}

export const fulfillmentRules: AuditRule[] = defineRules({ severity: 'error', page: 'fulfillment' }, [
  {
    id: 'destination-kept',
    title: 'A chosen address is kept or refused, never swapped',
    fix: 'Ship to the address that was chosen, or refuse it with a message such as `address_undeliverable`.',
    check(audit) {
      const pairs = ofKind(audit, 'checkout').flatMap((reply) => {
        const [method = {}] = methodsOf(reply.sent);
        const asked = chosenDestination(method) ?? objectsIn(method.destinations)[0];
        const got = methodsOf(reply.body).map(chosenDestination).find(Boolean);
        return asked?.postal_code && got?.postal_code ? [{ reply, asked, got }] : [];
      });
      return each(pairs, 'No address was chosen.', ({ reply, asked, got }) => {
        const message = `The address in ${formatValue(asked.postal_code, 20)} became one in ${formatValue(got.postal_code, 20)}.`;
        return (
          placeOf(asked) !== placeOf(got) &&
          !mentions(reply, /destination|address|undeliverable/) &&
          report(reply, message, 'fulfillment', 'methods', 0, 'destinations')
        );
      });
    },
  },
  {
    id: 'option-kept',
    title: 'A chosen shipping option is kept or refused',
    practical: true,
    fix: 'Echo `selected_option_id`, or say in a message why that option cannot be had.',
    check: (audit) =>
      each(
        ofKind(audit, 'checkout').filter((reply) => chosenOptions(reply.sent).length > 0),
        'No shipping option was chosen.',
        (reply) => {
          const lost = chosenOptions(reply.sent).find((id) => !chosenOptions(reply.body).includes(id));
          const message = `The option ${formatValue(lost)} was chosen, but the reply does not select it.`;
          return (
            lost !== undefined &&
            !mentions(reply, /fulfil|deliver|shipping/) &&
            report(reply, message, 'fulfillment', 'methods', 0, 'groups')
          );
        },
      ),
  },
  {
    id: 'fulfillment-ids',
    title: 'Shipping refers to lines, addresses and options that exist',
    practical: true,
    fix: "Use the ids of the checkout's own lines (not of their items), and select only among the destinations and options listed.",
    check: (audit) =>
      each(
        ofKind(audit, 'checkout').filter(({ body }) => methodsOf(body).length > 0),
        'No checkout had a shipping method.',
        danglingIn,
      ),
  },
]);
