import type { AuditReport, Finding, Verdict } from '../../contract/audits.ts';
import type { Exchange, Owner } from '../../contract/common.ts';
import type { TestReport } from '../../contract/tests.ts';
import { describeChange } from '../audit/replay/causes.ts';
import type { ReplayReport } from '../audit/replay/replay.ts';
import { listTransports, plural } from '../text.ts';
import { ownersLine } from './owners.ts';
import { fixFirst, gradeWords, headline, isNewError, leftBehind, tally } from './summary.ts';

/** One line of a run's results: a finding, a test, a store among many, or a change. */
export interface Result {
  /** What kind of result it is, such as a rule's id. */
  id: string;
  name: string;
  status: 'pass' | 'fail' | 'inconclusive' | 'warning' | 'known';
  message: string;
  details: string[];
  place?: { file: string; line: number };
  fingerprint?: string;
  link?: string;
  owner?: Owner;
  exchange?: Exchange;
}

/** What the formats that are not an audit's own are written from. */
export interface Results {
  title: string;
  verdict: Verdict;
  summary: string;
  results: Result[];
}

export function counted(results: readonly Result[], noun: string): string {
  const count = (wanted: string): number => results.filter(({ status }) => status === wanted).length;
  const unsure = count('inconclusive') > 0 ? `, ${count('inconclusive')} inconclusive` : '';
  return `${plural(results.length, noun)}: ${count('pass')} passed, ${count('fail')} failed${unsure}.`;
}

function withLeftBehind(summary: string, report: Pick<AuditReport, 'left_behind'>): string {
  return report.left_behind.length > 0 ? `${summary} Left in the store: ${leftBehind(report)}.` : summary;
}

function resultOfFinding({
  rule,
  title,
  severity,
  known,
  message,
  fix,
  reproduce,
  fingerprint,
  spec,
  owner,
}: Finding): Result {
  const status = known ? 'known' : severity === 'error' ? 'fail' : 'warning';
  return {
    id: rule,
    name: title,
    status,
    message,
    details: [...(owner ? [owner.note] : []), `Fix: ${fix}`, `Reproduce: ${reproduce}`],
    owner,
    fingerprint,
    link: spec,
  };
}

export function resultsOfAudit(report: AuditReport): Results {
  const { verdict, domain, findings, note } = report;
  const results = findings.map(resultOfFinding);
  // A file with no error in it would read as a pass.
  if (verdict !== 'pass' && !results.some(({ status }) => status === 'fail'))
    results.unshift({
      id: 'verdict',
      name: 'The audit passes',
      status: verdict,
      message: note ?? headline(report),
      details: [],
    });
  return {
    title: `Audit of ${domain}: ${gradeWords(report)}`,
    verdict,
    summary: `${headline(report)}. ${tally(report)}. ${ownersLine(report.commerce_platform, findings)}`.trim(),
    results,
  };
}

/** One result for each store; or with `findings`, one for each finding. */
export function resultsOfStores(verdict: Verdict, reports: readonly AuditReport[], { findings = false } = {}): Results {
  const stores = reports.map((report, index): Result => {
    const first = fixFirst(report);
    const details = [
      first && `Fix first: ${first}`,
      report.note,
      ownersLine(report.commerce_platform, report.findings) || null,
      withLeftBehind(`${tally(report)}.`, report),
    ].filter((line) => typeof line === 'string');
    return {
      id: 'audit',
      name: `${index + 1}. ${report.domain}: ${gradeWords(report)}`,
      status: report.verdict,
      message: `${headline(report)}.`,
      details,
    };
  });
  const found = reports.flatMap((report) =>
    resultsOfAudit(report).results.map((result) => ({
      ...result,
      message: `${report.domain}: ${result.message}`,
      fingerprint: result.fingerprint && `${report.domain} ${result.fingerprint}`,
    })),
  );
  return {
    title: `Audit of ${plural(reports.length, 'store')}`,
    verdict,
    summary: counted(stores, 'store'),
    results: findings ? found : stores,
  };
}

export function resultsOfTests(report: TestReport): Results {
  const results = report.tests.map(
    ({ name, verdict, reason, file, line, transports, findings, exchange_id }): Result => {
      const errors = findings.filter(isNewError);
      return {
        id: 'scenario',
        name,
        status: verdict,
        message: reason ?? `Passed over ${listTransports(transports)}.`,
        details: errors.flatMap(({ rule, message, fix, owner }) => [
          ...(reason?.includes(message) ? [] : [`${message} (${rule})`]),
          ...(owner ? [owner.note] : []),
          `Fix: ${fix}`,
        ]),
        place: { file, line },
        exchange: report.exchanges.find(({ id }) => id === exchange_id),
      };
    },
  );
  return {
    title: `Tests of ${report.domain}`,
    verdict: report.verdict,
    summary: withLeftBehind(counted(results, 'test'), report),
    results,
  };
}

export function tallyOfReplay({ steps }: ReplayReport): string {
  const count = (wanted: string): number => steps.filter(({ status }) => status === wanted).length;
  return `${plural(steps.length, 'step')}: ${count('same')} the same, ${count('changed')} changed, ${count('skipped')} skipped`;
}

export function resultsOfReplay(report: ReplayReport): Results {
  const { domain, causes, failure, interrupted } = report;
  const summary = `${tallyOfReplay(report)}.`;
  const verdict = report.ok ? 'pass' : interrupted && causes.length === 0 ? 'inconclusive' : 'fail';
  const results = causes.map(({ summary: message, changes }): Result => {
    const details = changes.map((change) => `${change.member}: ${describeChange(change)}`);
    return { id: 'changed', name: changes[0]?.member ?? '', status: 'fail', message, details };
  });
  if (results.length === 0 || failure) {
    const message = failure
      ? `${failure.message} ${failure.fix}`
      : interrupted
        ? 'The replay was interrupted.'
        : 'Nothing changed.';
    results.push({ id: 'replay', name: 'The replay', status: verdict, message, details: [] });
  }
  return { title: `Replay at ${domain}`, verdict, summary: withLeftBehind(summary, report), results };
}
