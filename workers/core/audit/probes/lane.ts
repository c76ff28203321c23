import type { Purpose } from '../../checks/recording.ts';
import type { JsonObject } from '../../json.ts';
import type { Transport } from '../../transports/link.ts';
import type { Product } from '../../ucp/products.ts';
import type { Resource } from '../../ucp/resource.ts';
import type { CallOptions, Heard, Recorder } from '../recorder.ts';

/** No store has this id, and it cannot be mistaken for another buyer's. */
export const MADE_UP_ID = 'cartwright-no-such-id';

/** What the journey found out over one transport. Probes reuse it, so that they ask only what is known to work. */
export interface Ground {
  transport: Transport;
  /** A search that found something. */
  search?: JsonObject;
  products: Product[];
  /** The item that went into the basket. */
  itemId?: string;
  hasCart: boolean;
  /** The checkout or booking: the request that opened it, and its last state. */
  session?: { kind: 'checkout' | 'booking'; opening: JsonObject; last: Resource };
}

export interface Bench extends Ground {
  recorder: Recorder;
  has(capability: string): boolean;
  ask(purpose: Purpose, tool: string, args: JsonObject, options?: CallOptions): Promise<Heard | undefined>;
}

/** Probes that must follow one another. Lanes run side by side. */
export interface Lane {
  purposes: Purpose[];
  /** What it spends at a store that behaves. */
  requests: number;
  /** The reason why it cannot run, or the work. */
  plan(bench: Bench): string | (() => Promise<unknown>);
}

export function isAccepted(heard: Heard | undefined): heard is Heard {
  return heard?.outcome === 'accepted';
}
