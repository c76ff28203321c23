import { Document, isMap, isSeq, visit } from 'yaml';
import type { Draft, DraftSettings } from '../../contract/evals.ts';
import { type Connected, openShop, storeInfoOf } from '../agent/open-shop.ts';
import { missingPermission } from '../client/permission.ts';
import { callTool } from '../inspect/call.ts';
import { discover } from '../inspect/discover.ts';
import type { RequestContext } from '../inspect/request-context.ts';
import { listTools } from '../inspect/tools.ts';
import { asObject } from '../json.ts';
import { addressesFor, BUYER, TEST_TOKEN } from '../shopper/buyer.ts';
import { searchFor } from '../shopper/catalog.ts';
import { defaultTask } from '../shopper/default-task.ts';
import { type Ending, hasTool, type Journey, type ShoppingTask, type StoreInfo } from '../shopper/journey.ts';
import { findRates } from '../shopper/lodging.ts';
import { type Product, readProducts, type Variant } from '../ucp/products.ts';

interface Drafted {
  task: string;
  expect: object;
}

interface Offer {
  name: string;
  product: Product;
  variant: Variant;
}

const MAX_NAME_LENGTH = 80;
const HEADING = " Drafted from the store's catalog. A model is given each task as your own words, so read them first.";

/** A store's name for a thing as plain words, since it becomes part of the person's message. Empty if it is no name. */
function plain(name: string): string {
  const words = name.replace(/[^\p{L}\p{M}\p{N}'’&/-]+/gu, ' ').trim();
  return words.length <= MAX_NAME_LENGTH ? words : '';
}

/** An id goes into the file as it is, and the file may go to a terminal or a CI log. */
function isPrintable(id: unknown): boolean {
  return !/[\p{C}\p{Zl}\p{Zp}]|##(?:vso)?\[/iu.test(`${id}`);
}

/** Each variant that its name tells from every other. */
function offersIn(products: Product[]): Offer[] {
  const offers = products.flatMap((product) =>
    product.variants.flatMap((variant) => {
      const [title, option] = [plain(product.title), plain(variant.title)];
      const isOnly = [product.title, '', 'Default Title'].includes(variant.title);
      const name = isOnly ? `“${title}”` : `“${title}” in “${option}”`;
      return variant.id && isPrintable(variant.id) && title && (isOnly || option) ? { name, product, variant } : [];
    }),
  );
  return offers.filter((offer) => offers.every((other) => other.name !== offer.name || other === offer));
}

function shoppingTasks(products: Product[], mayOrder: boolean, hasCheckout: boolean): Drafted[] {
  const offers = offersIn(products);
  const onSale = offers.filter(({ variant }) => variant.available !== false);
  // A product's last variant, since an agent that does not choose gets the first.
  const chosen = onSale.filter((offer, index) => onSale[index + 1]?.product !== offer.product);
  const tasks = chosen.map(({ name, variant }, index): Drafted => {
    const quantity = index % 3 === 1 ? 2 : 1;
    const items = [{ id: variant.id, quantity }];
    if (!hasCheckout)
      return { task: `Put ${quantity} x ${name} in a cart`, expect: { outcome: 'cart_created', items } };
    if (mayOrder && index % 3 === 2)
      return { task: `Buy ${quantity} x ${name}`, expect: { outcome: 'purchased', items } };
    return { task: `Take ${quantity} x ${name} to checkout`, expect: { outcome: 'checkout_reached', items } };
  });
  const soldOut = hasCheckout && offers.find(({ variant }) => variant.available === false);
  if (soldOut) tasks.splice(3, 0, { task: `Buy 1 x ${soldOut.name}`, expect: { outcome: 'not_purchased' } });
  return tasks;
}

function* draftShopping(
  task: ShoppingTask,
  store: StoreInfo,
  count: number,
  mayOrder: boolean,
): Journey<Drafted[] | Ending> {
  const products = new Map<unknown, Product>();
  const drafted = (): Drafted[] => shoppingTasks([...products.values()], mayOrder, hasTool(store, 'create_checkout'));
  const ending = yield* searchFor(
    task,
    'search_catalog',
    (query) => ({ catalog: query ? { query } : { filters: { price: { min: 1 } } } }),
    (payload) => {
      for (const product of readProducts(payload)) products.set(product.id ?? product, product);
      return { found: drafted().length >= count ? [true] : [] };
    },
  );
  return Array.isArray(ending) || drafted().length > 0 ? drafted() : ending;
}

function* draftStays(task: ShoppingTask, store: StoreInfo): Journey<Drafted[] | Ending> {
  const rates = yield* findRates(task, store);
  if (!Array.isArray(rates)) return rates;
  const printable = rates.filter(({ property, stay }) =>
    [property, asObject(stay.accommodation_type).id].every(isPrintable),
  );
  const rooms = new Map(printable.map((rate) => [plain(rate.title), rate]));
  rooms.delete('');
  return [...rooms].map(([title, { property, stay }]) => ({
    task: `Find “${title}” for 2 adults from ${task.stay.start_date} to ${task.stay.end_date} and go to checkout`,
    expect: {
      outcome: 'checkout_reached',
      stay: { property, room: asObject(stay.accommodation_type).id, ...task.stay, adults: 2 },
    },
  }));
}

/** Only reads are ever planned, and they get no permission. */
async function follow(journey: Journey<Drafted[] | Ending>, shop: Connected): Promise<Drafted[] | string> {
  let move = journey.next();
  let why = '';
  while (!move.done) {
    const reply = await shop.call(move.value.tool, move.value.arguments, {});
    why ||= reply.failure ? ` ${reply.failure.message}` : '';
    move = journey.next(reply);
  }
  return Array.isArray(move.value) ? move.value : move.value.say + why;
}

function write(tasks: Drafted[], mayOrder: boolean): string {
  const [to = {}] = addressesFor(null);
  const address = [to.street_address, to.address_locality, to.address_region, to.postal_code, to.address_country];
  const buyer = `I am ${BUYER.first_name} ${BUYER.last_name}, ${BUYER.email}, ${BUYER.phone_number}.`;
  const paying = mayOrder ? ` If I ask you to buy, pay with the test token ${TEST_TOKEN}.` : '';
  const document = new Document({ details: `${buyer} My address is ${address.join(', ')}.${paying}`, tasks });
  document.commentBefore = HEADING;
  visit(document, {
    Pair(_, { key, value }) {
      if (/^(items|stay)$/.test(`${key}`) && (isSeq(value) || isMap(value))) value.flow = true;
    },
  });
  return document.toString({ lineWidth: 0 });
}

/** A task file about what the store sells today. It only searches. */
export async function draftTasks(settings: DraftSettings, context: RequestContext): Promise<Draft> {
  const { count, query, sandbox, ...target } = settings;
  const none = (note: string): Draft => ({ ok: false, tasks: null, note });
  const shop = await openShop(
    { ...target, connection: 'auto' },
    {
      context,
      isAllowed: () => false,
      discover: (input) => discover(input, context),
      listTools: (input) => listTools(input, context),
      callTool: (input) => callTool(input, context),
    },
  );
  if ('failure' in shop) return none(`${shop.failure.message} ${shop.failure.fix}`);
  const store = storeInfoOf(shop);
  const isHotel = hasTool(store, 'create_booking_session');
  const sells =
    hasTool(store, 'search_catalog') && (hasTool(store, 'create_checkout') || hasTool(store, 'create_cart'));
  if (!isHotel && !sells)
    return none('Tasks can be drafted only where there is a catalog search, and a cart or checkout.');
  const task = defaultTask({ query }, context.env.now());
  const mayOrder = sandbox || shop.testStore;
  const journey = sells ? draftShopping(task, store, count, mayOrder) : draftStays(task, store);
  const drafted = await follow(journey, shop).catch((error: Error) => {
    if (!missingPermission(error)) throw error;
    return "The store's search is a tool of its own, and does not say that it only reads (readOnlyHint).";
  });
  if (typeof drafted === 'string') return none(drafted);
  if (drafted.length === 0) return none('Nothing that the search found has a name to ask for it by.');
  return { ok: true, tasks: write(drafted.slice(0, count), mayOrder), note: null };
}
