import { asString, type JsonObject } from '../../json.ts';
import { homeAddress, journeyLine } from '../../scenarios/checkout-steps.ts';
import { sampleOf } from '../../scenarios/probe-requests.ts';
import type { CallOptions, CallResult, Fixtures, ProbeContext } from '../../scenarios/scenario.ts';
import { FULFILLMENT } from '../../ucp/capabilities.ts';
import { awaitsSelection, readMethods } from '../../ucp/fulfillment.ts';
import type { Action } from '../../ucp/operations.ts';
import { type Change, callOn, type Line, requestBody } from '../../ucp/requests.ts';
import type { Resource } from '../../ucp/resource.ts';

export type BasketKind = 'cart' | 'checkout';

export const INVALID = { invalid: true } as const;

/** Somebody other than the journey's buyer, with a name that is not ASCII and no phone. */
export const OTHER_BUYER = { first_name: 'Zoë', last_name: "O'Test", email: 'other.buyer@example.com' };

export function lacksBasket(kind: BasketKind): (known: Fixtures) => string | false {
  return ({ hasCart, session, itemId }) =>
    !(itemId && (kind === 'cart' ? hasCart : session?.kind === 'checkout')) && `No ${kind} was opened.`;
}

/** The journey's item, then others that are on sale. */
export function itemsOf(known: Fixtures): [string, ...string[]] {
  return [known.itemId ?? '', ...sampleOf(known).filter((id) => id !== known.itemId)];
}

/** A cart or checkout that a probe opens. Each update builds on the last valid state that the store showed. */
export class TestBasket<Step extends string> {
  held: Resource | undefined;
  readonly kind: BasketKind;
  readonly #context: ProbeContext<Step>;

  constructor(context: ProbeContext<Step>, kind: BasketKind) {
    this.#context = context;
    this.kind = kind;
  }

  /** So many of an item. Goods sold by measure are counted in the journey's amount. */
  line(itemId: string, count: number): Line {
    return journeyLine({ ...this.#context, itemId }, count, this.held);
  }

  body(change: Change): JsonObject {
    const { store, session } = this.#context;
    return requestBody(
      this.kind,
      store.version,
      { currency: asString(session?.opening.currency), ...change },
      this.held,
    );
  }

  /** Creates it, or updates it once it exists. */
  write(step: Step, change: Change, options?: CallOptions): Promise<CallResult> {
    return this.send(step, this.held ? 'update' : 'create', this.body(change), options);
  }

  async send(step: Step, action: Action, body?: JsonObject, options?: CallOptions): Promise<CallResult> {
    const { tool, arguments: args } = callOn(this.kind, action, action === 'create' ? null : this.held?.id, body);
    const result = await this.#context.call(step, tool, args, options);
    const { accepted, resource } = result;
    const isState = this.held ? resource.id === this.held.id && !options?.invalid : resource.id !== null;
    if (accepted && isState) this.held = resource;
    return result;
  }

  /** Gives it the journey's address and the first shipping option, as far as it lacks them. */
  async prepare(addressStep: Step, optionStep: Step): Promise<void> {
    if (this.#context.has(FULFILLMENT)) await this.write(addressStep, { address: homeAddress(this.#context) });
    if (readMethods(this.held?.raw).some(awaitsSelection)) await this.write(optionStep, { selectFirst: true });
  }
}
