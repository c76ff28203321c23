import { asArray, asObject, type JsonObject, objectsIn } from '../../json.ts';
import { formatValue } from '../../text.ts';
import { FULFILLMENT } from '../../ucp/capabilities.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { awaitsSelection, type FulfillmentMethod, readMethods } from '../../ucp/fulfillment.ts';
import { type Artifacts, mentions, type Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report } from '../audit-rule.ts';
import { statesOf } from '../checkout/history.ts';
import type { Violation } from '../rule.ts';
import { optionsProbe } from './options.ts';
import { pickupProbe } from './pickup.ts';

const NONE_READY = 'No checkout was ready to pay.';

function idsOf({ id, item }: JsonObject, { version }: Reply): unknown[] {
  return versionHas(version, 'linesNamedByItem') ? [id, asObject(item).id] : [id];
}

/** How often a method or a group names the line. */
function timesNamed({ line_item_ids }: JsonObject, line: JsonObject, reply: Reply): number {
  const named = asArray(line_item_ids);
  return Math.max(
    ...idsOf(line, reply).map((id, index) => Math.min(named.filter((each) => each === id).length, index ? 1 : 2)),
  );
}

function isSettled(method: FulfillmentMethod): boolean {
  const lacksAddress =
    method.type === 'shipping' && !method.raw.selected_destination_id && method.destinations.length === 0;
  const lacksOptions = method.groups.some(
    ({ selectedOptionId, raw }) => !selectedOptionId && raw.options !== undefined,
  );
  return !lacksAddress && !lacksOptions && !awaitsSelection({ ...method, destinations: method.destinations.slice(1) });
}

/** The items that the store has been seen to deliver. Any other may be digital. */
function goodsIn(audit: Artifacts): Set<unknown> {
  const delivered = (reply: Reply): JsonObject[] =>
    objectsIn(reply.body.line_items).filter((line) =>
      readMethods(reply.body).some(({ groups }) =>
        groups.some(({ raw, options }) => options.length > 0 && timesNamed(raw, line, reply) > 0),
      ),
    );
  return new Set(
    statesOf(audit, 'checkout')
      .flatMap(delivered)
      .map(({ item }) => asObject(item).id),
  );
}

function ready(audit: Artifacts): Reply[] {
  return statesOf(audit, 'checkout').filter(
    ({ resource, variation }) =>
      resource.status === 'ready_for_complete' && (variation === undefined || variation === 'invalid'),
  );
}

function misdelivered(reply: Reply, goods: Set<unknown>): Violation[] {
  // We assigned no line to a delivery, because we sent none. `empty-checkout` reports those that stayed.
  if (Array.isArray(reply.sent.line_items) && reply.sent.line_items.length === 0 && !reply.sent.cart_id) return [];
  const all = readMethods(reply.body);
  // A method that is not settled may be an alternative on offer.
  const methods = all.filter(isSettled);
  return objectsIn(reply.body.line_items).flatMap((line, index) => {
    const holders = methods.flatMap(({ raw, groups }) =>
      groups.length > 0 ? groups.map((group) => group.raw) : [raw],
    );
    if (holders.some(({ line_item_ids }) => !Array.isArray(line_item_ids))) return [];
    const times = holders.reduce((sum, holder) => sum + timesNamed(holder, line, reply), 0);
    const { id } = asObject(line.item);
    const isOnOffer = all.some((method) => !isSettled(method) && timesNamed(method.raw, line, reply) > 0);
    const isInMethod = methods.some(({ raw }) => timesNamed(raw, line, reply) > 0);
    const isLeftOut = goods.has(id) && !isOnOffer && (times === 0 || !isInMethod);
    const fault = (times > 1 && 'is delivered more than once') || (isLeftOut && 'is in no delivery');
    return fault ? report(reply, `The checkout is ready, but ${formatValue(id)} ${fault}.`, 'line_items', index) : [];
  });
}

function danglingIn(reply: Reply): Violation[] {
  const lineIds = new Set(objectsIn(reply.body.line_items).flatMap((line) => idsOf(line, reply)));
  return readMethods(reply.body).flatMap(({ raw: method, selectedDestination }, index) => {
    const groups = objectsIn(method.groups);
    const unknownLine = [method, ...groups].some(({ line_item_ids }) =>
      asArray(line_item_ids).some((id) => !lineIds.has(id)),
    );
    const unknownOption = groups.some(
      ({ options, selected_option_id: chosen }) =>
        chosen && options && !objectsIn(options).some(({ id }) => id === chosen),
    );
    const unknownPlace = method.selected_destination_id && method.destinations && !selectedDestination;
    const member =
      (unknownLine && 'line_item_ids') ||
      (unknownOption && 'selected_option_id') ||
      (unknownPlace && 'selected_destination_id');
    // A store may show a selection that it turns down, beside the message that says so.
    return member && !mentions(reply, new RegExp(String(member)))
      ? [report(reply, `A \`${member}\` names something that is not in the reply.`, 'fulfillment', 'methods', index)]
      : [];
  });
}

export const deliveryRules: AuditRule[] = defineRules(
  { severity: 'error', page: 'fulfillment', practical: true, capability: FULFILLMENT },
  [
    {
      id: 'fulfillment-ids',
      title: 'Shipping refers to lines, addresses and options that exist',
      explains: ['lines-delivered'],
      fix: "Use the ids of the checkout's own lines (not of their items), and select only among the destinations and options listed.",
      needs: [optionsProbe],
      check: (audit) =>
        each(
          statesOf(audit, 'checkout').filter(
            ({ body, variation, resource }) =>
              readMethods(body).length > 0 && variation !== 'invalid' && resource.status !== 'canceled',
          ),
          'No checkout had a shipping method.',
          danglingIn,
        ),
    },
    {
      id: 'lines-delivered',
      title: 'Every line is delivered exactly once',
      impact: 'money',
      fix: 'When the lines change, put each that needs delivery in one method and one of its groups, or stay `incomplete` until the agent has.',
      needs: [optionsProbe],
      check(audit) {
        const goods = goodsIn(audit);
        const delivered = ready(audit).filter(({ body }) => readMethods(body).some(isSettled));
        return each(delivered, 'No checkout with a delivery was ready to pay.', (reply) => misdelivered(reply, goods));
      },
    },
    {
      id: 'delivery-chosen',
      title: 'Goods are not ready to pay until their delivery is chosen',
      severity: 'warning',
      fix: 'Stay `incomplete`, with a message, until the goods have a method, a destination and an option. For digital goods, leave `fulfillment` out.',
      needs: [optionsProbe, pickupProbe],
      check(audit) {
        if (!audit.capabilities.has(FULFILLMENT)) return 'The store has no fulfillment capability.';
        const goods = goodsIn(audit);
        return each(ready(audit), NONE_READY, (reply) => {
          const methods = readMethods(reply.body);
          const hasGoods = reply.resource.lineItems?.some(({ itemId }) => goods.has(itemId));
          const isEmptied = goods.size === 0 && Array.isArray(asObject(reply.body.fulfillment).methods);
          if (methods.some(isSettled) || !(hasGoods || isEmptied)) return undefined;
          const lack = methods.length === 0 ? 'no fulfillment method' : 'no destination or option selected';
          return report(reply, `The checkout is ready_for_complete with ${lack}.`, 'fulfillment');
        });
      },
    },
  ],
);
