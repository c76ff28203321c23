import { MASK } from '../../http/secrets.ts';
import { asArray, asObject, asString, type JsonObject, objectsIn } from '../../json.ts';
import { isInteger } from '../../numbers.ts';
import { formatValue } from '../../text.ts';
import { readMethods } from '../../ucp/fulfillment.ts';
import { readId } from '../../ucp/payload.ts';
import type { Resource } from '../../ucp/resource.ts';
import { departuresFrom } from '../fulfillment/addresses.ts';
import { groupsOf } from '../fulfillment/delivery.ts';
import type { Violation } from '../rule.ts';

export type Difference = Pick<Violation, 'message' | 'path' | 'severity' | 'impact' | 'cause'>;

/** The sum of the values, if there are any and each is a whole number. */
function sumOf(values: unknown[]): number | undefined {
  return values.length > 0 && values.every(isInteger)
    ? values.reduce<number>((sum, each) => sum + Number(each), 0)
    : undefined;
}

function amountIn(holders: JsonObject[], type: unknown): number | undefined {
  const entries = holders.flatMap(({ totals }) => objectsIn(totals)).filter((entry) => entry.type === type);
  return sumOf(entries.map(({ amount }) => amount));
}

function differ<T>(one: T | null | undefined, other: T | null | undefined): boolean {
  return one != null && other != null && one !== other;
}

/** The first type of total that both state, at different amounts. A wrong sign is another rule's. */
function totalThatDiffers(paid: JsonObject[], ordered: JsonObject[]): [string, number, number] | undefined {
  const types = new Set(['total', ...paid.flatMap(({ totals }) => objectsIn(totals).map(({ type }) => type))]);
  for (const type of types) {
    const [one, other] = [amountIn(paid, type), amountIn(ordered, type)];
    if (one !== undefined && other !== undefined && Math.abs(one) !== Math.abs(other))
      return [String(type), one, other];
  }
  return undefined;
}

function linesByItem({ line_items }: JsonObject): Map<string, JsonObject[]> {
  const lines = new Map<string, JsonObject[]>();
  for (const line of objectsIn(line_items)) {
    const id = readId(asObject(line.item).id);
    if (id !== null) lines.set(id, [...(lines.get(id) ?? []), line]);
  }
  return lines;
}

function lineDifference(checkout: JsonObject, order: JsonObject, isEdited: boolean): string | undefined {
  if (!Array.isArray(order.line_items) || !Array.isArray(checkout.line_items)) return undefined;
  const [paid, ordered] = [linesByItem(checkout), linesByItem(order)];
  // Lines that name no item are the schema's to report.
  if (ordered.size === 0 && order.line_items.length > 0) return undefined;
  for (const [id, lines] of paid) {
    const [name, kept] = [formatValue(id), ordered.get(id)];
    if (!kept) return `The order lacks ${name}, which was paid for.`;
    const bought = sumOf(lines.map(({ quantity }) => quantity));
    for (const member of isEdited ? ['original'] : ['total', 'original']) {
      const count = sumOf(kept.map(({ quantity }) => asObject(quantity)[member]));
      if (differ(bought, count)) return `The checkout had ${bought} of ${name}, but its order has ${count}.`;
    }
    if (isEdited) continue;
    const [price, orderedPrice] = [lines, kept].map(([line]) => sumOf([asObject(line?.item).price]));
    if (differ(price, orderedPrice)) return `${name} cost ${price} in the checkout, but ${orderedPrice} in its order.`;
    const [type, one, other] = totalThatDiffers(lines, kept) ?? [];
    if (type) return `The ${formatValue(type)} of ${name} was ${one} in the checkout, but is ${other} in its order.`;
  }
  const extra = [...ordered].find(([id, lines]) => !paid.has(id) && amountIn(lines, 'total') !== 0)?.[0];
  return extra && paid.size > 0 && !isEdited
    ? `The order has ${formatValue(extra)}, which its checkout did not.`
    : undefined;
}

/** An order may withhold members of an address, but a street without its apartment is another address. */
function addressDifference(chosen: JsonObject, destination: JsonObject): string | undefined {
  const found = departuresFrom(asObject(chosen.address ?? chosen), destination).find(
    ({ member, isLost }) => !isLost || member === 'extended_address',
  );
  if (found?.isLost) return "The order's address lacks the `extended_address` that the checkout had.";
  return (
    found &&
    `The order ${chosen.address ? 'is collected at' : 'ships to'} another \`${found.member}\` than the checkout chose.`
  );
}

