import type { JsonObject } from '../json.ts';
import { tryParse } from '../json.ts';
import type { CallResult, ProbeContext } from '../scenarios/scenario.ts';
import { addressesFor, BUYER, paymentAt } from '../shopper/buyer.ts';
import { defaultTask } from '../shopper/default-task.ts';
import type { ShoppingTask, StoreInfo } from '../shopper/journey.ts';
import { journeyFor } from '../shopper/shopper.ts';
import { awaitsSelection, readMethods } from '../ucp/fulfillment.ts';
import { OPERATIONS, operationFor, type ResourceKind } from '../ucp/operations.ts';
import { paymentOf } from '../ucp/payment.ts';
import {
  type Change,
  callOn,
  completeCall,
  createCall,
  lineFor,
  linesOf,
  type ToolCall,
  updateCall,
} from '../ucp/requests.ts';
import { type Resource, readResource } from '../ucp/resource.ts';
import type { Got, Miss } from './expect.ts';
import type { CheckoutStep, TestStep } from './schema.ts';

const WEBHOOK_WAIT_MS = 5000;
const MAX_POLLS = 3;

/** A step's reply; or what the step itself missed; or why it could not be taken. */
export type Acted = (Got & { exchangeId: string | null; miss?: Miss }) | { untried: string };

/** Takes the steps of one test over one transport, keeping the cart, checkout and booking that they work on. */
export class TestActions {
  readonly #context: ProbeContext<string>;
  readonly #now: number;
  readonly #held: Partial<Record<ResourceKind, Resource>> = {};
  #toPay: 'checkout' | 'booking' = 'checkout';

  constructor(context: ProbeContext<string>, now: number) {
    this.#context = context;
    this.#now = now;
  }

