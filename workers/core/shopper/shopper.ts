import { clip } from '../text.ts';
import { declaredField } from '../transports/arguments.ts';
import { browsed, noItem } from './ending.ts';
import { improvise } from './improvise.ts';
import {
  type Ending,
  type Errand,
  hasTool,
  type Journey,
  type Market,
  type PlannedCall,
  type Reply,
} from './journey.ts';
import { book } from './lodging.ts';
import { shop } from './shopping.ts';

/** The scripted journey that suits the store's tools. */
export function journeyFor(errand: Errand, market: Market): Journey {
  if (market.page) return improvise(errand, market);
  if (hasTool(market, 'create_checkout')) return shop(errand, market);
  if (hasTool(market, 'create_booking_session')) return book(errand, market);
  // An older storefront's cart tools share the protocol's names, so the schema decides.
  const isOlder = market.tools.some(
    ({ name, inputSchema }) => name === 'update_cart' && declaredField(inputSchema, 'add_items'),
  );
  const speaksUcp = hasTool(market, 'search_catalog') || hasTool(market, 'create_cart');
  return speaksUcp && !isOlder ? shop(errand, market) : improvise(errand, market);
}

/** What follows these replies. The journey is walked again from its start, so nothing need be kept between calls. */
export function nextMove(errand: Errand, market: Market, replies: readonly Reply[]): PlannedCall | Ending {
  if (errand.wish?.refusal) return noItem(errand.wish.refusal);
  const journey = journeyFor(errand, market);
  let move = journey.next();
  for (const reply of replies) if (!move.done) move = journey.next(reply);
  const next = move.value;
  if (!('tool' in next) || !market.unvetted?.includes(next.tool)) return next;
  if (errand.order && (errand.wish?.confirmed || !errand.wish?.doubt)) return next;
  const say = `I stopped before “${clip(next.tool, 80)}”: I cannot know that it places no order, and the task does not plainly ask for one. Name it in allow_tools to let me use it.`;
  return browsed(next.stage, say);
}