/** An expectation that is described by the title of an option, but of none that was chosen. */
function optionDifference(checkout: JsonObject, { description }: JsonObject): string | undefined {
  const titled = groupsOf(checkout).flatMap(({ options, selectedOptionId }) =>
    options.filter(({ title }) => title === description).map(({ id }) => !selectedOptionId || id === selectedOptionId),
  );
  const isOther = titled.length > 0 && !titled.includes(true);
  return isOther ? `The order promises "${formatValue(description)}", which the checkout did not choose.` : undefined;
}

/** An item that the checkout would deliver, where the order's expectations name only other lines. */
function unexpectedItem(checkout: JsonObject, order: JsonObject): string | undefined {
  const { expectations, events } = asObject(order.fulfillment);
  const named = objectsIn(expectations).flatMap(({ line_items }) => objectsIn(line_items).map(({ id }) => id));
  const lines = objectsIn(order.line_items);
  const isComparable = named.length > 0 && named.every((id) => lines.some((line) => line.id === id));
  if (!isComparable || objectsIn(events).length > 0 || objectsIn(order.adjustments).length > 0) return undefined;
  const delivered = readMethods(checkout).flatMap(({ raw }) => asArray(raw.line_item_ids));
  const [item] =
    [...linesByItem(checkout)].find(([id, paid]) => {
      const ordered = linesByItem(order).get(id) ?? [];
      return paid.every((line) => delivered.includes(line.id)) && ordered.some((line) => !named.includes(line.id));
    }) ?? [];
  return item && `The order's expectations leave out ${formatValue(item)}, which the checkout would deliver.`;
}

function deliveryDifference(checkout: JsonObject, order: JsonObject): string | undefined {
  const methods = readMethods(checkout);
  for (const expectation of objectsIn(asObject(order.fulfillment).expectations)) {
    const { method_type, destination } = expectation;
    const isPhysical = method_type === 'shipping' || method_type === 'pickup';
    if (isPhysical && methods.length > 0 && methods.every(({ type }) => differ(type, method_type)))
      return `The checkout chose ${formatValue(methods[0]?.type)}, but its order is for ${formatValue(method_type)}.`;
    const differences = methods.flatMap(({ type, selectedDestination: chosen }) =>
      type === method_type && chosen ? [addressDifference(chosen, asObject(destination))] : [],
    );
    const difference = (differences.every(Boolean) && differences[0]) || optionDifference(checkout, expectation);
    if (difference) return difference;
  }
  return unexpectedItem(checkout, order);
}

/** Where an order contradicts its paid checkout. What either leaves out is no contradiction, nor is a later adjustment. */
export function differencesFrom(checkout: Resource, order: JsonObject): Difference[] {
  const isEdited = objectsIn(order.adjustments).length > 0;
  const [type, paid, ordered] = (!isEdited && totalThatDiffers([checkout.raw], [order])) || [];
  // Behind a proxy, a store may not know its own origin when it sends a webhook.
  const [link, orderLink] = [checkout.order?.url, asString(order.permalink_url)].map((url) =>
    url?.includes(MASK) ? undefined : url?.replace(/^\w+:\/\/[^/]*|\/?(?:[?#].*)?$/gs, ''),
  );
  const ids = { impact: 'conformance' } as const;
  const checks: [member: string, message: string | false | undefined, more?: Partial<Difference>][] = [
    ['id', differ(readId(order.id), checkout.order?.id) && 'The order has another id than its checkout gave it.', ids],
    ['checkout_id', differ(readId(order.checkout_id), checkout.id) && 'The order names another checkout.', ids],
    [
      'currency',
      differ(asString(order.currency)?.toUpperCase(), checkout.currency?.toUpperCase()) &&
        `The checkout was in ${formatValue(checkout.currency)}, but its order is in ${formatValue(order.currency)}.`,
    ],
    ['line_items', lineDifference(checkout.raw, order, isEdited)],
    [
      'totals',
      type === 'total'
        ? `The checkout came to ${paid}, but its order to ${ordered}.`
        : type && `The checkout's ${formatValue(type)} was ${paid}, but its order's is ${ordered}.`,
    ],
    ['fulfillment', deliveryDifference(checkout.raw, order)],
    [
      'permalink_url',
      differ(link, orderLink) && 'The order has another `permalink_url` than its checkout gave it.',
      { severity: 'warning', impact: 'advice' },
    ],
  ];
  // The first is the cause: another line or currency changes the totals too.
  return checks
    .flatMap(([member, message, more]) => (message ? { message, path: `$.${member}`, ...more } : []))
    .slice(0, 1);
}
