import type { AuditReport } from '../../contract/audits.ts';
import type { Failure } from '../../contract/common.ts';
import type { JsonObject } from '../json.ts';
import type { Transport } from '../transports/connection.ts';
import { isErrorOutcome } from '../ucp/messages.ts';
import { operationFor, operationOn } from '../ucp/operations.ts';
import { readId } from '../ucp/payload.ts';
import { isTerminal, readResource } from '../ucp/resource.ts';

type Left = AuditReport['left_behind'][number];

/** `paying` may have become an order, so it is never canceled. `kept` is an order, or would not cancel. */
export interface OpenResource extends Left {
  transport: Transport;
  state: 'open' | 'paying' | 'kept';
}

interface Sent {
  tool: string;
  arguments: JsonObject;
  transport: Transport;
}

/** What our calls have left at a store. */
export class OpenResources {
  readonly #held = new Map<string, OpenResource>();
  readonly #onChange: () => void;

  constructor(earlier: readonly OpenResource[] = [], onChange = (): void => {}) {
    this.#onChange = onChange;
    for (const resource of earlier) this.#put(resource);
  }

  get all(): OpenResource[] {
    return [...this.#held.values()];
  }

  get leftBehind(): Left[] {
    return leftBehind(this.all);
  }

  #find(kind: string | undefined, id: string | null): OpenResource | undefined {
    return this.#held.get(`${kind} ${id}`);
  }

  sending({ tool, arguments: args }: Omit<Sent, 'transport'>): void {
    const operation = operationFor(tool);
    const held = operation?.effect === 'order' && this.#find(operation.subject, readId(args.id));
    if (!held) return;
    this.#put({ ...held, state: 'paying' });
    this.#onChange();
  }

  answered(sent: Sent, failure: Failure | undefined, payload: unknown): void {
    this.#track(sent, failure, payload);
    this.#onChange();
  }

  #track({ tool, arguments: args, transport }: Sent, failure: Failure | undefined, payload: unknown): void {
    const { subject: kind, action } = operationFor(tool) ?? {};
    const resource = readResource(payload);
    const id = readId(args.id) ?? resource.id;
    if (id === null || (kind !== 'cart' && kind !== 'checkout' && kind !== 'booking')) return;
    const isAccepted = !failure && !isErrorOutcome(payload);
    const isNew = action === 'create' || (action === 'update' && args.id === undefined);
    if (isNew && isAccepted) this.#put({ kind, id, transport, state: 'open' });
    if (resource.status === 'completed')
      this.#put({ kind: 'order', id: resource.order?.id ?? id, transport, state: 'kept' });

    const held = this.#find(kind, id);
    if (!held) return;
    // Another transport may keep its own carts, so its "not found" proves nothing.
    const isGone =
      transport === held.transport &&
      (failure?.status === 404 || resource.messages.some(({ code }) => code === 'not_found'));
    const wasCanceled = action === 'cancel' && (isGone || (kind === 'cart' && isAccepted));
    const isUnpaid =
      action === 'complete' && failure?.code !== 'outcome_unknown' && resource.status !== 'complete_in_progress';
    if (wasCanceled || isTerminal(resource.status)) this.#held.delete(`${kind} ${id}`);
    else if (isUnpaid) this.#put({ ...held, state: 'open' });
    else if (action === 'cancel' && !wasHeldBack(failure)) this.#put({ ...held, state: 'kept' });
  }

  /** Cancels what is open, checkouts before the carts they came from, and asks what became of each payment. */
  async cleanUp(send: (call: Sent) => Promise<unknown>): Promise<void> {
    for (const carts of [false, true]) {
      const calls = this.all.flatMap(({ kind, id, transport, state }) => {
        if (kind === 'order' || state === 'kept' || (kind === 'cart') !== carts) return [];
        const tool = operationOn(kind, state === 'paying' ? 'get' : 'cancel')?.tool ?? '';
        return { tool, arguments: { id }, transport };
      });
      await Promise.all(calls.map(send));
    }
  }

  #put(resource: OpenResource): void {
    this.#held.set(`${resource.kind} ${resource.id}`, resource);
  }
}

/** A cancel that was held back or throttled is worth another try in the clean-up. */
function wasHeldBack(failure: Failure | undefined): boolean {
  return failure?.code === 'cancelled' || failure?.status === 429;
}

/** Orders first. */
export function leftBehind(resources: readonly OpenResource[]): Left[] {
  const listed = resources.map(({ kind, id }) => ({ kind, id }));
  return listed.sort((one, other) => Number(other.kind === 'order') - Number(one.kind === 'order'));
}
