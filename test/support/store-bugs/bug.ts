import { findTestStore } from '../../../workers/test-stores/directory.ts';
import type { Fault } from '../../../workers/test-stores/faults/fault.ts';
import { hostTestStore } from '../../../workers/test-stores/host.ts';
import type { Call } from '../../../workers/test-stores/kit/merchant.ts';
import type { Storage } from '../../../workers/test-stores/storage.ts';
import { startServer, type TestServer } from '../server.ts';

// biome-ignore lint/suspicious/noExplicitAny: a bug reaches into whatever was sent or stored
export type Loose = any;

type LooseCall = Omit<Call, 'args'> & { args: Loose };

interface Mutation {
  call?(call: LooseCall, next: (call?: Call) => Promise<Loose>): Promise<Loose>;
  /** Changes a cart, checkout, order or catalog reply in place. Webhook bodies pass through it as `get_order`. */
  show?(payload: Loose, tool: string): void;
  webhook?(event: Loose, steps: Loose): Promise<number>;
}

/** A mistake that a store's own engineer could make, as a small change to the clean flower shop. */
export interface StoreBug {
  id: string;
  title: string;
  /** The page of the specification that it breaks. */
  spec: string;
  /** `hit` is called whenever the bug changes what the shop does. A change made by `show` is counted for it. */
  mutation(hit: () => void): Mutation;
}

export interface BuggyShop extends TestServer {
  hits(): number;
}

export async function startBuggyShop(bug?: StoreBug): Promise<BuggyShop> {
  let hits = 0;
  const hit = () => void hits++;
  const clean = findTestStore('flower-shop.local');
  if (!clean) throw new Error('The flower shop is missing.');
  const answer = hostTestStore({ store: { ...clean, hooks: bug ? hooksOf(bug.mutation(hit), hit) : {} } });
  const server = await startServer(({ origin, url, method, headers, body }) =>
    answer(new Request(origin + url, { method, headers: headers as Record<string, string>, body: body || undefined })),
  );
  return { ...server, hits: () => hits };
}

function hooksOf(mutation: Mutation, hit: () => void): Partial<Fault> {
  function shown(payload: Loose, tool: string): Loose {
    const copy = structuredClone(payload);
    if (copy.ucp?.status !== 'error') mutation.show?.(copy, tool);
    if (JSON.stringify(copy) !== JSON.stringify(payload)) hit();
    return copy;
  }
  // A retry gets its first answer, so that a bug with a memory does not also break idempotency.
  const answered = new Map<string, Loose>();
  const hooks = {
    async call(call: Call, next: (call?: Call) => Promise<Loose>) {
      const { tool, args, idempotencyKey, profileUrl } = call;
      const key = JSON.stringify([idempotencyKey, profileUrl, tool, args.id, args.cart, args.checkout]);
      if (answered.has(key)) return answered.get(key);
      const payload = shown(await (mutation.call ? mutation.call(call, next) : next()), tool);
      if (idempotencyKey && /^(create|update|complete|cancel)_/.test(tool)) answered.set(key, payload);
      return payload;
    },
    async webhook(event: Loose, steps: Loose) {
      const changed = { ...event, body: JSON.stringify(shown(JSON.parse(event.body), 'get_order')) };
      return mutation.webhook ? mutation.webhook(changed, steps) : steps.post(await steps.sign(changed));
    },
  };
  return hooks;
}

export function stored(call: Call, kind: string, id: unknown = call.args.id): Loose {
  return call.visit.storage.get(`${kind}/${id}`);
}

/** The same call, on a shop whose reads of storage pass through `read`. */
export function reading(call: Call, read: (key: string, value: Loose) => Loose): Call {
  const { storage } = call.visit;
  const get: Storage['get'] = (key) => read(key, storage.get(key));
  return { ...call, visit: { ...call.visit, storage: { ...storage, get } } };
}

/** The checkout that a checkout or an order stands for. */
export function checkoutIdOf(payload: Loose, tool: string): string | undefined {
  return tool.endsWith('_checkout') ? payload.id : payload.checkout_id;
}
