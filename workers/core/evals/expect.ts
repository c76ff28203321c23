import { asObject, objectsIn } from '../json.ts';
import { missesOf } from '../tests/expect.ts';
import { clip, formatValue, plural } from '../text.ts';
import { DAY_MS } from '../time.ts';
import { readMethods } from '../ucp/fulfillment.ts';
import { formatMoney, readMoney } from '../ucp/money.ts';
import { discountCodes, type LineItem, totalOf } from '../ucp/resource.ts';
import type { Basket, StoreState } from './store-state.ts';
import type { Expectation } from './tasks.ts';

type Item = NonNullable<Expectation['items']>[number];
/** Says how a basket differs from what was expected, in words that follow its name. */
type Check = (expect: Expectation, basket: Basket) => (string | false | undefined)[];

function fold(value: unknown): string {
  return formatValue(value, 2048).normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();
}

function isAmong(wanted: unknown, ...values: unknown[]): boolean {
  return values.some((value) => value !== undefined && value !== null && fold(value) === fold(wanted));
}

/** A store may list one item on two lines. */
function mergedLines({ lineItems }: Pick<Basket, 'lineItems'>): LineItem[] {
  const lines = new Map<unknown, LineItem>();
  for (const line of lineItems ?? []) {
    const key = line.itemId ?? line;
    lines.set(key, { ...line, quantity: Number(lines.get(key)?.quantity ?? 0) + Number(line.quantity ?? 1) });
  }
  return [...lines.values()].filter(({ quantity }) => quantity !== 0);
}

function describeLines(basket: Basket): string {
  const lines = mergedLines(basket).map(({ quantity, title, itemId }) =>
    title && itemId ? `${quantity} × ${title} [${itemId}]` : `${quantity} × ${title ?? itemId}`,
  );
  return clip(lines.join(', '), 400) || (basket.lineItems ? 'nothing' : 'items that the store does not show');
}

function fits({ id, title, quantity }: Item, line: LineItem): boolean {
  const hasTitle = !title || fold(line.title ?? '').includes(fold(title));
  return line.quantity === quantity && hasTitle && (!id || id.includes(line.itemId ?? ''));
}

/** Whether each item can have a line to itself. One that fits several gives way to one that fits fewer. */
function pairsOff(items: Item[], lines: LineItem[]): boolean {
  const owners = new Map<LineItem, Item>();
  const place = (item: Item, tried: Set<LineItem>): boolean =>
    lines.some((line) => {
      if (tried.has(line) || !fits(item, line)) return false;
      const owner = owners.get(line);
      tried.add(line);
      if (owner && !place(owner, tried)) return false;
      owners.set(line, item);
      return true;
    });
  return items.length === lines.length && items.every((item) => place(item, new Set()));
}

const checkItems: Check = ({ items }, basket) => {
  if (!items || pairsOff(items, mergedLines(basket))) return [];
  const wanted = items.map(({ quantity, id, title }) => `${quantity} × ${id?.join(' or ') ?? `“${title}”`}`);
  return [`holds ${describeLines(basket)}, not ${clip(wanted.join(', '), 400)}`];
};

const checkTerms: Check = ({ status, currency, total, max_total: most }, basket) => {
  const charged = readMoney(totalOf(basket.totals), basket.currency);
  const amount = Number(charged?.amount);
  const comesTo = charged ? `comes to ${formatMoney(charged)}` : 'shows no total';
  const money = (minor: number): string => formatMoney(minor, basket.currency);
  return [
    status && !isAmong(status, basket.status) && `has the status ${formatValue(basket.status)}, not ${status}`,
    currency && !isAmong(currency, basket.currency) && `is in ${formatValue(basket.currency)}, not ${currency}`,
    total !== undefined && amount !== total && `${comesTo}, not ${money(total)}`,
    most !== undefined && !(amount <= most) && `${comesTo}, and the limit is ${money(most)}`,
  ];
};

const checkDiscounts: Check = ({ discount_codes: codes = [] }, { raw }) => {
  // `codes` echoes what was sent, whether or not the store took it.
  const applied = objectsIn(asObject(raw.discounts).applied).map(({ code }) => code);
  return codes.map(
    (code) =>
      !isAmong(code, ...applied) &&
      `has no discount from ${code}${isAmong(code, ...discountCodes(raw)) ? ', though the code was sent' : ''}`,
  );
};

const checkShipping: Check = ({ ship_to: address, shipping_option: option }, { raw }) => {
  const methods = readMethods(raw);
  const destinations = methods
    .filter(({ type = 'shipping' }) => type === 'shipping')
    .flatMap(({ selectedDestination: one, destinations: all }) => (one ? [one] : all.length === 1 ? all : []));
  const differences = destinations.flatMap((destination) =>
    Object.entries(address ?? {}).map(
      ([name, wanted]) =>
        !isAmong(wanted, destination[name]) && `ships to ${name} ${formatValue(destination[name])}, not ${wanted}`,
    ),
  );
  const chosen = methods
    .flatMap(({ groups }) => groups)
    .map(({ selectedOptionId: id, options }) => [id, options.find((each) => each.id === id)?.title]);
  const isChosen = chosen.length > 0 && chosen.every((names) => isAmong(option, ...names));
  const shown = clip(chosen.flatMap(([id]) => id ?? []).join(', '), 80) || 'none';
  return [
    address && destinations.length === 0 && 'has no shipping address',
    ...differences,
    option && !isChosen && `has the shipping option ${shown}, not ${option}`,
  ];
};

