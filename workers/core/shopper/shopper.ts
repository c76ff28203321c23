import { clip } from '../text.ts';
import { declaredField } from '../transports/arguments.ts';
import { browsed, noItem } from './ending.ts';
import {
  type Ending,
  hasTool,
  type Journey,
  type PlannedCall,
  type ShoppingTask,
  type StoreInfo,
  type ToolReply,
} from './journey.ts';
import { book } from './lodging.ts';
import { shopWithOtherTools } from './other-tools.ts';
import { shop } from './shopping.ts';
import { patiently } from './waiting.ts';

/** The scripted journey that suits the store's tools. */
export function journeyFor(task: ShoppingTask, store: StoreInfo): Journey {
  if (store.page) return shopWithOtherTools(task, store);
  if (hasTool(store, 'create_checkout')) return shop(task, store);
  if (hasTool(store, 'create_booking_session')) return book(task, store);
  // An older storefront's cart tools share the protocol's names, so the schema decides.
  const isOlder = store.tools.some(
    ({ name, inputSchema }) => name === 'update_cart' && declaredField(inputSchema, 'add_items'),
  );
  const speaksUcp = hasTool(store, 'search_catalog') || hasTool(store, 'create_cart');
  return speaksUcp && !isOlder ? shop(task, store) : shopWithOtherTools(task, store);
}

/** For a store at which permission to order would let any tool be sent without asking. */
export function withUnvetted(store: StoreInfo, allowed: readonly string[] = []): StoreInfo {
  const unknown = store.tools.filter(({ name, needs }) => needs !== 'nothing' && !allowed.includes(name));
  return { ...store, unvetted: unknown.map(({ name }) => name) };
}

/** What follows these replies. The journey is walked again from its start, so nothing need be kept between calls. */
export function nextMove(task: ShoppingTask, store: StoreInfo, replies: readonly ToolReply[]): PlannedCall | Ending {
  if (task.requirements?.refusal) return noItem(task.requirements.refusal);
  const journey = patiently(journeyFor(task, store));
  let move = journey.next();
  for (const reply of replies) if (!move.done) move = journey.next(reply);
  const next = move.value;
  if (!('tool' in next) || !store.unvetted?.includes(next.tool)) return next;
  if (task.order && (task.requirements?.confirmed || !task.requirements?.doubt)) return next;
  const say = `I stopped before “${clip(next.tool, 80)}”: I cannot know that it places no order, and the task does not plainly ask for one. Name it in allow_tools to let me use it.`;
  return browsed(next.stage, say);
}
