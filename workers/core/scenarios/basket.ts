import { asString, type JsonObject } from '../json.ts';
import { addressesFor, BUYER } from '../shopper/buyer.ts';
import { FULFILLMENT } from '../ucp/capabilities.ts';
import { awaitsSelection, readMethods, shippingMethod } from '../ucp/fulfillment.ts';
import type { Action } from '../ucp/operations.ts';
import { selectedInstrument } from '../ucp/payment.ts';
import { type Change, callOn, type Line, lineFor, linesOf, requestBody } from '../ucp/requests.ts';
import type { Resource } from '../ucp/resource.ts';
import { sampleOf } from './probe-requests.ts';
import type { CallOptions, CallResult, Fixtures, ProbeContext } from './scenario.ts';

const MAX_CHOICE_ROUNDS = 2;

export type BasketKind = 'cart' | 'checkout';

export const INVALID = { invalid: true } as const;

/** Somebody other than the journey's buyer, with a name that is not ASCII and no phone. */
export const OTHER_BUYER = { first_name: 'Zoë', last_name: "O'Test", email: 'other.buyer@example.com' };

export function lacksBasket(kind: BasketKind): (known: Fixtures) => string | false {
  return ({ hasCart, session, itemId }) =>
    !(itemId && (kind === 'cart' ? hasCart : session?.kind === 'checkout')) && `No ${kind} was opened.`;
}

export const lacksCheckout = lacksBasket('checkout');

/** The journey's item, then others that are on sale. */
export function itemsOf(known: Fixtures): [string, ...string[]] {
  return [known.itemId ?? '', ...sampleOf(known).filter((id) => id !== known.itemId)];
}

/** The address that the store took on the journey. */
export function homeAddress({ session }: Fixtures): JsonObject | undefined {
  const addresses = addressesFor(session?.last.currency ?? null);
  const taken = shippingMethod(session?.last.raw)?.selectedDestination;
  return addresses.find(({ postal_code }) => postal_code === taken?.postal_code) ?? addresses[0];
}

/** Another currency than the journey's. */
export function otherCurrency({ session }: Fixtures): string {
  return session?.last.currency?.toUpperCase() === 'EUR' ? 'USD' : 'EUR';
}

/** The journey's line, or a multiple of it. */
export function journeyLine({ session, itemId = '' }: Fixtures, times = 1, held?: Resource): Line {
  const quantity = session?.last.lineItems?.find((line) => line.itemId === itemId)?.quantity || 1;
  return lineFor(itemId, times * quantity, held);
}

/** One of another item, if the catalog showed one. */
export function otherLine(known: Fixtures, held?: Resource): Line[] {
  const [, id] = itemsOf(known);
  return id ? [lineFor(id, 1, held)] : [];
}

/** A cart or checkout that a probe opens. Each update builds on the last valid state that the store showed. */
export class TestBasket<Step extends string> {
  held: Resource | undefined;
  readonly #context: ProbeContext<Step>;
  readonly #kind: BasketKind;
  /** What `open` sent. A store may leave these out of its replies, so those are not counted on. */
  #opened: Pick<Change, 'lines' | 'buyer' | 'context'> = {};

  constructor(context: ProbeContext<Step>, kind: BasketKind = 'checkout') {
    this.#context = context;
    this.#kind = kind;
  }

  get isReady(): boolean {
    const { status, messages = [] } = this.held ?? {};
    // Some stores never say "ready", and only name nothing as missing.
    const lacksNothing = status === 'incomplete' && !messages.some(({ type }) => type === 'error');
    return status === 'ready_for_complete' || (lacksNothing && !this.#awaitsSelection);
  }

  get #awaitsSelection(): boolean {
    return readMethods(this.held?.raw).some(awaitsSelection);
  }

  /** So many of an item. Goods sold by measure are counted in the journey's amount. */
  line(itemId: string, count: number): Line {
    return journeyLine({ ...this.#context, itemId }, count, this.held);
  }

  /** The body of a create, or of an update once it exists. */
  body(change: Change = {}): JsonObject {
    const { store, session } = this.#context;
    const kept = linesOf(this.held);
    const usual = { currency: asString(session?.opening.currency), ...this.#opened, ...(kept[0] && { lines: kept }) };
    return requestBody(this.#kind, store.version, { ...usual, ...change }, this.held);
  }

  write(step: Step, change?: Change, options?: CallOptions): Promise<CallResult> {
    return this.send(step, this.held ? 'update' : 'create', this.body(change), options);
  }

  async send(step: Step, action: Action, body?: JsonObject, options?: CallOptions): Promise<CallResult> {
    const { tool, arguments: args } = callOn(this.#kind, action, action === 'create' ? null : this.held?.id, body);
    const result = await this.#context.call(step, tool, args, options);
    const { accepted, resource } = result;
    const isValid = action === 'complete' || !options?.invalid;
    if (accepted && (this.held ? resource.id === this.held.id && isValid : resource.id !== null)) this.held = resource;
    return result;
  }

  /** Opens a new checkout. Unless told otherwise it has the journey's line, buyer and address. */
  async open(step: Step, change: Change = {}, options?: CallOptions): Promise<boolean> {
    const context = this.#context;
    const ships = context.has(FULFILLMENT) || shippingMethod(context.session?.last.raw);
    const contents = { address: ships ? homeAddress(context) : undefined, ...change };
    this.held = undefined;
    this.#opened = { lines: change.lines ?? [journeyLine(context)], buyer: BUYER, context: change.context };
    const { accepted, resource } = await this.write(step, contents, options);
    if (!accepted || resource.id === null) return false;
    // A store may take an address only once the lines have ids.
    if (contents.address && !shippingMethod(resource.raw)?.destinations.length)
      await this.write(step, { address: contents.address });
    return true;
  }

  /** Gives it the journey's address, and selects the first of whatever is then on offer. */
  async ship(step: Step): Promise<void> {
    if (this.#context.has(FULFILLMENT)) await this.write(step, { address: homeAddress(this.#context) });
    await this.choose(step);
  }

  /** Selects the first of whatever is on offer. */
  async choose(step: Step): Promise<void> {
    for (let round = 0; round < MAX_CHOICE_ROUNDS && this.#awaitsSelection; round++)
      if (!(await this.write(step, { selectFirst: true })).accepted) return;
  }

  /** Opens a new checkout, and takes it as far as it goes without paying. */
  async prepare(step: Step, change?: Change, options?: CallOptions): Promise<boolean> {
    if (!(await this.open(step, change, options))) return false;
    await this.getReady(step);
    return true;
  }

  /** Selects what is left to select, and an instrument at a store that waits for one. */
  async getReady(step: Step): Promise<void> {
    await this.choose(step);
    const { credential: _, ...instrument } = selectedInstrument(this.#context.session?.last.raw.payment) ?? {};
    if (this.held?.status === 'incomplete' && instrument.id) await this.write(step, { instrument });
  }
}
