import { MASK } from '../../http/secrets.ts';
import { asObject, asString, type JsonObject, objectsIn } from '../../json.ts';
import { isInteger } from '../../numbers.ts';
import { formatValue } from '../../text.ts';
import { readId } from '../../ucp/payload.ts';
import type { Resource } from '../../ucp/resource.ts';
import type { Violation } from '../rule.ts';

export type Difference = Pick<Violation, 'message' | 'path' | 'severity' | 'impact' | 'cause'>;

const ADDRESS_MEMBERS = ['address_country', 'postal_code', 'address_locality', 'street_address'];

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

/** A store may tidy an address: change its case, or lengthen a postal code. */
function memberThatDiffers(chosen: JsonObject, destination: JsonObject): string | undefined {
  return ADDRESS_MEMBERS.find((member) => {
    const [one, other] = [chosen, destination].map((address) =>
      asString(address[member])
        ?.toLowerCase()
        .replace(/[^\p{L}\p{N}]/gu, ''),
    );
    const isWithheld = [chosen[member], destination[member]].some((value) => asString(value)?.includes(MASK));
    // The second line may be put before the street.
    if (member === 'street_address' && one && other?.includes(one)) return false;
    return one && other && !isWithheld && !one.startsWith(other) && !other.startsWith(one);
  });
}

/** A store may reword the second line or move it into another, so only its number is looked for. */
function losesSecondLine(chosen: JsonObject, destination: JsonObject): boolean {
  const number = /\d+/.exec(asString(chosen.extended_address) ?? '')?.[0];
  const lines = `${destination.street_address} ${destination.extended_address}`;
  return (
    number !== undefined &&
    Boolean(destination.street_address) &&
    !lines.includes(number) &&
    !/[*•]/.test(lines) &&
    !lines.includes(MASK)
  );
}

function deliveryDifference(checkout: JsonObject, order: JsonObject): string | undefined {
  const methods = objectsIn(asObject(checkout.fulfillment).methods);
  const chosen = methods
    .filter(({ type }) => type === 'shipping')
    .flatMap(({ destinations, selected_destination_id }) =>
      objectsIn(destinations).filter(({ id }) => id === selected_destination_id),
    );
  for (const { method_type, destination } of objectsIn(asObject(order.fulfillment).expectations)) {
    const isPhysical = method_type === 'shipping' || method_type === 'pickup';
    if (isPhysical && methods.length > 0 && methods.every(({ type }) => differ(asString(type), method_type)))
      return `The checkout chose ${formatValue(methods[0]?.type)}, but its order is for ${formatValue(method_type)}.`;
    const members = chosen.map((address) => memberThatDiffers(address, asObject(destination)));
    if (method_type === 'shipping' && members[0] && members.every(Boolean))
      return `The order ships to another \`${members[0]}\` than the checkout chose.`;
    if (
      method_type === 'shipping' &&
      chosen.length > 0 &&
      chosen.every((address) => losesSecondLine(address, asObject(destination)))
    )
      return "The order's address lacks the `extended_address` that the checkout had.";
  }
  return undefined;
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
