import { asObject, objectsIn } from '../json.ts';
import { effectOf } from '../ucp/effects.ts';
import { readId } from '../ucp/payload.ts';
import { type Product, readProducts } from '../ucp/products.ts';
import { readResource } from '../ucp/resource.ts';
import { addressesFor, BUYER, TEST_TOKEN } from './buyer.ts';
import { choicesIn, searchFor } from './catalog.ts';
import { browsed, endingAt, noItem, stopBeforePaying, stuck } from './ending.ts';
import { type Facts, fillArguments } from './fill.ts';
import type { Choice, Ending, Journey, ShoppingTask, Stage, StoreInfo, ToolReply } from './journey.ts';

type Tool = StoreInfo['tools'][number];

/** Matched against a name's letters. One that changes the store must match whole: `quick_checkout` may buy. */
const ROLES = {
  search: /^(?!.*(polic|faq|order|help|doc)).*(search|find)/,
  product: /^(get|view|show)product(details?)?$/,
  cart: /^(add(item|product|variant)?s?to(shopping)?(cart|basket|bag)|updatecart)$/,
  checkout: /^(start|begin|open|create|goto|proceedto|navigate(to)?)checkout$/,
};
const DOES_TWO_THINGS = /[_-](and|then)[_-]|[a-z](And|Then)[A-Z]/;
const PAYS = /^((place|submit|complete|confirm)(order|checkout|purchase)|pay(now)?)$/;

function bare(name: string): string {
  return name.toLowerCase().replace(/[^a-z]/g, '');
}

/** Products in the protocol's shape, or else any list of things with an id. */
function offersIn(payload: unknown): Product[] {
  const products = readProducts(payload);
  if (products.some(({ variants }) => variants.length > 0)) return products;
  const list = [payload, ...Object.values(asObject(payload))].find(Array.isArray);
  const entries = objectsIn(list).map((entry) => ({
    ...entry,
    id: entry.variant_id ?? entry.id ?? entry.product_id ?? entry.sku,
  }));
  // The unit of a bare price is not known, so only the checkout's total can be held to a limit.
  return readProducts(
    entries.map((entry) => ({ name: readId(entry.id), ...entry, variants: [{ ...entry, price: null }] })),
  );
}

function* use(stage: Stage, tool: Tool, facts: Facts, say: string): Journey<ToolReply> {
  return yield { stage, tool: tool.name, arguments: fillArguments(tool.inputSchema, facts), say };
}

function* pick(task: ShoppingTask, search: Tool | undefined): Journey<Choice[] | Ending> {
  if (task.itemId) return [{ id: task.itemId, productId: task.itemId, title: task.itemId, currency: null }];
  if (!search) return noItem('None of these tools looks like a search, so I need an item id.');
  return yield* searchFor(
    task,
    search.name,
    (query) => fillArguments(search.inputSchema, { query }),
    (payload) => choicesIn(offersIn(payload), task),
  );
}

/** For tools outside the protocol, a page's or an older storefront's: it goes by their names and their schemas. */
export function* shopWithOtherTools(task: ShoppingTask, { tools }: StoreInfo): Journey {
  const orders = ({ name, description }: Tool): boolean => effectOf(name, description) === 'order';
  const toolFor = (role: keyof typeof ROLES): Tool | undefined =>
    tools.find((tool) => !orders(tool) && !DOES_TWO_THINGS.test(tool.name) && ROLES[role].test(bare(tool.name)));
  const found = yield* pick(task, toolFor('search'));
  if (!Array.isArray(found)) return found;
  const item = found[0] as Choice;
  const [product, cart, checkout] = [toolFor('product'), toolFor('cart'), toolFor('checkout')];
  const { productId } = item;
  if (product && !task.itemId)
    yield* use('product', product, { productId, itemId: productId }, `Looking at ${item.title}.`);
  if (!cart) return browsed('product', `I found ${item.title}, but no tool adds it to a cart.`);

  const added = yield* use(
    'cart',
    cart,
    { productId, itemId: item.id, quantity: item.quantity ?? task.quantity },
    `Adding ${item.title} to the cart.`,
  );
  if (!added.ok) return stuck('cart', `${item.title} could not be added to the cart.`, added);
  if (!checkout) {
    const resource = readResource(added.payload);
    return resource.continueUrl
      ? endingAt('cart', resource, 'purchase')
      : browsed('cart', `${item.title} is in the cart. I know of no tool here that only opens a checkout.`);
  }
  const person = { ...BUYER, ...addressesFor(item.currency)[0] };
  const opened = yield* use('checkout', checkout, person, 'Opening a checkout for a test buyer.');
  if (!opened.ok) return stuck('checkout', 'The checkout did not open.', opened);
  const held = readResource(opened.payload);
  if (held.id === null && held.continueUrl === null)
    return { ending: 'handoff', stage: 'checkout', say: 'The page is at its checkout.' };
  const pay = tools.find(({ name }) => PAYS.test(bare(name)));
  if (!pay || held.status !== 'ready_for_complete') return endingAt('checkout', held, 'checkout');
  const stop = stopBeforePaying(task, 'checkout', held, 'checkout', item);
  if (stop) return stop;
  const paid = yield* use('order', pay, { ...person, itemId: held.id, token: TEST_TOKEN }, 'Paying with a test token.');
  return paid.ok
    ? endingAt('order', readResource(paid.payload), 'checkout')
    : stuck('order', 'The page did not confirm the order.', paid);
}
