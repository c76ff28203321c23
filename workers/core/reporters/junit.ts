import { html } from 'hono/html';
import type { AuditReport, Finding, JourneyStep } from '../../contract/audits.ts';
import type { Exchange } from '../../contract/common.ts';
import { RULES } from '../audit/rules.ts';
import { requestLine } from './evidence.ts';
import type { Results } from './results.ts';
import { harmless, type Markup } from './sanitise.ts';
import { IMPACT_NAMES, isNewError, STEP_NAMES } from './summary.ts';

interface Case {
  name: string;
  outcome: 'passed' | 'failed' | 'error' | 'skipped';
  body?: Markup;
}

function describe(finding: Finding, exchanges: readonly Exchange[]): string {
  const exchange = exchanges.find(({ id }) => id === finding.exchange_id);
  const lines = [
    `${finding.known ? 'known ' : ''}${finding.severity} (${IMPACT_NAMES[finding.impact]}): ${finding.message}`,
    finding.owner?.note,
    `At: ${finding.path}`,
    exchange && `In: ${requestLine(exchange)}`,
  ];
  return [...lines, `Fix: ${finding.fix}`, `Reproduce: ${finding.reproduce}`, `Spec: ${finding.spec}`]
    .filter(Boolean)
    .join('\n');
}

function skipped(name: string, reason: string): Case {
  return { name, outcome: 'skipped', body: html`<skipped message="${reason}"/>` };
}

/** Only a new error fails a case, as only that makes `ok` false. Warnings are the case's output. */
function brokenRule(rule: string, report: AuditReport, exchanges: readonly Exchange[]): Case {
  const findings = report.findings.filter((finding) => finding.rule === rule);
  const error = findings.find(isNewError);
  const name = `${rule}: ${findings[0]?.title}`;
  const text = findings.map((finding) => describe(finding, exchanges)).join('\n\n');
  if (!error) return { name, outcome: 'passed', body: html`<system-out>${text}</system-out>` };
  return {
    name,
    outcome: 'failed',
    body: html`<failure type="${rule}" message="${error.message}">${text}</failure>`,
  };
}

/** One fault fails one case. The rules that fail because of it point there. */
function consequenceCases({ findings }: AuditReport): Case[] {
  const causes = new Map(findings.flatMap(({ rule, consequences }) => consequences.map((each) => [each, rule])));
  return RULES.flatMap(({ id, title }) =>
    causes.has(id) && !findings.some(({ rule }) => rule === id)
      ? skipped(`${id}: ${title}`, `Fails because of ${causes.get(id)}.`)
      : [],
  );
}

/** A failed step is also a finding, whose case is the one that fails. */
function stepCase({ step, transport, status, detail }: JourneyStep): Case {
  const name = `${STEP_NAMES[step]} over ${transport.toUpperCase()}`;
  return status === 'pass'
    ? { name, outcome: 'passed' }
    : skipped(name, status === 'fail' ? `Failed: ${detail}` : detail);
}

/** CI shows a file with no failure as green, so a verdict that no rule explains needs a case of its own. */
function verdictCases({ verdict, note, findings }: AuditReport): Case[] {
  if (verdict === 'pass' || findings.some(isNewError)) return [];
  return verdict === 'fail'
    ? [{ name: 'verdict', outcome: 'failed', body: html`<failure type="grade" message="${note}"/>` }]
    : [{ name: 'verdict', outcome: 'error', body: html`<error type="inconclusive" message="${note}"/>` }];
}

function counts(cases: readonly Case[]): Markup {
  const count = (wanted: string): number => cases.filter(({ outcome }) => outcome === wanted).length;
  return html`tests="${cases.length}" failures="${count('failed')}" errors="${count('error')}" skipped="${count('skipped')}"`;
}

function testcases(group: string, cases: readonly Case[]): Markup[] {
  return cases.map(({ name, body }) => html`    <testcase classname="${group}" name="${name}">${body}</testcase>\n`);
}

export function junitReport(report: AuditReport, exchanges: readonly Exchange[]): string {
  const verdict = verdictCases(report);
  const steps = report.journey.map(stepCase);
  const rules: Case[] = [
    ...[...new Set(report.findings.map(({ rule }) => rule))].map((rule) => brokenRule(rule, report, exchanges)),
    ...consequenceCases(report),
    ...report.passed.map(({ rule, title }): Case => ({ name: `${rule}: ${title}`, outcome: 'passed' })),
    ...report.not_checked.map(({ rule, title, reason }) => skipped(`${rule}: ${title}`, reason)),
  ];
  const totals = html`${counts([...verdict, ...steps, ...rules])} time="${(report.duration_ms / 1000).toFixed(3)}"`;
  const document = html`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Cartwright audit" ${totals}>
  <testsuite name="${report.domain}" ${totals} timestamp="${report.started_at.slice(0, 19)}">
    <properties>
      <property name="verdict" value="${report.verdict}"/>
      <property name="grade" value="${report.grade}"/>
      <property name="score" value="${report.score}"/>
      <property name="reached" value="${report.reached}"/>${report.commerce_platform && html`\n      <property name="commerce_platform" value="${report.commerce_platform.name}"/>`}
    </properties>
${testcases('cartwright.audit', verdict)}${testcases('cartwright.journey', steps)}${testcases('cartwright.rules', rules)}  </testsuite>
</testsuites>
`;
  return harmless(`${document}`);
}

export function junitResults({ title, results }: Results): string {
  const cases = results.map(({ id, name, status, message, details, place, exchange }): Case => {
    const text = [place && `${place.file}:${place.line}`, ...details, exchange && `In: ${requestLine(exchange)}`]
      .filter(Boolean)
      .join('\n');
    if (status === 'fail')
      return { name, outcome: 'failed', body: html`<failure type="${id}" message="${message}">${text}</failure>` };
    if (status !== 'inconclusive') return { name, outcome: 'passed' };
    return { name, outcome: 'error', body: html`<error type="inconclusive" message="${message}">${text}</error>` };
  });
  const document = html`<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Cartwright" ${counts(cases)}>
  <testsuite name="${title}" ${counts(cases)}>
${testcases('cartwright', cases)}  </testsuite>
</testsuites>
`;
  return harmless(`${document}`);
}
