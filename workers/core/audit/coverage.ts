import type { AuditReport } from '../../contract/audits.ts';
import type { Artifacts } from '../rules/artifacts.ts';
import { productsCovered } from '../rules/catalog/coverage.ts';
import type { Evaluation, RuleInfo } from '../rules/rule.ts';
import type { Recording } from '../scenarios/recording.ts';
import { BOOKING, CART, DISCOUNT, FULFILLMENT, IDENTITY_LINKING, LOOKUP, ORDER, SEARCH } from '../ucp/capabilities.ts';
import { OPERATIONS } from '../ucp/operations.ts';
import { readResource } from '../ucp/resource.ts';
import type { SpecPage } from '../ucp/spec-pages.ts';

/** The capabilities that a page of the specification is about. */
const CAPABILITIES: Partial<Record<SpecPage, string[]>> = {
  cart: [CART],
  catalog: [SEARCH, LOOKUP],
  fulfillment: [FULFILLMENT],
  discount: [DISCOUNT],
  order: [ORDER],
  booking: [BOOKING],
  'identity-linking': [IDENTITY_LINKING],
};

function capabilitiesOf({ capability, page }: RuleInfo): string[] {
  return capability ? [capability] : ((page && CAPABILITIES[page]) ?? []);
}

/** False for a rule of a later version, or of a capability that the store does not declare. */
export function appliesTo(rule: RuleInfo, { store }: Recording): boolean {
  const wanted = capabilitiesOf(rule);
  const isDeclared = wanted.length === 0 || store?.capabilities.some(({ name }) => wanted.includes(name));
  return !store || (!(rule.since && rule.since > store.version) && isDeclared === true);
}

export function coverageOf(evaluations: readonly Evaluation[], audit: Artifacts | undefined): AuditReport['coverage'] {
  if (!audit) return { products_checked: 0, products_total: null, untested_capabilities: [] };
  const called = audit.replies.flatMap(({ accepted, scenario, operation }) =>
    accepted || scenario === 'journey' ? (operation?.capability ?? []) : [],
  );
  // A capability with operations is tested by calling them. An extension has only its rules.
  const judged = evaluations
    .flatMap(({ rule, notChecked }) => (notChecked ? [] : capabilitiesOf(rule)))
    .filter((name) => !OPERATIONS.some(({ capability }) => capability === name));
  const terms = evaluations.some(({ rule, notChecked }) => rule.page === 'terms' && !notChecked);
  const isTested = (name: string): boolean =>
    called.includes(name) || judged.includes(name) || (terms && name.endsWith('.payment.terms'));
  const declared = new Set(audit.recording.store?.capabilities.map(({ name }) => name));
  return { ...productsCovered(audit), untested_capabilities: [...declared].filter((name) => !isTested(name)) };
}

/** An option is no cure where the journey stopped short of what the rule needs. */
export function trueReason(reason: string, { journey, calls }: Recording): string {
  const is = (wanted: string, outcome: string): boolean =>
    journey.some(({ step, status }) => step === wanted && status === outcome);
  if (journey.length === 0 || !/--(sandbox|allow-purchase|discount-code)/.test(reason)) return reason;
  if (!is('checkout', 'pass')) return 'The journey opened no checkout.';
  const last = calls.findLast(({ scenario }) => scenario === 'journey');
  const isHandedOver = is('ready', 'pass') && readResource(last?.payload).status === 'requires_escalation';
  if (isHandedOver && !reason.includes('--discount-code')) return "The buyer pays on the store's own page.";
  return is('order', 'fail') && !is('order', 'pass') && reason.includes('--allow-purchase')
    ? 'The order failed.'
    : reason;
}
