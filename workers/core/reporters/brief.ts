import type { AuditReport, Finding } from '../../contract/audits.ts';
import type { Exchange } from '../../contract/common.ts';
import { RULES } from '../audit/rules.ts';
import { asObject, isObject, tryParse } from '../json.ts';
import { toJson } from '../json-text.ts';
import { plural } from '../text.ts';
import { requestLine } from './evidence.ts';
import { joinLines, type Lines, listed, sizeOf, UNTRUSTED_NOTICE, untrusted, withinBudget } from './for-model.ts';
import { ownersTally } from './owners.ts';
import type { Result, Results } from './results.ts';
import { shortJson } from './short-json.ts';
import {
  circumstances,
  coverageLine,
  gradeWords,
  headline,
  IMPACT_NAMES,
  leftBehind,
  STEP_NAMES,
  tally,
  whereSeen,
} from './summary.ts';

/** With no more failures than this, each is shown with its exchange. */
const FEW_FAILURES = 2;
/** The most that one then takes. */
const FULL_BYTES = 4000;
const REPLY_BYTES = 1300;
/** With no more rules than this, each one's outcome is named. */
const FEW_RULES = 8;

/** A fix is ours only if it is the rule's own: one that was written for the occasion may quote the store. */
export function fixLine(rule: string, fix: string): string {
  return `  Fix: ${RULES.some((each) => each.id === rule && each.fix === fix) ? fix : untrusted(fix, 400)}`;
}

/** A reply's payload, or of a long one the member that the path leads into. */
function replyLine(body: string, path: string): string {
  const parsed = tryParse(body);
  const payload = asObject(asObject(parsed).result).structuredContent ?? parsed;
  if (!isObject(payload)) return `  Got: ${untrusted(body, REPLY_BYTES)}`;
  const [, member = ''] = /^\$\.(\w+)/.exec(path) ?? [];
  if (sizeOf(toJson(payload)) <= REPLY_BYTES || !Object.hasOwn(payload, member))
    return `  Got: ${shortJson(payload, REPLY_BYTES)}`;
  return `  Got, other members left out: ${shortJson({ [member]: payload[member] }, REPLY_BYTES)}`;
}

function exchangeLines(exchange: Exchange | undefined, inFull: boolean, path = '$'): Lines {
  if (!exchange) return [];
  const { request, response } = exchange;
  return [
    `  In: ${untrusted(requestLine(exchange), 160)}`,
    inFull && request.body && `  Sent: ${untrusted(request.body, 600)}`,
    inFull && response?.body && replyLine(response.body, path),
  ];
}

function findingLines(finding: Finding, exchanges: readonly Exchange[], inFull: boolean): Lines {
  const { rule, severity, known, impact, message, path, fix, consequences, exchange_id, owner } = finding;
  const facts = [IMPACT_NAMES[impact], whereSeen(finding), known && 'known from the baseline'].filter(Boolean);
  return [
    `${severity} ${rule} (${facts.join('; ')})`,
    `  ${untrusted(message, inFull ? 700 : 300)}`,
    path !== '$' && `  At: ${untrusted(path, 120)}`,
    fixLine(rule, fix),
    owner && `  ${owner.note}`,
    consequences.length > 0 && `  Also breaks: ${listed(consequences, 160)}`,
    ...exchangeLines(
      exchanges.find(({ id }) => id === exchange_id),
      inFull,
      path,
    ),
  ];
}

/** After a run of one rule, "no findings" must not pass for "fixed". */
function outcomeLines(report: AuditReport): Lines {
  const { passed, not_checked } = report;
  if (passed.length + not_checked.length > FEW_RULES) {
    const coverage = coverageLine(report);
    return [coverage && `Coverage: ${untrusted(coverage, 400)}`];
  }
  return [
    passed.length > 0 && `Passed: ${passed.map(({ rule }) => rule).join(', ')}`,
    ...not_checked.map(
      ({ rule, reason }) =>
        `Not checked, so not passed: ${rule} ${untrusted(reason, Math.min(400, 1000 / not_checked.length))}`,
    ),
  ];
}

/** An audit for a model: under 8 KB, the most harmful findings first. */
export function briefReport(report: AuditReport, exchanges: readonly Exchange[]): string {
  const { domain, verdict, grade, note, journey, findings, fixed, left_behind, disabled_rules } = report;
  const stuck = journey.filter(({ status }) => status === 'fail').slice(0, 2);
  const inFull = findings.length <= FEW_FAILURES;
  return withinBudget({
    head: [
      `Verdict: ${verdict}${grade ? `, ${gradeWords(report)}` : ''}. ${headline(report)}.`,
      `${tally(report)}. ${circumstances(report)}.`,
      UNTRUSTED_NOTICE,
      `Store: ${untrusted(domain, 120)}`,
      report.commerce_platform && `It runs on ${report.commerce_platform.name}. ${ownersTally(findings)}`,
      note && `Note: ${untrusted(note, 600)}`,
      ...stuck.map(
        ({ step, transport, detail }) =>
          `Stuck over ${transport.toUpperCase()} at ${STEP_NAMES[step]}: ${untrusted(detail, 250)}`,
      ),
    ],
    items: findings,
    show: (finding, room) => findingLines(finding, exchanges, inFull && room > FULL_BYTES),
    leftOut(rest) {
      const errors = rest.filter(({ severity }) => severity === 'error').length;
      const rules = listed([...new Set(rest.map(({ rule }) => rule))], 550);
      return `Left out: ${plural(rest.length, 'finding')}, with ${plural(errors, 'error')} among them. Their rules: ${rules}.`;
    },
    foot: [
      ...outcomeLines(report),
      fixed.length > 0 && `Fixed since the baseline: ${plural(fixed.length, 'finding')}.`,
      disabled_rules.length > 0 && `Switched off: ${listed(disabled_rules, 200)}.`,
      left_behind.length > 0 && `Left in the store: ${untrusted(leftBehind(report), 200)}`,
      findings.length > 0 && 'To see one rule in full, or check it again, name it in only_rules (--only).',
    ],
  });
}

const STATUS_ORDER: readonly Result['status'][] = ['fail', 'inconclusive', 'warning', 'known', 'pass'];

export function briefResults({ title, verdict, summary, results }: Results): string {
  const inFull = results.filter(({ status }) => status !== 'pass').length <= FEW_FAILURES;
  const why = ({ message, details, exchange }: Result): Lines => [
    `  ${untrusted(message, 500)}`,
    details.length > 0 && `  ${untrusted(joinLines(details), 500)}`,
    ...exchangeLines(exchange, inFull),
  ];
  return withinBudget({
    head: [`Verdict: ${verdict}.`, UNTRUSTED_NOTICE, untrusted(`${title}. ${summary}`, 600)],
    items: STATUS_ORDER.flatMap((wanted) => results.filter(({ status }) => status === wanted)),
    show: (result) => [
      `${result.status} ${untrusted(result.name, 160)}${result.place ? ` line ${result.place.line}` : ''}`,
      ...(result.status === 'pass' ? [] : why(result)),
    ],
    leftOut: (rest) =>
      `Left out: ${plural(rest.length, 'result')}, of which ${rest.filter(({ status }) => status === 'pass').length} passed.`,
  });
}
