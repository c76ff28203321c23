import type { StoreName } from '../directory.ts';
import type { Call, Json, StoreVisit } from '../kit/merchant.ts';
import type { Profile } from '../kit/profile.ts';
import type { ListedTool } from '../kit/tool-list.ts';
import type { OrderEvent } from '../kit/webhooks.ts';

/**
 * One way for a store to go wrong, served at `ID.flower-shop.local`. Each hook is optional.
 * Every command loads the list of faults, so a hook that needs a library loads it with `import()`.
 */
export interface Fault {
  /** A DNS label. */
  id: string;
  title: string;
  /** The failure code, problem or rule that it should raise. */
  expect: string;
  /** The flower shop, unless it says otherwise. */
  store?: StoreName;
  /** A listening socket cannot show it. */
  inProcessOnly?: boolean;
  /** Wraps every HTTP request. `visit.area` says whether it is for the profile, MCP, REST or a page. */
  http?(request: Request, next: (request?: Request) => Promise<Response>, visit: StoreVisit): Promise<Response>;
  /** Changes the profile in place. */
  profile?(profile: Profile, visit: StoreVisit): void | Promise<void>;
  /** Gives the tools to list. */
  tools?(tools: ListedTool[]): ListedTool[];
  /** Wraps every operation on either transport, negotiation and idempotency included. May throw a `ProtocolError`. */
  call?(call: Call, next: (call?: Call) => Promise<Json>): Promise<Json>;
  /** Changes an operation's payload in place. */
  reply?(payload: Json, call: Call): void;
  /** Makes one attempt at delivering a webhook, and gives the status that the store takes for the answer. */
  webhook?(
    event: OrderEvent,
    steps: { sign(event: OrderEvent): Promise<OrderEvent>; post(event: OrderEvent): Promise<number> },
  ): Promise<number>;
  /** Changes the MCP result around the payload in place. */
  toolResult?(result: Json, call: Call): void;
}