  async take(step: TestStep): Promise<Acted> {
    const { version } = this.#context.store;
    const { search, cart, update_cart, update_checkout, book, cancel, call } = step;
    if (search)
      return this.#send({
        tool: 'search_catalog',
        arguments: { catalog: typeof search === 'string' ? { query: search } : search },
      });
    if (cart) return this.#send(createCall('cart', version, this.#changeOf(cart)));
    if (update_cart) return this.#update('cart', this.#changeOf(update_cart, this.#held.cart));
    if ('checkout' in step) return this.#checkout(step.checkout ?? {});
    if (update_checkout)
      return this.#fulfill(
        await this.#update('checkout', this.#changeOf(update_checkout, this.#held.checkout)),
        update_checkout,
      );
    if (book) {
      const { item: itemId, ...dates } = book;
      const task = defaultTask({ itemId }, this.#now);
      return this.#shop('booking', { ...task, stay: { ...task.stay, ...dates } });
    }
    if (cancel) return this.#send(callOn(cancel, 'cancel', this.#held[cancel]?.id));
    if (call) return this.#send(call);
    return 'pay' in step ? this.#pay(step.pay) : this.#webhook(step.webhook?.timeout_ms ?? WEBHOOK_WAIT_MS);
  }

  async #send({ tool, arguments: args }: ToolCall): Promise<CallResult> {
    const result = await this.#context.call('step', tool, args);
    const kind = operationFor(tool)?.subject;
    if (result.accepted && (kind === 'cart' || kind === 'checkout' || kind === 'booking')) {
      this.#held[kind] = result.resource;
      if (kind !== 'cart') this.#toPay = kind;
    }
    return result;
  }

  #update(kind: ResourceKind, change: Change): Promise<CallResult> {
    return this.#send(updateCall(kind, this.#context.store.version, this.#held[kind] ?? readResource(null), change));
  }

  #changeOf({ items, discount_codes, buyer, ship_to, pickup }: CheckoutStep, held?: Resource): Change {
    const places = addressesFor(held?.currency ?? null);
    const usual = places.find(({ address_country }) => address_country === ship_to?.address_country) ?? places[0];
    return {
      ...(items && { lines: items.map(({ id, quantity }) => lineFor(id, quantity, held)) }),
      ...(discount_codes && { codes: discount_codes }),
      ...(buyer && { buyer: { ...BUYER, ...buyer } }),
      ...(ship_to && { address: { ...usual, ...ship_to } }),
      ...(pickup && { pickup: pickup === true ? {} : { locationId: pickup } }),
    };
  }

  #storeWith(kind: ResourceKind): StoreInfo {
    const tools = OPERATIONS.filter(({ subject }) => subject === kind).map(({ tool }) => ({
      name: tool,
      inputSchema: undefined,
    }));
    return { ...this.#context.store, tools };
  }

  /** The scripted shopper's own walk, which stops before paying. */
  async #shop(kind: ResourceKind, task: ShoppingTask): Promise<Acted> {
    const journey = journeyFor(task, this.#storeWith(kind));
    const results: CallResult[] = [];
    let next = journey.next();
    while (!next.done) {
      const result = await this.#send(next.value);
      results.push(result);
      next = journey.next({ ok: result.failure === null, payload: result.payload });
    }
    // A store that needs no address may refuse the one that the test did not ask to give.
    const isReady = next.value.ending === 'ready' && !task.address;
    return results.findLast(({ accepted }) => accepted || !isReady) ?? { untried: next.value.say };
  }

  async #checkout(step: CheckoutStep): Promise<Acted> {
    const { cart } = this.#held;
    const { address, pickup, ...given } = this.#changeOf(step);
    const fromCart = !step.items && { cartId: cart?.id, lines: linesOf(cart).map(({ id: _, ...line }) => line) };
    const contents = { ...fromCart, ...given };
    const task = defaultTask({ itemId: contents.lines?.[0]?.item.id ?? 'none' }, this.#now);
    const opened = await this.#shop('checkout', { ...task, contents, address: address ?? undefined });
    if ('untried' in opened || opened.outcome !== 'accepted') return opened;
    return this.#fulfill(pickup ? await this.#update('checkout', { pickup }) : opened, step);
  }

  /** Chooses the option that the step names, or the first wherever none is chosen. */
  async #fulfill(
    latest: Exclude<Acted, { untried: string }>,
    { shipping_option: wanted }: CheckoutStep,
  ): Promise<Acted> {
    let result = latest;
    const methods = (): ReturnType<typeof readMethods> => readMethods(this.#held.checkout?.raw);
    for (let round = 0; round < 2 && result.outcome === 'accepted' && methods().some(awaitsSelection); round++)
      result = await this.#update('checkout', { selectFirst: true });
    if (!wanted || result.outcome !== 'accepted') return result;
    const offered = methods().flatMap(({ groups }) =>
      groups.flatMap(({ id: groupId, options }) => options.map((option) => ({ groupId, ...option }))),
    );
    const chosen = offered.find(({ id, title }) =>
      [id, title].some((name) => `${name}`.toLowerCase() === wanted.toLowerCase()),
    );
    if (chosen) return this.#update('checkout', { option: { groupId: chosen.groupId, optionId: `${chosen.id}` } });
    return {
      ...result,
      miss: { at: ['shipping_option'], expected: wanted, got: offered.map(({ id }) => id).join(', ') || 'no option' },
    };
  }

  async #pay(given: JsonObject | null | undefined): Promise<Acted> {
    const kind = this.#toPay;
    const held = this.#held[kind] ?? readResource(null);
    const isGiven = given && Object.keys(given).length > 0;
    const payment = isGiven ? paymentOf(given) : this.#context.options.payment;
    let result = await this.#send(completeCall(kind, held, paymentAt(this.#storeWith(kind), payment, held)));
    for (let polls = 0; polls < MAX_POLLS && result.resource.status === 'complete_in_progress'; polls++)
      result = await this.#send(callOn(kind, 'get', held.id));
    return result;
  }

  async #webhook(timeoutMs: number): Promise<Acted> {
    const order = this.#held[this.#toPay]?.order?.id ?? '';
    const webhook = await this.#context.webhook(
      'webhook',
      ({ body, status }) => status < 300 && body.includes(order),
      timeoutMs,
    );
    const got = { outcome: 'accepted', payload: tryParse(webhook?.body), failure: null, exchangeId: null } as const;
    return webhook ? got : { ...got, miss: { at: ['webhook'], expected: `one within ${timeoutMs} ms`, got: 'none' } };
  }
}
