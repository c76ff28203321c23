import { asObject, type JsonObject, objectsIn } from '../json.ts';
import { fromJson, toJson } from '../json-text.ts';
import { typesDestinations } from '../ucp/dialect.ts';
import type { Resource } from '../ucp/resource.ts';
import type { Version } from '../ucp/versions.ts';

const DESTINATION_ID = 'dest_1';
const UNDELIVERABLE =
  /undeliverable|no_delivery|not_?(deliver|ship)|cannot (be )?(deliver|ship)|unsupported.{0,12}(country|address|region)/i;

function methodsOf({ raw }: Resource): JsonObject[] {
  return objectsIn(asObject(raw.fulfillment).methods);
}

function lineIds({ lineItems }: Resource): string[] {
  return lineItems?.flatMap(({ id }) => id ?? []) ?? [];
}

/** Ships everything to one address. */
export function shipTo(address: JsonObject, held: Resource, version: Version): JsonObject {
  const id = methodsOf(held).find(({ type }) => type === 'shipping')?.id;
  const destination = {
    id: DESTINATION_ID,
    ...(typesDestinations(version) && { type: 'shipping_address' }),
    ...address,
  };
  const method = {
    type: 'shipping',
    line_item_ids: lineIds(held),
    destinations: [destination],
    selected_destination_id: DESTINATION_ID,
  };
  return { methods: [id === undefined ? method : { id, ...method }] };
}

export function isUndeliverable({ messages }: Resource): boolean {
  return messages.some(({ type, code, content }) => type === 'error' && UNDELIVERABLE.test(`${code} ${content}`));
}

function isUnchosen(chosen: unknown, offered: unknown): boolean {
  return !chosen && objectsIn(offered).length > 0;
}

/** The store has offered destinations or options, and none has been picked. */
export function awaitsChoice(held: Resource): boolean {
  return methodsOf(held).some(
    (method) =>
      isUnchosen(method.selected_destination_id, method.destinations) ||
      objectsIn(method.groups).some((group) => isUnchosen(group.selected_option_id, group.options)),
  );
}

/** The store's own methods again, since an update replaces them, with the first of whatever is still to be picked. */
export function withChoices(held: Resource): JsonObject {
  const methods = methodsOf(held).map((method) => ({
    id: method.id,
    type: method.type,
    line_item_ids: method.line_item_ids ?? lineIds(held),
    destinations: method.destinations,
    selected_destination_id: method.selected_destination_id || objectsIn(method.destinations)[0]?.id,
    groups: objectsIn(method.groups).map((group) => ({
      id: group.id,
      selected_option_id: group.selected_option_id || objectsIn(group.options)[0]?.id,
    })),
  }));
  // Members that the store did not give must be absent, not undefined, to fit a schema.
  return fromJson(toJson({ methods }));
}
