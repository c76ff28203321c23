import { asObject, type JsonObject, objectsIn } from '../json.ts';
import { declaredField } from '../transports/arguments.ts';
import type { Attempt, Call, Transport } from '../transports/connection.ts';
import { type Operation, operationFor } from '../ucp/operations.ts';
import type { Outcome } from './outcome.ts';
import type { AccommodationId } from './recording.ts';

export const FULLER_BODY = '`item.title`, `currency`, `payment` and `context` added';

interface Accommodation {
  id: AccommodationId;
  /** Whether it is worth trying after this answer. */
  suits(attempt: Attempt, outcome: Outcome, operation: Operation): boolean;
  apply(call: Call, operation: Operation): Call;
}

function isBasketWrite({ subject, action }: Operation): boolean {
  return (subject === 'cart' || subject === 'checkout') && (action === 'create' || action === 'update');
}

/** No price is added, since a store that trusts it might charge it. */
function fuller(body: JsonObject, { subject, action }: Operation, id: unknown): JsonObject {
  const line_items = objectsIn(body.line_items).map((line) => ({
    ...line,
    item: { title: 'Item', ...asObject(line.item) },
  }));
  const ofCheckout = subject === 'checkout' && { currency: 'USD', payment: { instruments: [] } };
  return { context: {}, ...ofCheckout, ...(action === 'update' && { id }), ...body, line_items };
}

const ACCOMMODATIONS: Accommodation[] = [
  {
    id: 'patch',
    suits: ({ transport, error }, _, { action }) =>
      transport === 'rest' && action === 'update' && [404, 405, 501].includes(error?.failure.status ?? 0),
    apply: (call, { action }) => (action === 'update' ? { ...call, restMethod: 'PATCH' } : call),
  },
  {
    id: 'flat_arguments',
    suits({ transport, listed }, outcome, { bodyKey }) {
      if (transport !== 'mcp' || bodyKey === null) return false;
      const declares = (name: string): boolean => declaredField(listed?.inputSchema, name) !== undefined;
      return outcome !== 'accepted' || (!declares(bodyKey) && ['query', 'line_items'].some(declares));
    },
    apply(call, { bodyKey }) {
      const { [bodyKey ?? '']: body, ...beside } = call.arguments;
      return { ...call, arguments: { ...asObject(body), ...beside } };
    },
  },
  {
    id: 'fuller_body',
    suits: (_, outcome, operation) => isBasketWrite(operation) && (outcome === 'refused' || outcome === 'crashed'),
    apply(call, operation) {
      const { subject } = operation;
      if (!isBasketWrite(operation) || !(subject in call.arguments)) return call;
      const body = fuller(asObject(call.arguments[subject]), operation, call.arguments.id);
      return { ...call, arguments: { ...call.arguments, [subject]: body } };
    },
  },
];

/** Departures from the specification that get a call through. One that works is kept to, and is reported as a fault. */
export class Accommodations {
  readonly #tried = new Set<string>();
  readonly #adopted = new Set<string>();

  /** The call as this store has been found to want it, and with `trying` too. */
  apply(call: Call, transport: Transport, trying?: AccommodationId): Call {
    const operation = operationFor(call.tool);
    if (!operation) return call;
    const due = ACCOMMODATIONS.filter(({ id }) => id === trying || this.#adopted.has(keyOf(id, transport, call)));
    // Arguments are flattened last, since the others look for the body under its own name.
    return due.reduceRight((changed, { apply }) => apply(changed, operation), call);
  }

  /** Those worth trying after an answer, each offered once for a tool. An order is never sent again. */
  suggest(call: Call, attempt: Attempt, outcome: Outcome): AccommodationId[] {
    const operation = operationFor(call.tool);
    if (operation?.tool !== call.tool || operation.effect === 'order' || outcome === 'unanswered') return [];
    return ACCOMMODATIONS.flatMap(({ id, suits }) => {
      const key = `${id} ${attempt.transport} ${call.tool}`;
      const isNew = !this.#tried.has(key) && !this.#adopted.has(keyOf(id, attempt.transport, call));
      return isNew && suits(attempt, outcome, operation) && this.#tried.add(key) ? id : [];
    });
  }

  adopt(id: AccommodationId, transport: Transport, call: Call): void {
    this.#adopted.add(keyOf(id, transport, call));
  }
}

function keyOf(id: AccommodationId, transport: Transport, { tool }: Call): string {
  return `${id} ${transport} ${id === 'patch' ? '' : operationFor(tool)?.subject}`;
}
