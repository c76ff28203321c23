import { activeNames, FULFILLMENT } from '../ucp/capabilities.ts';
import { awaitsSelection, readMethods } from '../ucp/fulfillment.ts';
import { type Message, readErrorBody } from '../ucp/messages.ts';
import { type Change, createCall, lineFor, linesOf, updateCall } from '../ucp/requests.ts';
import { isTerminal, type Resource } from '../ucp/resource.ts';
import { addressesFor, BUYER } from './buyer.ts';
import { chooseItems } from './catalog.ts';
import { acceptedIn, browsed, endingAt, finish, noItem, stuck } from './ending.ts';
import {
  type Choice,
  type Ending,
  hasTool,
  type Journey,
  type PlannedCall,
  type ShoppingTask,
  type Stage,
  type StoreInfo,
  type ToolReply,
} from './journey.ts';

const MAX_ADDRESSES = 3;
const MAX_CHOICE_ROUNDS = 2;
const UNAVAILABLE = /out.of.stock|insufficient.(stock|inventory)|item_unavailable|sold out/i;
const UNDELIVERABLE =
  /undeliverable|no_delivery|not_?(deliver|ship)|cannot (be )?(deliver|ship)|unsupported.{0,12}(country|address|region)/i;

interface Purchase {
  task: ShoppingTask;
  store: StoreInfo;
  item: Choice;
}

/** Search, product, cart, checkout, address and shipping, in any version, skipping what the store does not have. */
export function* shop(task: ShoppingTask, store: StoreInfo): Journey {
  const choices = yield* chooseItems(task, store);
  if (!Array.isArray(choices)) return choices;
  let ending: Ending = noItem('I found nothing on sale.');
  for (const item of choices) {
    ending = yield* buy({ task, store, item });
    if (ending.ending !== 'no_item') break;
  }
  return ending;
}

function hasError(messages: Message[], pattern: RegExp): boolean {
  return messages.some(({ type, code, content }) => type === 'error' && pattern.test(`${code} ${content}`));
}

function soldOut(stage: Stage, { item }: Purchase, reply: ToolReply): Ending | undefined {
  if (!hasError(readErrorBody(reply.payload), UNAVAILABLE)) return undefined;
  return { ...stuck(stage, `${item.title} cannot be had.`, reply), ending: 'no_item' };
}

/** A store may leave the items or the buyer out of its reply, so an update does not count on finding them there. */
function contents({ task, item }: Purchase, held?: Resource): Change {
  const kept = linesOf(held);
  const lines = kept.length > 0 ? kept : [lineFor(item.id, item.quantity ?? task.quantity)];
  return { lines, buyer: BUYER, currency: held?.currency ?? item.currency };
}

function* buy(purchase: Purchase): Journey {
  const { task, store, item } = purchase;
  const canCheckOut = hasTool(store, 'create_checkout');
  let cart: Resource | undefined;
  if (hasTool(store, 'create_cart')) {
    const call = createCall('cart', store.version, contents(purchase));
    const reply = yield { stage: 'cart', ...call, say: `Putting ${item.title} in a cart.` };
    const unavailable = soldOut('cart', purchase, reply);
    if (unavailable) return unavailable;
    cart = acceptedIn(reply);
    if (!canCheckOut)
      return cart ? endingAt('cart', cart, 'purchase') : stuck('cart', 'The store made no cart.', reply);
  }
  if (!canCheckOut) return browsed('product', `I found ${item.title}, but this store has no cart or checkout.`);

  const call = createCall('checkout', store.version, { ...contents(purchase), cartId: cart?.id });
  const reply = yield { stage: 'checkout', ...call, say: 'Opening a checkout for a test buyer.' };
  const unavailable = soldOut('checkout', purchase, reply);
  if (unavailable) return unavailable;
  const opened = acceptedIn(reply);
  if (!opened) return stuck('checkout', 'The store opened no checkout.', reply);
  const prepared = yield* prepare(purchase, opened);
  return 'ending' in prepared ? prepared : yield* finish(task, store, 'checkout', prepared.stage, prepared.held, item);
}

/** Gives the store what it still lacks. Some say "ready" before they have an address, so one is always offered. */
function* prepare(purchase: Purchase, opened: Resource): Journey<{ stage: Stage; held: Resource } | Ending> {
  const { store } = purchase;
  let held = opened;
  const update = (stage: Stage, change: Change, say: string): PlannedCall => {
    return { stage, ...updateCall('checkout', store.version, held, { ...contents(purchase, held), ...change }), say };
  };
  if (isTerminal(held.status) || !hasTool(store, 'update_checkout')) return { stage: 'checkout', held };
  if (!activeNames(store.capabilities).has(FULFILLMENT)) {
    if (held.status !== 'incomplete') return { stage: 'checkout', held };
    return { stage: 'checkout', held: acceptedIn(yield update('checkout', {}, "Giving the buyer's details.")) ?? held };
  }
  for (const address of addressesFor(held.currency).slice(0, MAX_ADDRESSES)) {
    const reply = yield update('address', { address }, `Giving an address in ${address.address_locality}.`);
    const updated = acceptedIn(reply);
    // Goods that need no shipping may be ready as they are.
    if (!updated)
      return held.status === 'incomplete'
        ? stuck('address', 'The store did not take the address.', reply)
        : { stage: 'checkout', held };
    held = updated;
    if (!hasError(held.messages, UNDELIVERABLE)) break;
  }
  if (hasError(held.messages, UNDELIVERABLE)) return { stage: 'address', held };
  for (let round = 0; round < MAX_CHOICE_ROUNDS && readMethods(held.raw).some(awaitsSelection); round++) {
    const reply = yield update('shipping', { selectFirst: true }, 'Choosing the first shipping option.');
    const updated = acceptedIn(reply);
    if (!updated) return stuck('shipping', 'The store did not take the shipping choice.', reply);
    held = updated;
  }
  return { stage: 'shipping', held };
}
