import type { JsonObject } from '../json.ts';
import { FULFILLMENT } from '../ucp/capabilities.ts';
import { isJanuary } from '../ucp/dialect.ts';
import { readErrorBody } from '../ucp/messages.ts';
import { isTerminal, type Resource } from '../ucp/resource.ts';
import { addressesFor, BUYER } from './buyer.ts';
import { chooseItems } from './catalog.ts';
import { awaitsChoice, isUndeliverable, shipTo, withChoices } from './delivery.ts';
import { acceptedIn, endingAt, finish, stuck } from './ending.ts';
import {
  type Choice,
  type Ending,
  type Errand,
  hasTool,
  isActive,
  type Journey,
  type Market,
  type Reply,
  type Stage,
} from './journey.ts';

const MAX_ADDRESSES = 3;
const MAX_CHOICE_ROUNDS = 2;
const UNAVAILABLE = /out.of.stock|insufficient.(stock|inventory)|item_unavailable|sold out/i;

interface Basket {
  errand: Errand;
  market: Market;
  item: Choice;
}

/** Search, product, cart, checkout, address and shipping, in any version, skipping what the store does not have. */
export function* shop(errand: Errand, market: Market): Journey {
  const choices = yield* chooseItems(errand, market);
  if (!Array.isArray(choices)) return choices;
  let ending: Ending = { ending: 'no_item', stage: 'search', say: 'I found nothing on sale.' };
  for (const item of choices) {
    ending = yield* buy({ errand, market, item });
    if (ending.ending !== 'no_item') break;
  }
  return ending;
}

function soldOut(stage: Stage, { item }: Basket, reply: Reply): Ending | undefined {
  const isSoldOut = readErrorBody(reply.payload).some(
    ({ type, code, content }) => type === 'error' && UNAVAILABLE.test(`${code} ${content}`),
  );
  return isSoldOut ? { ...stuck(stage, `${item.title} cannot be had.`, reply), ending: 'no_item' } : undefined;
}

function* buy(basket: Basket): Journey {
  const { errand, market, item } = basket;
  const canCheckOut = hasTool(market, 'create_checkout');
  let cart: Resource | undefined;
  if (hasTool(market, 'create_cart')) {
    const reply = yield {
      stage: 'cart',
      tool: 'create_cart',
      arguments: { cart: contents(basket) },
      say: `Putting ${item.title} in a cart.`,
    };
    const unavailable = soldOut('cart', basket, reply);
    if (unavailable) return unavailable;
    cart = acceptedIn(reply);
    if (!canCheckOut)
      return cart ? endingAt('cart', cart, 'purchase') : stuck('cart', 'The store made no cart.', reply);
  }
  if (!canCheckOut)
    return {
      ending: 'browsed',
      stage: 'product',
      say: `I found ${item.title}, but this store has no cart or checkout.`,
    };

  const checkout = { ...contents(basket), ...(cart && { cart_id: cart.id }) };
  const reply = yield {
    stage: 'checkout',
    tool: 'create_checkout',
    arguments: { checkout },
    say: 'Opening a checkout for a test buyer.',
  };
  const unavailable = soldOut('checkout', basket, reply);
  if (unavailable) return unavailable;
  const opened = acceptedIn(reply);
  if (!opened) return stuck('checkout', 'The store opened no checkout.', reply);
  const prepared = yield* prepare(basket, opened);
  return 'ending' in prepared
    ? prepared
    : yield* finish(errand, market, 'checkout', prepared.stage, prepared.held, item);
}

/** All that an update must repeat. January's stores also want a currency and a payment object. */
function contents({ errand, market, item }: Basket, held?: Resource): JsonObject {
  const kept = held?.lineItems?.filter(({ itemId }) => itemId !== null) ?? [];
  const lines = kept.map(({ id, itemId, quantity }) => ({
    ...(id && { id }),
    item: { id: itemId },
    quantity: quantity ?? 1,
  }));
  const january = isJanuary(market.version) && {
    ...(held && { id: held.id }),
    currency: held?.currency ?? item.currency ?? 'USD',
    payment: { instruments: [] },
  };
  return {
    ...january,
    line_items: lines.length > 0 ? lines : [{ item: { id: item.id }, quantity: item.quantity ?? errand.quantity }],
    buyer: BUYER,
  };
}

function* update(basket: Basket, stage: Stage, held: Resource, more: JsonObject, say: string): Journey<Reply> {
  return yield {
    stage,
    tool: 'update_checkout',
    arguments: { id: held.id, checkout: { ...contents(basket, held), ...more } },
    say,
  };
}

/** Gives the store what it still lacks. Some say "ready" before they have an address, so one is always offered. */
function* prepare(basket: Basket, opened: Resource): Journey<{ stage: Stage; held: Resource } | Ending> {
  const { market } = basket;
  let held = opened;
  if (isTerminal(held.status) || !hasTool(market, 'update_checkout')) return { stage: 'checkout', held };
  if (!isActive(market, FULFILLMENT)) {
    if (held.status !== 'incomplete') return { stage: 'checkout', held };
    return {
      stage: 'checkout',
      held: acceptedIn(yield* update(basket, 'checkout', held, {}, "Giving the buyer's details.")) ?? held,
    };
  }
  for (const address of addressesFor(held.currency).slice(0, MAX_ADDRESSES)) {
    const fulfillment = shipTo(address, held, market.version);
    const reply = yield* update(
      basket,
      'address',
      held,
      { fulfillment },
      `Giving an address in ${address.address_locality}.`,
    );
    const updated = acceptedIn(reply);
    // Goods that need no shipping may be ready as they are.
    if (!updated)
      return held.status === 'incomplete'
        ? stuck('address', 'The store did not take the address.', reply)
        : { stage: 'checkout', held };
    held = updated;
    if (!isUndeliverable(held)) break;
  }
  if (isUndeliverable(held)) return { stage: 'address', held };
  for (let round = 0; round < MAX_CHOICE_ROUNDS && awaitsChoice(held); round++) {
    const reply = yield* update(
      basket,
      'shipping',
      held,
      { fulfillment: withChoices(held) },
      'Choosing the first shipping option.',
    );
    const updated = acceptedIn(reply);
    if (!updated) return stuck('shipping', 'The store did not take the shipping choice.', reply);
    held = updated;
  }
  return { stage: 'shipping', held };
}
