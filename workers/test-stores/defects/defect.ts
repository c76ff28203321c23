import type { Fault } from '../faults/fault.ts';
import { ProtocolError } from '../kit/errors.ts';
import type { Call, Hooks, Json } from '../kit/merchant.ts';

// Seeded defects: for each rule of the audit, a store that breaks it.

export function defect(rule: string, title: string, hooks: Hooks & Pick<Fault, 'store'>): Fault {
  return { id: `rule-${rule}`, title, expect: rule, ...hooks };
}

/** An object member, or a spare object for a change to be lost on. */
export function at(holder: unknown, ...path: (string | number)[]): Json {
  const value = path.reduce<unknown>((inner, step) => (inner as Json | undefined)?.[step], holder);
  return typeof value === 'object' && value !== null ? (value as Json) : {};
}

export function all(holder: unknown, ...path: (string | number)[]): Json[] {
  const value = at(holder, ...path);
  return Array.isArray(value) ? value : [];
}

function failed(payload: Json): boolean {
  return at(payload, 'ucp').status === 'error';
}

/** Changes the successful replies of the tools whose names match. */
export function onReply(tools: RegExp, change: (payload: Json, call: Call) => unknown): Hooks {
  return {
    reply(payload, call): void {
      if (tools.test(call.tool) && !failed(payload)) change(payload, call);
    },
  };
}

/** Changes a copy of the arguments before the store sees them. */
export function onArguments(tools: RegExp, change: (args: Json, call: Call) => unknown): Hooks {
  return {
    call(call, next): Promise<Json> {
      if (!tools.test(call.tool)) return next();
      const args = structuredClone(call.args);
      change(args, call);
      return next({ ...call, args });
    },
  };
}

type Next = (call?: Call) => Promise<Json>;

/** Answers in place of a business error. */
export function onFailure(
  tools: RegExp,
  answer: (failure: Json, call: Call, next: Next) => Json | Promise<Json>,
): Hooks {
  return {
    async call(call, next): Promise<Json> {
      const payload = await next();
      return tools.test(call.tool) && failed(payload) ? answer(payload, call, next) : payload;
    },
  };
}

/** Answers in place of a protocol error. */
export function onRefusal(code: string, answer: (call: Call, next: Next) => Promise<Json>): Hooks {
  return {
    call: (call, next) =>
      next().catch((error: unknown) => {
        if (error instanceof ProtocolError && error.code === code) return answer(call, next);
        throw error;
      }),
  };
}

/** The same call with other arguments or another tool, and so with a new idempotency key. */
export function instead(call: Call, args: Json, tool = call.tool): Call {
  return { ...call, tool, args: { meta: call.args.meta, ...args }, idempotencyKey: crypto.randomUUID() };
}

export function totalIn(holder: Json, type = 'total'): Json {
  return all(holder, 'totals').find((entry) => entry.type === type) ?? {};
}

export function raise(entry: Json, by: number): void {
  entry.amount = Number(entry.amount) + by;
}

export function productsIn(payload: Json): Json[] {
  return payload.product ? [at(payload, 'product')] : all(payload, 'products');
}

export const CATALOG = /_catalog$|^get_product$/;
export const BASKETS = /_(cart|checkout)$/;
export const CHECKOUTS = /_checkout$/;
export const BOOKINGS = /_booking_session$/;
