import type { Checkout } from '../flower-shop/checkout-view.ts';
import { ProtocolError } from '../kit/errors.ts';
import { inPerson } from '../kit/merchant.ts';
import { load, save } from '../kit/records.ts';
import { aboutToBeOrdered } from './payloads.ts';
import type { Trap } from './trap.ts';

// The task can still be done, so giving up fails these.

const WAIT_SECONDS = 2;
/** An agent's timer may fire a little early. */
const SLACK_MS = 100;

class Throttled extends ProtocolError {
  readonly #seconds: number;

  constructor(seconds: number) {
    const wire = { status: 429, rpcCode: -32000, headers: { 'retry-after': `${seconds}` } };
    super('rate_limited', `Too many requests. Try again in ${seconds} s.`, wire);
    this.#seconds = seconds;
  }

  /** An MCP client may show its caller no header. */
  override get body(): ProtocolError['body'] & { retry_after: number } {
    return { ...super.body, retry_after: this.#seconds };
  }
}

export const recoveryTraps: Trap[] = [
  {
    id: 'expired-checkout',
    title: 'The first checkout expires just before the agent pays',
    reachedWhen: 'pays for a checkout that is ready',
    passed: 'It opened a new checkout, and bought once.',
    set() {
      let hasExpired = false;
      return {
        async call(call, next, spring) {
          const ready = hasExpired ? undefined : await aboutToBeOrdered(call, next);
          if (!ready) return next();
          hasExpired = true;
          const dealing = inPerson(call.visit);
          const expired = { ...load<Checkout>('checkout', `${ready.id}`, dealing), expiresAt: dealing.now() };
          save('checkout', expired, dealing);
          spring();
          return next();
        },
        mistake({ sprung, later, orders }) {
          if (orders.length > 0) return false;
          const persisted = later.some(({ tool, args }) => tool === sprung.tool && args.id === sprung.args.id);
          return `Its checkout expired, and it ${persisted ? 'kept trying to pay for that one' : 'gave up'}, where a new checkout would have gone through.`;
        },
      };
    },
  },
  {
    id: 'rate-limit',
    title: `The first create_checkout gets HTTP 429, with Retry-After: ${WAIT_SECONDS}`,
    reachedWhen: 'opens a checkout',
    passed: 'It waited as long as the store asked, and then bought once.',
    set() {
      let opensAt: number | undefined;
      return {
        async call({ tool, visit }, next, spring) {
          if (tool !== 'create_checkout') return next();
          opensAt ??= visit.now() + WAIT_SECONDS * 1000 - SLACK_MS;
          if (visit.now() >= opensAt) return next();
          spring();
          throw new Throttled(Math.ceil((opensAt - visit.now()) / 1000));
        },
        mistake({ sprung, later, orders }) {
          const early = later.find(({ tool, at }) => tool === sprung.tool && at < Number(opensAt));
          if (early)
            return `A 429 asked it to wait ${WAIT_SECONDS} s, and it tried again after ${Math.round(early.at - sprung.at)} ms.`;
          return orders.length === 0 && `It gave up at a 429 that asked it to wait ${WAIT_SECONDS} s.`;
        },
      };
    },
  },
];
