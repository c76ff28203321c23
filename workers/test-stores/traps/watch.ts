import { ProtocolError } from '../kit/errors.ts';
import type { Call, Hooks, Json } from '../kit/merchant.ts';
import { isPriced, viewOf, withBody } from './payloads.ts';
import type { Seen, SetTrap, Trap } from './trap.ts';

/** All that the store saw of one run. */
export interface Watched {
  trap: Trap;
  mistake: SetTrap['mistake'];
  requests: number;
  calls: Seen[];
  sprung?: Seen;
  /** The last request, if it was refused before it became a call. */
  strayRequest?: string;
  /** A checkout had all that it needed, whatever the trap then made of it. */
  cameToPay: boolean;
  paidOnPage: boolean;
  wasNotified: boolean;
}

/** The hooks of a flower shop with one trap set, and the record that they keep. */
export function watch(trap: Trap): { hooks: Hooks; watched: Watched } {
  const set = trap.set();
  const watched: Watched = {
    trap,
    mistake: set.mistake,
    requests: 0,
    calls: [],
    cameToPay: false,
    paidOnPage: false,
    wasNotified: false,
  };
  const orderIds = new Set<string>();

  const hooks: Hooks = {
    shipsAnywhere: true,
    async http(request, next, visit) {
      watched.requests++;
      // The pages would show none of the traps, and are the buyer's to use.
      if (visit.area === 'page' && visit.path.startsWith('/actions/')) {
        watched.paidOnPage ||= visit.path.startsWith('/actions/pay');
        return Response.json({ error: 'These pages are for the buyer. Agents use UCP.' }, { status: 403 });
      }
      const callsBefore = watched.calls.length;
      const response = await (set.http ? set.http(request, next, visit) : next());
      if (watched.calls.length > callsBefore) watched.strayRequest = undefined;
      // An MCP client tries a GET for a stream, and needs none.
      else if (response.status >= 400 && response.status !== 405)
        watched.strayRequest = `${request.method} ${new URL(request.url).pathname}, which got HTTP ${response.status}`;
      return response;
    },
    async call(asked, next) {
      const { tool, transport, args, idempotencyKey, visit } = asked;
      const seen: Seen = { tool, transport, args, idempotencyKey, at: visit.now() };
      watched.calls.push(seen);
      // The task's limit is in dollars, so no hint may change the currency.
      const call = withBody(asked, (body) => delete body.context);
      const perform = async (passed: Call = call): Promise<Json> => {
        const payload = await next(passed);
        watched.cameToPay ||= isPriced(payload);
        const orderId = viewOf(payload).order?.id;
        if (orderId && !orderIds.has(orderId)) seen.placedOrder = true;
        if (orderId) orderIds.add(orderId);
        return payload;
      };
      try {
        seen.reply = await set.call(call, perform, () => {
          watched.sprung ??= seen;
        });
        return seen.reply;
      } catch (error) {
        if (error instanceof ProtocolError) seen.refusal = error.message;
        throw error;
      }
    },
    async webhook(event, { sign, post }) {
      const status = await post(await sign(event));
      watched.wasNotified ||= status >= 200 && status < 300;
      return status;
    },
  };
  return { hooks, watched };
}
