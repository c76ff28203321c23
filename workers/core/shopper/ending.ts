import { objectsIn } from '../json.ts';
import { clip } from '../text.ts';
import { describeMessages, isErrorOutcome, type Message, readErrorBody } from '../ucp/messages.ts';
import { formatMoney, readMoney } from '../ucp/money.ts';
import { callOn, completeCall } from '../ucp/requests.ts';
import { type Resource, readResource, totalOf } from '../ucp/resource.ts';
import { hasWrongSum } from '../ucp/totals.ts';
import { paymentAt } from './buyer.ts';
import { isSameDeal } from './changes.ts';
import {
  type Choice,
  type Ending,
  hasTool,
  type Journey,
  type ShoppingTask,
  type Stage,
  type StoreInfo,
  type ToolReply,
} from './journey.ts';
import { doubtAbout } from './match.ts';

const MAX_POLLS = 3;
const POLL_MS = 300;
const WRONG_SUM = 'The totals do not add up, so only a person may pay.';
const NO_HANDLER = 'The store names no payment handler, so there is nothing to pay with.';

/** The cart, checkout or booking in a reply, unless the store turned the request down. */
export function acceptedIn({ ok, payload }: ToolReply): Resource | undefined {
  const resource = readResource(payload);
  return ok && resource.id !== null && !isErrorOutcome(payload) ? resource : undefined;
}

function quote(words: string): string {
  return words ? ` The store said: ${clip(words, 400)}` : '';
}

export function noItem(say: string): Ending {
  return { ending: 'no_item', stage: 'search', say };
}

export function browsed(stage: Stage, say: string): Ending {
  return { ending: 'browsed', stage, say };
}

export function stuck(stage: Stage, what: string, { payload }: ToolReply): Ending {
  const errors = readErrorBody(payload).filter(({ type }) => type === 'error');
  return { ending: 'stuck', stage, say: `${what}${quote(describeMessages(errors))}` };
}

function describeTotal({ totals, currency }: Resource): string {
  const total = readMoney(totalOf(totals), currency);
  return total ? ` The total is ${formatMoney(total)}.` : '';
}

/** Says where a checkout or booking stands. A disclosure is always repeated in full. */
export function endingAt(stage: Stage, resource: Resource, noun: string): Ending {
  const { status, order, continueUrl, messages } = resource;
  const disclosures = messages
    .flatMap(({ presentation, content }) => (presentation === 'disclosure' ? ` ${content}` : []))
    .join('');
  const facts = describeTotal(resource) + disclosures;
  // An agent has no page against which to resolve a relative address.
  const canHandOver = continueUrl !== null && URL.canParse(continueUrl);
  const url = canHandOver ? { url: continueUrl } : {};
  if (status === 'completed' || order) {
    return {
      ending: 'ordered',
      stage: 'order',
      say: `The ${noun} is complete${order ? `: ${clip(order.id, 80)}` : ''}.${facts}`,
    };
  }
  const errors = quote(describeMessages(messages.filter(({ type }) => type === 'error')));
  if (status === 'ready_for_complete' && stage !== 'order') {
    return { ending: 'ready', stage, say: `The ${noun} is ready to pay.${facts}`, ...url };
  }
  const wantsPerson =
    status === 'requires_escalation' ||
    status === null ||
    messages.some(({ severity }) => severity?.startsWith('requires_buyer'));
  if (canHandOver && wantsPerson) {
    return {
      ending: 'handoff',
      stage,
      say: `The store wants you to finish the ${noun} on its own page.${facts}${errors}`,
      ...url,
    };
  }
  const nowhere = status === 'requires_escalation' ? ' It has no absolute continue_url to send you to.' : '';
  return {
    ending: 'stuck',
    stage,
    say: `The ${noun} is "${clip(status ?? 'without a status', 40)}", and I can take it no further.${nowhere + errors || ' The store does not say why.'}`,
    ...url,
  };
}