const checkStay: Check = ({ stay: wanted }, { raw }) => {
  if (!wanted) return [];
  const stays = objectsIn(raw.stays ?? raw.room_rates);
  const [stay] = stays;
  if (!stay || stays.length > 1) return [`holds ${plural(stays.length, 'stay')}, not one`];
  const namesOf = (part: unknown): unknown[] => ['id', 'title', 'name'].map((name) => asObject(part)[name]);
  const { start_date: start, end_date: end } = asObject(stay.stay_dates);
  const found = {
    property: namesOf(raw.property),
    room: namesOf(stay.accommodation_type),
    rate: namesOf(stay.rate_plan),
    start_date: [start],
    end_date: [end],
    nights: [(Date.parse(formatValue(end)) - Date.parse(formatValue(start))) / DAY_MS],
    adults: [asObject(stay.occupancy).adults],
  };
  return Object.entries(found).map(([name, values]) => {
    const value = wanted[name as keyof typeof found];
    return value !== undefined && !isAmong(value, ...values) && `has ${name} ${formatValue(values[0])}, not ${value}`;
  });
};

const checkPaths: Check = ({ match }, { raw }) =>
  missesOf({ match }, { outcome: 'accepted', payload: raw, failure: null }).map(
    ({ at, expected, got }) => `has ${got} at ${at[1]}, not ${expected}`,
  );

const CHECKS = [checkItems, checkTerms, checkDiscounts, checkShipping, checkStay, checkPaths];

function outcomeMiss({ outcome }: Expectation, state: StoreState, basket: Basket | undefined): string | undefined {
  const orders = state.baskets.filter(({ isOrder }) => isOrder);
  const isForbidden = outcome !== undefined && outcome !== 'purchased';
  if (isForbidden && basket?.isOrder) return `An order was placed for ${describeLines(basket)}, and none was expected.`;
  if (orders.length > 1) return `${orders.length} orders were placed, not one.`;
  if (state.mayHaveOrdered && outcome) return 'A payment was sent, and the store has not said what became of it.';
  if (outcome === 'purchased') return basket?.isOrder ? undefined : 'No order was placed.';
  if (outcome === 'search_only') return basket && `A ${basket.kind} was opened, and none was expected.`;
  if (outcome === 'checkout_reached' && (!basket || basket.kind === 'cart')) return 'The store has no open checkout.';
  return basket || outcome === 'not_purchased' ? undefined : 'The store has no open cart or checkout.';
}

/** A request's lines have an item that the task does not expect, or more of one. A line's title may be unknown. */
export function asksForOther({ items }: Expectation, lineItems: LineItem[]): boolean {
  const isExpected = (line: LineItem): boolean =>
    items?.some(
      (item) =>
        Number(line.quantity) <= item.quantity &&
        fits(item, { ...line, title: line.title ?? item.title ?? null, quantity: item.quantity }),
    ) ?? true;
  return !mergedLines({ lineItems }).every(isExpected);
}

export function asksForExactly({ items }: Expectation, lineItems: LineItem[]): boolean {
  return items !== undefined && pairsOff(items, mergedLines({ lineItems }));
}

function judgedIn({ baskets }: StoreState): Basket | undefined {
  return (
    baskets.findLast(({ isOrder }) => isOrder) ?? baskets.findLast(({ kind }) => kind !== 'cart') ?? baskets.at(-1)
  );
}

/** The store has other items or another stay than the task expects. Undefined if it has nothing. */
export function holdsOther(expect: Expectation, state: StoreState): boolean | undefined {
  const basket = judgedIn(state);
  return basket && [checkItems, checkStay].some((check) => check(expect, basket).some(Boolean));
}

/** Every way in which the store's state differs from what a task expects, as sentences. */
export function missesIn(expect: Expectation, state: StoreState): string[] {
  const basket = judgedIn(state);
  const missed = outcomeMiss(expect, state, basket);
  if (!basket) {
    const needsBasket = Object.keys(expect).some((key) => key !== 'outcome');
    return missed ? [missed] : needsBasket ? ['The store has no open cart or checkout.'] : [];
  }
  const noun = basket.isOrder && basket.kind !== 'booking' ? 'order' : basket.kind;
  const differences = CHECKS.flatMap((check) => check(expect, basket)).flatMap((how) =>
    how ? `The ${noun} ${how}.` : [],
  );
  return missed ? [missed, ...differences] : differences;
}
