import type { AuditReport, Finding, JourneyStep } from '../../contract/audits.ts';
import { clip, formatCount, listTransports, plural } from '../text.ts';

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

const SEVERITY_HEADINGS = {
  error: 'Errors',
  warning: 'Warnings',
  info: 'Notes',
  known: 'Known, from the baseline',
} as const;

function groupOf({ known, severity }: Finding): keyof typeof SEVERITY_HEADINGS {
  return known ? 'known' : severity;
}

export const IMPACT_NAMES: Record<Finding['impact'], string> = {
  blocks: 'stops a purchase',
  money: 'money at risk',
  privacy: 'personal data at risk',
  conformance: 'breaks the specification',
  advice: 'advice',
};

type Outline = Pick<AuditReport, 'verdict' | 'grade' | 'failure' | 'journey' | 'findings' | 'reached'>;

/** The answer to "can an agent buy here?", with how far the audit got. */
export function headline({ verdict, grade, failure, journey, findings, reached }: Outline): string {
  if (verdict === 'inconclusive' || grade === null) return 'The audit could not tell whether an agent can buy here';
  if (failure) return 'The store could not be audited';
  const stuck = journey.find(({ status }) => status === 'fail');
  const isReady = journey.some(({ step, status }) => step === 'ready' && status === 'pass');
  if (!isReady)
    return stuck
      ? `An agent gets stuck at: ${STEP_NAMES[stuck.step]}`
      : reached === 'checkout'
        ? 'An agent can open a checkout here, but only a purchase would show whether it can pay'
        : 'The audit could not try a purchase';
  const does = (impact: Finding['impact']): boolean =>
    findings.some((finding) => finding.severity === 'error' && finding.impact === impact);
  const howFar =
    reached === 'order'
      ? 'placed an order'
      : `reached payment${stuck?.step === 'order' ? '' : '; paying was not tried'}`;
  if (grade === 'F' && stuck?.step === 'order') return 'An agent gets stuck at: Order';
  if (grade === 'F' && does('blocks')) return `An agent cannot buy here (the audit went on regardless, and ${howFar})`;
  const atRisk = [does('money') && 'money', does('privacy') && 'personal data'].filter(Boolean);
  const flaws = [
    atRisk.length > 0 && `${atRisk.join(' and ')} ${atRisk.length > 1 ? 'are' : 'is'} at risk`,
    stuck && `over ${stuck.transport.toUpperCase()} it is stuck at: ${STEP_NAMES[stuck.step]}`,
    does('blocks') && 'not on every path',
    findings.some(({ severity }) => severity === 'error') && 'there are errors to fix',
  ];
  const flaw = flaws.find(Boolean);
  return `An agent can buy here${flaw ? `, but ${flaw}` : ''} (the audit ${howFar})`;
}

export function isNewError({ severity, known }: Finding): boolean {
  return severity === 'error' && !known;
}

/** The most harmful error that the store's own people can fix, of the new ones if there are any. */
export function fixFirst({ findings }: Pick<AuditReport, 'findings'>): string | undefined {
  const own = findings.filter(({ owner }) => owner?.party !== 'platform');
  const first = own.find(isNewError) ?? own.find(({ severity }) => severity === 'error');
  return first && clip(first.message, 240);
}

export function fixedLine({ fixed }: Pick<AuditReport, 'fixed'>): string {
  return fixed.map(({ rule, message }) => `${message ?? ''} (${rule})`.trim()).join(' ');
}

export function gradeWords({ grade, verdict }: Pick<AuditReport, 'grade' | 'verdict'>): string {
  return grade ? `grade ${grade}` : verdict === 'fail' ? 'failed' : 'inconclusive';
}

export function tally(report: Pick<AuditReport, 'findings' | 'passed' | 'not_checked'>): string {
  const count = (wanted: string): number => report.findings.filter((finding) => groupOf(finding) === wanted).length;
  const counts = [
    plural(count('error'), 'error'),
    plural(count('warning'), 'warning'),
    ...(count('known') > 0 ? [`${count('known')} known`] : []),
  ];
  const [unchecked, inapplicable] = splitNotChecked(report);
  const others = [`${report.passed.length} passed`, `${unchecked.length} not checked`];
  return [...counts, ...others, ...(inapplicable.length > 0 ? [`${inapplicable.length} not applicable`] : [])].join(
    ', ',
  );
}

type NotChecked = AuditReport['not_checked'];

export function splitNotChecked({
  not_checked,
}: Pick<AuditReport, 'not_checked'>): [unchecked: NotChecked, inapplicable: NotChecked] {
  return [not_checked.filter(({ applies }) => applies), not_checked.filter(({ applies }) => !applies)];
}

/** What was looked at, and the options that would have had more rules checked. Empty if there is nothing to say. */
export function coverageLine(
  report: Pick<AuditReport, 'not_checked'> & Partial<Pick<AuditReport, 'coverage'>>,
): string {
  const {
    products_checked: checked = 0,
    products_total: total = null,
    untested_capabilities: untested = [],
  } = report.coverage ?? {};
  const flags = splitNotChecked(report)[0].flatMap(({ reason }) => /(?<![\w-])--[a-z-]+/.exec(reason) ?? []);
  const options = [...new Set(flags)].map((flag) => `\`${flag}\` (${flags.filter((each) => each === flag).length})`);
  const sentences = [
    checked > 0 &&
      `${total === null ? plural(checked, 'product') : `${formatCount(checked)} of ${plural(total, 'product')}`} looked at.`,
    untested.length > 0 && `Declared but not tested: ${clip(untested.join(', '), 600)}.`,
    options.length > 0 && `More rules would be checked with ${options.join(', ')}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

export function circumstances(report: Pick<AuditReport, 'version' | 'requests' | 'duration_ms'>): string {
  const effort = `${plural(report.requests, 'request')} in ${(report.duration_ms / 1000).toFixed(1)} s`;
  return report.version ? `UCP ${report.version}, ${effort}` : effort;
}

export function bySeverity(findings: readonly Finding[]): [heading: string, findings: Finding[]][] {
  return Object.entries(SEVERITY_HEADINGS).flatMap(([wanted, heading]): [string, Finding[]][] => {
    const found = findings.filter((finding) => groupOf(finding) === wanted);
    return found.length > 0 ? [[heading, found]] : [];
  });
}

export function byTransport(journey: readonly JourneyStep[]): [name: string, steps: JourneyStep[]][] {
  const transports = [...new Set(journey.map(({ transport }) => transport))];
  return transports.map((name) => [name.toUpperCase(), journey.filter(({ transport }) => transport === name)]);
}

/** The rules that fail because of a finding. */
export function alsoFails({ consequences }: Finding): string {
  return consequences.map((rule) => `\`${rule}\``).join(', ');
}

/** Such as "over MCP and REST, 3 times". Empty for something seen once in the profile. */
export function whereSeen({ transports, occurrences }: Finding): string {
  const over = transports.length > 0 && `over ${listTransports(transports)}`;
  return [over, occurrences > 1 && `${occurrences} times`].filter(Boolean).join(', ');
}

export function heaviest({ heaviest_fields }: AuditReport['cost']['tools'][number]): string {
  return heaviest_fields.map(({ path, tokens }) => `${path} (${formatCount(tokens)})`).join(', ');
}

export function leftBehind({ left_behind }: Pick<AuditReport, 'left_behind'>): string {
  return left_behind.map(({ kind, id }) => `${kind} ${id}`).join(', ');
}
