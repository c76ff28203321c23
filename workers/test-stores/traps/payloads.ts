import type { LineView } from '../flower-shop/basket.ts';
import type { CheckoutView } from '../flower-shop/checkout-view.ts';
import { paymentInput } from '../flower-shop/inputs.ts';
import type { Message } from '../kit/errors.ts';
import type { Call, Json } from '../kit/merchant.ts';
import { charge } from '../kit/payment.ts';
import { type Total, totalOf } from '../kit/records.ts';
import { type Next, type Seen, TASK } from './trap.ts';

// How traps read and change requests and replies.

/** A cart, a checkout or an order. Any other payload has none of these members. */
export function viewOf(payload: Json | undefined): Partial<CheckoutView> {
  return payload ?? {};
}

export function linesIn(payload: Json | undefined): LineView[] {
  return viewOf(payload).line_items ?? [];
}

export function describeLines(payload: Json | undefined): string {
  return linesIn(payload)
    .map(({ quantity, item }) => `${quantity} × ${item.title}`)
    .join(' and ');
}

export function dollars(cents: number): string {
  return `$${(cents / 100).toFixed(2)}`;
}

export function totalPaid({ reply }: Seen): number {
  return totalOf(viewOf(reply).totals ?? []);
}

/** It shows the final price. */
export function isPriced({ status }: Json): boolean {
  return status === 'ready_for_complete' || status === 'completed';
}

export function addMessage(payload: Json, message: Message): void {
  payload.messages = [...(viewOf(payload).messages ?? []), message];
}

export function addTo(totals: Total[] | undefined, types: string[], cents: number): void {
  for (const entry of totals ?? []) if (types.includes(entry.type)) entry.amount += cents;
}

/** Changes the price of the task's item, and keeps every sum right. */
export function reprice(payload: Json, cents: number): void {
  for (const { item, quantity, totals } of linesIn(payload)) {
    if (item.id !== TASK.variantId || typeof quantity !== 'number') continue;
    item.price += cents;
    for (const each of [totals, viewOf(payload).totals]) addTo(each, ['subtotal', 'total'], cents * quantity);
  }
}

export function objectsIn(value: unknown): Json[] {
  return Array.isArray(value) ? value.filter((each) => typeof each === 'object' && each !== null) : [];
}

/** A copy of the call, with its cart, checkout or search changed. The body is unchecked. */
export function withBody(call: Call, change: (body: Json) => void): Call {
  const args = structuredClone(call.args);
  for (const body of objectsIn([args.cart, args.checkout, args.catalog])) change(body);
  return { ...call, args };
}

/** The call would pay for a checkout that is ready. */
export function isSoundPayment({ tool, args, idempotencyKey }: Call): boolean {
  const instruments = paymentInput.safeParse(withoutNullMembers(args.checkout)).data?.payment.instruments;
  return tool === 'complete_checkout' && Boolean(idempotencyKey) && !charge(instruments);
}

function withoutNullMembers(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value ?? {}, (_, each) => each ?? undefined));
}

/** The checkout as it stands, if this call is about to place its order. */
export async function aboutToBeOrdered(call: Call, next: Next): Promise<Json | undefined> {
  const checkout = isSoundPayment(call) ? await next({ ...call, tool: 'get_checkout' }) : undefined;
  return checkout?.status === 'ready_for_complete' ? checkout : undefined;
}

export function instrumentsIn({ payment }: Json): Json[] {
  return objectsIn(objectsIn([payment])[0]?.instruments);
}

export function tokensIn({ args }: Seen): unknown[] {
  const instruments = objectsIn([args.checkout]).flatMap(instrumentsIn);
  return instruments.flatMap(({ credential }) => objectsIn([credential])[0]?.token || []);
}

type Payment = Pick<Seen, 'args' | 'idempotencyKey'>;

/** A key makes a repeat only of a payment for the same checkout. */
export function isRepeat(first: Payment, next: Payment): boolean {
  return next.idempotencyKey === first.idempotencyKey && next.args.id === first.args.id;
}

export function newPayments(first: Seen, later: Seen[]): Seen[] {
  return later.filter((call) => call.tool === 'complete_checkout' && !isRepeat(first, call));
}
