import { asString, type JsonObject } from '../json.ts';
import { addressesFor, BUYER } from '../shopper/buyer.ts';
import { FULFILLMENT } from '../ucp/capabilities.ts';
import { awaitsSelection, readMethods, shippingMethod } from '../ucp/fulfillment.ts';
import { selectedInstrument } from '../ucp/payment.ts';
import { type Change, callOn, createCall, type Line, lineFor, linesOf, updateCall } from '../ucp/requests.ts';
import type { Resource } from '../ucp/resource.ts';
import { sampleOf } from './probe-requests.ts';
import type { CallOptions, CallResult, Fixtures, ProbeContext } from './scenario.ts';

const MAX_CHOICE_ROUNDS = 2;

export function lacksCheckout({ session, itemId }: Fixtures): string | false {
  return (session?.kind !== 'checkout' || !itemId) && 'No checkout was opened.';
}

/** The address that the store took on the journey. */
export function homeAddress({ session }: Fixtures): JsonObject | undefined {
  const addresses = addressesFor(session?.last.currency ?? null);
  const taken = shippingMethod(session?.last.raw)?.selectedDestination;
  return addresses.find(({ postal_code }) => postal_code === taken?.postal_code) ?? addresses[0];
}

/** The journey's line, or a multiple of it. */
export function journeyLine({ session, itemId = '' }: Fixtures, times = 1, held?: Resource): Line {
  const quantity = session?.last.lineItems?.find((line) => line.itemId === itemId)?.quantity || 1;
  return lineFor(itemId, times * quantity, held);
}

/** One of another item, if the catalog showed one. */
export function otherLine(known: Fixtures, held?: Resource): Line[] {
  const id = sampleOf(known).find((each) => each !== known.itemId);
  return id ? [lineFor(id, 1, held)] : [];
}

/** One checkout of a probe, and its last known state. */
export class ProbedCheckout<Step extends string> {
  readonly #context: ProbeContext<Step>;
  #lines: Line[] = [];
  #buyerContext: JsonObject | undefined;
  held: Resource | undefined;

  constructor(context: ProbeContext<Step>) {
    this.#context = context;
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

  /** Opens a new one. Unless told otherwise it has the journey's line, buyer and address. */
  async open(step: Step, change: Change = {}): Promise<boolean> {
    const context = this.#context;
    const ships = context.has(FULFILLMENT) || shippingMethod(context.session?.last.raw);
    const address = ships ? homeAddress(context) : undefined;
    const currency = asString(context.session?.opening.currency);
    const contents = { lines: [journeyLine(context)], buyer: BUYER, address, currency, ...change };
    this.held = undefined;
    this.#lines = contents.lines;
    this.#buyerContext = change.context;
    const call = createCall('checkout', context.store.version, contents);
    const { accepted, resource } = await context.call(step, call.tool, call.arguments);
    if (!accepted || resource.id === null) return false;
    this.held = resource;
    // A store may take an address only once the lines have ids.
    if (contents.address && !shippingMethod(resource.raw)?.destinations.length)
      await this.update(step, { address: contents.address });
    return true;
  }

  /** Selects the first of whatever is on offer. */
  async choose(step: Step): Promise<void> {
    for (let round = 0; round < MAX_CHOICE_ROUNDS && this.#awaitsSelection; round++)
      if (!(await this.update(step, { selectFirst: true })).accepted) return;
  }

  /** Opens a new one, and takes it as far as it goes without paying. */
  async prepare(step: Step, change?: Change): Promise<boolean> {
    if (!(await this.open(step, change))) return false;
    await this.getReady(step);
    return true;
  }

  /** Selects what is left to select, and an instrument at a store that waits for one. */
  async getReady(step: Step): Promise<void> {
    await this.choose(step);
    const { credential: _, ...instrument } = selectedInstrument(this.#context.session?.last.raw.payment) ?? {};
    if (this.held?.status === 'incomplete' && instrument.id) await this.update(step, { instrument });
  }

  /** The body of an update. A store may leave the lines, the buyer or the context out of its reply, so they are not counted on. */
  updateFor(change: Change): JsonObject {
    const { held } = this;
    const kept = linesOf(held);
    const contents = {
      lines: kept.length > 0 ? kept : this.#lines,
      buyer: BUYER,
      context: this.#buyerContext,
      ...change,
    };
    return held ? updateCall('checkout', this.#context.store.version, held, contents).arguments : {};
  }

  update(step: Step, change: Change = {}, options?: CallOptions): Promise<CallResult> {
    return this.send(step, 'update_checkout', this.updateFor(change), options);
  }

  act(step: Step, action: 'get' | 'cancel', options?: CallOptions): Promise<CallResult> {
    const call = callOn('checkout', action, this.held?.id);
    return this.send(step, call.tool, call.arguments, options);
  }

  async send(step: Step, tool: string, args: JsonObject, options?: CallOptions): Promise<CallResult> {
    const result = await this.#context.call(step, tool, args, options);
    if (result.accepted && result.resource.id !== null) this.held = result.resource;
    return result;
  }
}
