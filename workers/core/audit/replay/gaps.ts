import { asObject } from '../../json.ts';
import { operationFor } from '../../ucp/operations.ts';
import { readId } from '../../ucp/payload.ts';
import { readResource } from '../../ucp/resource.ts';
import { type IdMap, mapIds, sortOfTool } from './ids.ts';
import type { Line } from './script.ts';

/** What the recording had and the replay lacks. A step that builds on it could only differ, so it is not sent. */
export class Gaps {
  readonly #ids: IdMap;
  /** Recorded ids, each with the step that should have made it or paid for it. */
  readonly #steps = new Map<string, number>();
  /** The cart behind each recorded checkout. Stores use it up when the checkout is paid. */
  readonly #carts = new Map<string, string>();

  constructor(ids: IdMap) {
    this.#ids = ids;
  }

  /** The earlier step that this line needed. */
  under({ tool, arguments: args }: Line): number | undefined {
    let step: number | undefined;
    mapIds(args, sortOfTool(tool), (id, sort) => (step ??= this.#steps.get(`${sort} ${id}`)));
    return step;
  }

  /** Call it once the step's new ids, if any, have been learned. */
  note({ tool, payload, arguments: args }: Line, step: number, wasSkipped: boolean): void {
    const { id, order, kind, status } = readResource(payload);
    // A payment that was declined leaves its mark on the checkout too.
    if (wasSkipped && operationFor(tool)?.effect === 'order')
      this.#add(sortOfTool(tool), readId(args.id) ?? undefined, step);
    if (id === null) return;
    const sort = operationFor(tool) ? sortOfTool(tool) : (kind ?? 'resource');
    const cart = readId(asObject(args.checkout).cart_id);
    if (cart !== null) this.#carts.set(id, cart);
    const isUnpaid = wasSkipped && status === 'completed';
    const isUnmade = args.id === undefined && this.#ids.now(id, sort) === undefined;
    if (isUnpaid || isUnmade) this.#add(sort, id, step);
    if (isUnpaid) this.#add('cart', this.#carts.get(id), step);
    if (order && this.#ids.now(order.id, 'order') === undefined) this.#add('order', order.id, step);
  }

  #add(sort: string, id: string | undefined, step: number): void {
    if (id !== undefined && !this.#steps.has(`${sort} ${id}`)) this.#steps.set(`${sort} ${id}`, step);
  }
}
