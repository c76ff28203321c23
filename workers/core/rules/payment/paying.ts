import { asArray, asObject, asString, type JsonObject, objectsIn } from '../../json.ts';
import { lacksCheckout, type TestBasket } from '../../scenarios/basket.ts';
import type { CallOptions, CallResult, Fixtures } from '../../scenarios/scenario.ts';
import { paymentAt, TEST_TOKEN } from '../../shopper/buyer.ts';
import type { Resource } from '../../ucp/resource.ts';
import type { Artifacts, Reply } from '../artifacts.ts';
import type { AuditRule } from '../audit-rule.ts';

// What the probes and rules about payment share.

const MAX_POLLS = 2;

export const NEVER_READY = 'No checkout became ready to pay.';

export function cannotPay(known: Fixtures): string | false {
  if (!known.options.sandbox) return 'Needs `--sandbox`.';
  if (known.session?.last.status === 'requires_escalation') return "The buyer pays on the store's own page.";
  const hasHandler = known.store.paymentHandlers.length > 0 || known.options.payment;
  return lacksCheckout(known) || (!hasHandler && 'The store names no payment handler. Give `--payment`.');
}

/** For a probe that needs a payment that works. */
export function cannotOrder(known: Fixtures): string | false {
  const isPaid = known.session?.last.status === 'completed';
  return cannotPay(known) || (!isPaid && 'No order could be placed. Give a `--payment` that the store takes.');
}

export function paymentFor({ store, options }: Fixtures, given = options.payment): JsonObject {
  return paymentAt({ ...store, tools: [] }, given);
}

export function instrumentOf(payment: JsonObject): JsonObject {
  return objectsIn(payment.instruments)[0] ?? {};
}

/** The tokens that a test handler says it knows. Those of our own test stores need no telling. */
export function namedTokens(config: unknown): string[] {
  if (asObject(config).processor === 'cartwright-test') return [TEST_TOKEN, 'tok_decline'];
  return asArray(asObject(config).supported_tokens).flatMap((token) => asString(token) ?? []);
}

/** Completes the checkout, and asks after a payment that is still being processed. */
export async function pay<Step extends string>(
  checkout: TestBasket<Step>,
  step: Step,
  payment: JsonObject,
  options?: CallOptions,
): Promise<CallResult> {
  let result = await checkout.send(step, 'complete', { payment }, options);
  for (let polls = 0; polls < MAX_POLLS && result.resource.status === 'complete_in_progress'; polls++)
    result = await checkout.send(step, 'get');
  return result;
}

/** Whether some JSON has a payment credential in it, at any depth. */
export function holdsCredential(json: string): boolean {
  return /"credential"\s*:\s*\{[^{}]*"(?:token|number|cvc|cryptogram)"\s*:\s*"[^"]/.test(json);
}

export function isOrdered({ resource }: { resource: Resource }): boolean {
  return resource.status === 'completed' || resource.order !== null;
}

export function isComplete({ operation }: Reply): boolean {
  return operation?.action === 'complete';
}

/** A store that takes no payment at all passes nothing by refusing a bad one. */
export function ifPaymentWorks({
  needs,
  check,
}: Pick<AuditRule, 'needs' | 'check'>): Pick<AuditRule, 'needs' | 'check'> {
  return {
    needs,
    check(audit: Artifacts) {
      const result = check(audit);
      const isVacuous = Array.isArray(result) && result.length === 0 && !audit.replies.some(isOrdered);
      return isVacuous
        ? 'No payment worked, so a refusal shows nothing. Give a `--payment` that the store takes.'
        : result;
    },
  };
}
