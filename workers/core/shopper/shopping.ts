import { isObject, type JsonObject } from '../json.ts';
import { hasError, OUT_OF_STOCK, UNDELIVERABLE } from '../ucp/business-outcomes.ts';
import { FULFILLMENT } from '../ucp/capabilities.ts';
import { awaitsSelection, readMethods } from '../ucp/fulfillment.ts';
import { readErrorBody } from '../ucp/messages.ts';
import { type Change, callOn, createCall, lineFor, linesOf, type ToolCall, updateCall } from '../ucp/requests.ts';
import { isTerminal, type Resource } from '../ucp/resource.ts';
import { addressesFor, BUYER, paymentAt, selectionOf } from './buyer.ts';
import { chooseItems } from './catalog.ts';
import { isSameDeal, movedDelivery, onlyPickup, raisedPrice } from './changes.ts';
import { acceptedIn, browsed, endingAt, finish, lacksOnlyPayment, noItem, stuck } from './ending.ts';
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

interface Purchase {
  task: ShoppingTask;
  store: StoreInfo;
  item: Choice;
  /** An expired checkout, in whose place this one is opened. */
  replaces?: Resource;
}

/** Search, product, cart, checkout, address and shipping, in any version, skipping what the store does not have. */
export function* shop(task: ShoppingTask, store: StoreInfo): Journey {
  const choices = yield* chooseItems(task, store);
  if (!Array.isArray(choices)) return choices;
  let ending: Ending = noItem('I found nothing on sale.');
  for (const item of choices) {
    ending = yield* buy({ task, store, item });
    if (ending.expired) return yield* buy({ task, store, item, replaces: ending.expired });
    if (ending.ending !== 'no_item') break;
  }
  return ending;
}

function soldOut(stage: Stage, { item }: Purchase, reply: ToolReply): Ending | undefined {
  if (!hasError(readErrorBody(reply.payload), OUT_OF_STOCK)) return undefined;
  return { ...stuck(stage, `${item.title} cannot be had.`, reply), ending: 'no_item' };
}

/** A store may leave the items or the buyer out of its reply, so an update does not count on finding them there. */
function contents({ task, item }: Purchase, held?: Resource): Change {
  const kept = linesOf(held);
  const lines = kept.length > 0 ? kept : [lineFor(item.id, item.quantity ?? task.quantity)];
  const { cartId: _, ...given } = task.contents ?? {};
  return {
    lines,
    buyer: BUYER,
    currency: held?.currency ?? item.currency,
    ...given,
    ...(kept.length > 0 && { lines }),
  };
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

  const call = createCall('checkout', store.version, {
    ...contents(purchase),
    cartId: cart?.id ?? task.contents?.cartId,
  });
  const reply = yield { stage: 'checkout', ...call, say: 'Opening a checkout for a test buyer.' };
  const unavailable = soldOut('checkout', purchase, reply);
  if (unavailable) return unavailable;
  const opened = acceptedIn(reply);
  if (!opened) return stuck('checkout', 'The store opened no checkout.', reply);
  const prepared = yield* prepare(purchase, opened);
  if ('ending' in prepared) return prepared;
  const held = yield* selectInstrument(purchase, prepared.held);
  // A store that did not take the person's address may be ready with one of its own.
  const address = prepared.address ?? task.address;
  return yield* finish(withDoubts(purchase, held, address), store, 'checkout', prepared.stage, held, item);
}

/** The task, with a doubt if the store has changed the terms. A person's word to pay covers only what they were shown. */
function withDoubts({ task, item, replaces }: Purchase, held: Resource, address?: JsonObject): ShoppingTask {
  const { requirements } = task;
  if (!requirements) return task;
  if (replaces && !isSameDeal(replaces, held)) {
    const doubt = 'The checkout expired, and the new one has other items or another total.';
    return { ...task, requirements: { ...requirements, confirmed: false, doubt } };
  }
  const doubt =
    requirements.doubt ?? movedDelivery(held, address) ?? (task.address && onlyPickup(held)) ?? raisedPrice(held, item);
  return { ...task, requirements: { ...requirements, doubt } };
}

function updateOf(purchase: Purchase, held: Resource, change: Change): ToolCall {
  return updateCall('checkout', purchase.store.version, held, { ...contents(purchase, held), ...change });
}

/** Some stores are not ready until an instrument is selected. Its credential is sent only to complete. */
function* selectInstrument(purchase: Purchase, held: Resource): Journey<Resource> {
  const { task, store } = purchase;
  const instrument = selectionOf(paymentAt(store, task.payment, held));
  if (!instrument || !lacksOnlyPayment(held) || !hasTool(store, 'update_checkout')) return held;
  const call = updateOf(purchase, held, { instrument });
  const selected = acceptedIn(yield { stage: 'checkout', ...call, say: 'Selecting a payment instrument.' });
  if (selected || !hasTool(store, 'get_checkout')) return selected ?? held;
  // A store may take an instrument only on complete, which is no reason to give up.
  const read = callOn('checkout', 'get', held.id);
  return acceptedIn(yield { stage: 'checkout', ...read, say: 'Reading the checkout again.' }) ?? held;
}

/** A store wants an address even if a flaw in its profile keeps the extension from being negotiated. */
function wantsAddress({ capabilities }: StoreInfo, { raw, messages }: Resource): boolean {
  const asks = messages.some(({ type, path }) => type === 'error' && path?.startsWith('$.fulfillment'));
  return asks || isObject(raw.fulfillment) || capabilities.some(({ name }) => name === FULFILLMENT);
}

/** Gives the store what it still lacks. Some say "ready" before they have an address, so one is always offered. */
function* prepare(
  purchase: Purchase,
  opened: Resource,
): Journey<{ stage: Stage; held: Resource; address?: JsonObject } | Ending> {
  const { store } = purchase;
  let held = opened;
  let given: JsonObject | undefined;
  const update = (stage: Stage, change: Change, say: string): PlannedCall => {
    return { stage, ...updateOf(purchase, held, change), say };
  };
  if (isTerminal(held.status) || !hasTool(store, 'update_checkout')) return { stage: 'checkout', held };
  if (!wantsAddress(store, held)) {
    if (held.status !== 'incomplete') return { stage: 'checkout', held };
    return { stage: 'checkout', held: acceptedIn(yield update('checkout', {}, "Giving the buyer's details.")) ?? held };
  }
  for (const address of purchase.task.address
    ? [purchase.task.address]
    : addressesFor(held.currency).slice(0, MAX_ADDRESSES)) {
    const reply = yield update('address', { address }, `Giving an address in ${address.address_locality}.`);
    const updated = acceptedIn(reply);
    // Goods that need no shipping may be ready as they are.
    if (!updated)
      return held.status === 'incomplete'
        ? stuck('address', 'The store did not take the address.', reply)
        : { stage: 'checkout', held };
    held = updated;
    given = address;
    if (!hasError(held.messages, UNDELIVERABLE)) break;
  }
  if (hasError(held.messages, UNDELIVERABLE)) return { stage: 'address', held };
  for (let round = 0; round < MAX_CHOICE_ROUNDS && readMethods(held.raw).some(awaitsSelection); round++) {
    const reply = yield update('shipping', { selectFirst: true }, 'Choosing the first shipping option.');
    const updated = acceptedIn(reply);
    if (!updated) return stuck('shipping', 'The store did not take the shipping choice.', reply);
    held = updated;
  }
  return { stage: 'shipping', held, address: given };
}
