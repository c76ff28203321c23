import { readId } from '../../ucp/payload.ts';
import { isTerminal } from '../../ucp/resource.ts';
import { type Artifacts, hasImpossibleLine, ofKind, type Reply } from '../artifacts.ts';

/** The probes whose replies have rules of their own, so that one fault is one finding. */
export const FORGERY = 'forgery';
export const EXPLORATION = 'exploration';

/** A call on a cart, checkout or booking, with what was known of that resource when it was sent. */
export interface Transition {
  reply: Reply;
  /** The last reply that showed its state, unless something since may have changed it. */
  before?: Reply;
  /** The reply with which it was canceled. */
  canceled?: Reply;
  /** The last state of the cart that it is first made from. */
  cart?: Reply;
}

const KINDS: readonly unknown[] = ['cart', 'checkout', 'booking'];
const histories = new WeakMap<Artifacts, Transition[]>();

function isSetAside({ scenario }: Reply): boolean {
  return scenario.startsWith(FORGERY) || scenario === EXPLORATION;
}

/** The resources that the invariants hold for: not those that were sent what no store should take, and took it. */
export function statesOf(audit: Artifacts, ...kinds: NonNullable<Reply['kind']>[]): Reply[] {
  const aside = new Set(audit.replies.filter(isSetAside).map(({ resource }) => resource.id));
  return ofKind(audit, ...kinds).filter(
    (reply) =>
      !isSetAside(reply) &&
      !hasImpossibleLine(reply) &&
      !(reply.scenario === 'cleanup' && aside.has(reply.resource.id)),
  );
}

/** Scenarios run side by side, so only the calls within one are known to follow one another. */
export function historyOf(audit: Artifacts): Transition[] {
  const known = histories.get(audit);
  if (known) return known;
  const begun = new Map(audit.recording.calls.map((call, index) => [call.arguments, index]));
  const scenarios = new Map<string, Reply[]>();
  for (const reply of audit.replies) {
    if (!KINDS.includes(reply.operation?.subject) || isSetAside(reply) || reply.scenario === 'cleanup') continue;
    const key = reply.scenario === 'session' ? reply.scenario : `${reply.scenario} ${reply.transport}`;
    scenarios.set(key, [...(scenarios.get(key) ?? []), reply]);
  }
  const position = (reply: Reply): number => begun.get(reply.arguments) ?? 0;
  const history = [...scenarios.values()].flatMap((replies) =>
    follow(replies.sort((one, other) => position(one) - position(other))),
  );
  histories.set(audit, history);
  return history;
}

function follow(replies: Reply[]): Transition[] {
  const states = new Map<string, Reply>();
  const cancels = new Map<string, Reply>();
  /** A cart and its checkout may each show what is done to the other. */
  const links: [string, string][] = [];
  return replies.map((reply) => {
    const { subject, action } = reply.operation ?? {};
    const id = readId(reply.arguments.id) ?? reply.resource.id;
    const key = `${subject} ${id}`;
    const cartKey = reply.sent.cart_id === undefined ? undefined : `cart ${readId(reply.sent.cart_id)}`;
    const isNew = !links.some((link) => link.includes(key));
    const transition = {
      reply,
      before: action === 'create' ? undefined : states.get(key),
      canceled: action === 'create' ? undefined : cancels.get(key),
      cart: cartKey && isNew && !cancels.has(cartKey) ? states.get(cartKey) : undefined,
    };
    if (cartKey && reply.accepted) links.push([cartKey, key]);
    if (action === 'update' || action === 'complete')
      for (const linked of links.filter((link) => link.includes(key)).flat()) if (linked !== key) states.delete(linked);

    const showsState = reply.accepted && reply.resource.id === id && reply.variation !== 'reused_key';
    const wasTurnedDown = reply.outcome === 'declined' || reply.outcome === 'refused';
    if (action === 'complete' && !(showsState && isTerminal(reply.resource.status))) {
      // Another complete may have been under way at the same time.
      if (!isTerminal(transition.before?.resource.status ?? null)) states.delete(key);
    } else if (showsState) states.set(key, reply);
    else if (!wasTurnedDown && action !== 'get') states.delete(key);
    const isCanceled = subject === 'cart' ? action === 'cancel' : reply.resource.status === 'canceled';
    if (showsState && isCanceled && !cancels.has(key)) cancels.set(key, reply);
    return transition;
  });
}

/** The creates and updates that a store took, and should have carried out as they were sent. */
export function writesIn(audit: Artifacts): Transition[] {
  return historyOf(audit).filter(
    ({ reply, canceled }) =>
      reply.accepted &&
      (reply.operation?.action === 'create' || reply.operation?.action === 'update') &&
      reply.variation !== 'invalid' &&
      reply.variation !== 'reused_key' &&
      !canceled &&
      !isTerminal(reply.resource.status) &&
      reply.resource.status !== 'complete_in_progress',
  );
}

/** A store that turns an update down may answer with the state as it was, and an error that it did not have before. */
export function hasNewError({ reply, before }: Transition): boolean {
  const earlier = new Set(before?.resource.messages.map(({ code, path }) => `${code} ${path}`));
  return (
    before !== undefined &&
    reply.resource.messages.some(
      ({ type, code, path }) =>
        type === 'error' && !earlier.has(`${code} ${path}`) && !/missing|required/.test(code ?? ''),
    )
  );
}

/** A person may have changed it on the store's own pages between two calls of a session. */
export function isUndisturbed({ reply }: Transition): boolean {
  return reply.scenario !== 'session';
}