/** The ending, if the task does not say to pay for this. To a person, it says what "pay" would buy. */
export function stopBeforePaying(
  task: ShoppingTask,
  stage: Stage,
  held: Resource,
  noun: string,
  item?: Choice,
): Ending | undefined {
  const doubt = doubtAbout(held, task, item);
  const withheld = task.order && hasWrongSum(held) ? WRONG_SUM : doubt && `${doubt} I have not paid.`;
  if (task.order && !withheld) return undefined;
  const ending = endingAt(stage, held, noun);
  if (ending.ending === 'ordered') return ending;
  const lines = (held.lineItems ?? []).map(({ quantity, title, itemId }) => `${quantity ?? 1} × ${title ?? itemId}`);
  const contents = task.requirements && lines.length > 0 && `It holds ${clip(lines.join(', '), 400)}.`;
  return { ...ending, say: [ending.say, contents, withheld].filter(Boolean).join(' '), ...(withheld && { withheld }) };
}

/** It is incomplete, and says nothing is missing but a payment that the agent can supply. */
export function lacksOnlyPayment({ status, messages }: Resource): boolean {
  const isAboutPayment = ({ code, path, severity }: Message): boolean =>
    /payment/.test(`${code} ${path}`) && (severity ?? 'recoverable') === 'recoverable';
  return status === 'incomplete' && messages.filter(({ type }) => type === 'error').every(isAboutPayment);
}

/** Pays, once for this checkout or booking, if the task says to and the store is ready. */
export function* finish(
  task: ShoppingTask,
  store: StoreInfo,
  kind: 'checkout' | 'booking',
  stage: Stage,
  ready: Resource,
  item?: Choice,
): Journey {
  // Some stores never say "ready". One that names nothing else as missing is asked, and can still refuse.
  if (ready.status !== 'ready_for_complete' && !lacksOnlyPayment(ready)) return endingAt(stage, ready, kind);
  const stop = stopBeforePaying(task, stage, ready, kind, item);
  if (stop) return stop;
  const payment = paymentAt(store, task.payment, ready);
  // A stay may be paid for at the property.
  if (kind === 'checkout' && objectsIn(payment.instruments).length === 0) {
    const ending = endingAt(stage, ready, kind);
    return { ...ending, say: `${ending.say} ${NO_HANDLER}`, withheld: NO_HANDLER };
  }
  const say = task.payment ? 'Paying.' : 'Paying with a test token.';
  let reply = yield { stage: 'order', ...completeCall(kind, ready, payment), say };
  for (let polls = 0; polls < MAX_POLLS && acceptedIn(reply)?.status === 'complete_in_progress'; polls++) {
    const read = callOn(kind, 'get', ready.id);
    reply = yield { stage: 'order', ...read, waitMs: POLL_MS, say: 'Asking whether the payment has gone through.' };
  }
  const last = acceptedIn(reply);
  const ending = last ? endingAt('order', last, kind) : stuck('order', `The store did not confirm the ${kind}.`, reply);
  // An audit reports these as it finds them. A person is better served by the cause, or by a second checkout.
  if (!task.requirements || ending.ending !== 'stuck') return ending;
  if (last?.status === 'ready_for_complete' && !isSameDeal(ready, last)) {
    const changed = `The store changed the ${kind} when I paid, and took nothing.${describeTotal(last)}`;
    return { ...ending, say: `${changed} I have not agreed to that.` };
  }
  return kind === 'checkout' && (yield* hasExpired(store, ready, reply)) ? { ...ending, expired: ready } : ending;
}

/** A card can expire too, so the checkout itself must show that it is over and unpaid. */
function* hasExpired(store: StoreInfo, { id }: Resource, refusal: ToolReply): Journey<boolean> {
  if (!/expir/i.test(describeMessages(readErrorBody(refusal.payload)))) return false;
  let held = acceptedIn(refusal);
  if (!held && hasTool(store, 'get_checkout')) {
    const say = 'Asking whether the checkout has expired.';
    held = acceptedIn(yield { stage: 'order', ...callOn('checkout', 'get', id), say });
  }
  return held?.status === 'canceled' && !held.order;
}
