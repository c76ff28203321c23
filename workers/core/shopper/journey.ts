import type { Tool } from '../../contract/tools.ts';
import type { JsonObject } from '../json.ts';
import type { Money } from '../ucp/money.ts';
import type { Change, ToolCall } from '../ucp/requests.ts';
import type { Resource } from '../ucp/resource.ts';
import type { Store } from '../ucp/store.ts';

/** What the shopper is sent for. */
export interface ShoppingTask {
  /** Searches to try, in order, until one finds something on sale. */
  queries: string[];
  /** Skips the search. A variant id; for lodging, `PROPERTY/ROOM_TYPE/RATE_PLAN`. */
  itemId?: string;
  quantity: number;
  /** Whether to pay, or to stop when the store is ready to take payment. */
  order: boolean;
  /** The `payment` object to complete with. Without it a test token is offered, which no real store accepts. */
  payment?: JsonObject;
  stay: { start_date: string; end_date: string };
  /** What the basket opens with, and where it ships, in place of the shopper's own choices. */
  contents?: Change;
  address?: JsonObject;
  /** What a person asked for. Without it, anything that a search finds will do. */
  requirements?: Requirements;
}

export interface Requirements {
  /** Each must be in the name of the item. */
  words: string[];
  limit: Money | null;
  /** The quantity is plainly of whole items, as in "two bouquets of roses". */
  countsUnits: boolean;
  forLodging: boolean;
  adults: number | undefined;
  /** Why there is nothing to shop for. */
  refusal?: string;
  /** No shopper could do it, so the refusal is no shortcoming of the script. */
  isImpossible?: boolean;
  /** Why it may go to checkout but not pay. */
  doubt?: string;
  /** The person has seen the checkout and said to pay, which settles every doubt. */
  confirmed?: boolean;
}

/** Something that can go in a basket. */
export interface Choice {
  id: string;
  title: string;
  currency: string | null;
  productId?: string | null;
  /** As the catalog gave it. */
  price?: Money | null;
  /** In place of the task's. */
  quantity?: number;
  /** Why it may not be what was asked for. */
  doubt?: string;
}

/** What the shopper knows of the store before it starts. */
export interface StoreInfo extends Pick<Store, 'version' | 'capabilities' | 'paymentHandlers'> {
  tools: readonly { name: string; inputSchema: unknown; description?: string; needs?: Tool['needs'] }[];
  /** Tools of unknown effect that the run would send without asking anyone, though the person has not named them. */
  unvetted?: readonly string[];
  /** The tools are a page's own, so their names promise nothing. */
  page?: boolean;
}

export type Stage = 'search' | 'product' | 'cart' | 'checkout' | 'address' | 'shipping' | 'order';

export interface PlannedCall extends ToolCall {
  stage: Stage;
  /** What it is about to do, in a sentence that may quote the store. */
  say: string;
  /** How long to wait before it is sent. */
  waitMs?: number;
}

/** What came of a call. `ok` is false when the call failed or was not sent. */
export interface ToolReply {
  ok: boolean;
  payload: unknown;
  /** The store turned the call away, and asked for this wait. */
  retryAfterMs?: number;
}

export interface Ending {
  /** `handoff` is a proper ending: the store wants the person to go on at `url`. */
  ending: 'ordered' | 'ready' | 'handoff' | 'browsed' | 'no_item' | 'stuck';
  /** The stage that it ended in. */
  stage: Stage;
  say: string;
  url?: string;
  /** Why it did not pay, though it was asked to and the store was ready. */
  withheld?: string;
  /** The checkout that it tried to pay for, which the store has since shown as expired and unpaid. */
  expired?: Resource;
}

/** A journey does no I/O: it yields each call and is handed the reply, so the same replies give the same calls. */
export type Journey<Result = Ending> = Generator<PlannedCall, Result, ToolReply>;

export function hasTool({ tools }: StoreInfo, name: string): boolean {
  return tools.some((tool) => tool.name === name);
}
