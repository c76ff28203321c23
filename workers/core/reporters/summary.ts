import type { AuditReport, Finding, JourneyStep } from '../../contract/audits.ts';
import { formatCount, plural } from '../text.ts';

// What every form of the report says, so that they cannot disagree.

export const STEP_NAMES: Record<JourneyStep['step'], string> = {
  search: 'Search',
  product: 'Product',
  cart: 'Cart',
  checkout: 'Checkout',
  details: 'Buyer details',
  shipping: 'Shipping',
  ready: 'Ready to pay',
  order: 'Order',
};

export const STATUS_NAMES = { pass: 'Passed', fail: 'Failed', skip: 'Skipped' } as const;

const SEVERITY_HEADINGS = { error: 'Errors', warning: 'Warnings', info: 'Notes' } as const;

/** The answer to "can an agent buy here?". */
export function headline({ verdict, failure, journey }: Pick<AuditReport, 'verdict' | 'failure' | 'journey'>): string {
  if (verdict === 'inconclusive') return 'The audit could not tell whether an agent can buy here';
  if (failure) return 'The store could not be audited';
  const stuck = journey.find(({ status }) => status === 'fail');
  const works = journey.find(({ step, status }) => step === 'ready' && status === 'pass');
  if (!works) {
    return stuck ? `An agent gets stuck at: ${STEP_NAMES[stuck.step]}` : 'The audit could not try a purchase';
  }
  if (stuck)
    return `An agent can reach payment, but over ${stuck.transport.toUpperCase()} is stuck at: ${STEP_NAMES[stuck.step]}`;
  return verdict === 'pass' ? 'An agent can buy here' : 'An agent can buy here, but there are errors to fix';
}

export function gradeWords({ grade }: Pick<AuditReport, 'grade'>): string {
  return grade ? `grade ${grade}` : 'inconclusive';
}

export function tally(report: Pick<AuditReport, 'findings' | 'passed' | 'not_checked'>): string {
  const count = (wanted: string): number => report.findings.filter(({ severity }) => severity === wanted).length;
  const counts = [plural(count('error'), 'error'), plural(count('warning'), 'warning')];
  return [...counts, `${report.passed.length} passed`, `${report.not_checked.length} not checked`].join(', ');
}

export function circumstances(report: Pick<AuditReport, 'version' | 'requests' | 'duration_ms'>): string {
  const effort = `${plural(report.requests, 'request')} in ${(report.duration_ms / 1000).toFixed(1)} s`;
  return report.version ? `UCP ${report.version}, ${effort}` : effort;
}

export function bySeverity(findings: readonly Finding[]): [heading: string, findings: Finding[]][] {
  return Object.entries(SEVERITY_HEADINGS).flatMap(([wanted, heading]): [string, Finding[]][] => {
    const found = findings.filter(({ severity }) => severity === wanted);
    return found.length > 0 ? [[heading, found]] : [];
  });
}

export function byTransport(journey: readonly JourneyStep[]): [name: string, steps: JourneyStep[]][] {
  const transports = [...new Set(journey.map(({ transport }) => transport))];
  return transports.map((name) => [name.toUpperCase(), journey.filter(({ transport }) => transport === name)]);
}

/** A rule's title says what should be so, which beside a finding would read as praise. */
export function titleOf({ title }: Finding): string {
  return `Not met: ${title}`;
}

/** Such as "over MCP and REST, 3 times". Empty for something seen once in the profile. */
export function whereSeen({ transports, occurrences }: Finding): string {
  const over = transports.length > 0 && `over ${transports.map((name) => name.toUpperCase()).join(' and ')}`;
  return [over, occurrences > 1 && `${occurrences} times`].filter(Boolean).join(', ');
}

export function heaviest({ heaviest_fields }: AuditReport['cost']['tools'][number]): string {
  return heaviest_fields.map(({ path, tokens }) => `${path} (${formatCount(tokens)})`).join(', ');
}

export function leftBehind({ left_behind }: Pick<AuditReport, 'left_behind'>): string {
  return left_behind.map(({ kind, id }) => `${kind} ${id}`).join(', ');
}
