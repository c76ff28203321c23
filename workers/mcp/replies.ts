import type { CallReply } from '../contract/call.ts';
import type { Failure } from '../contract/common.ts';
import type { DiscoverReply, Note } from '../contract/discover.ts';
import type { Tool, ToolsReply } from '../contract/tools.ts';
import { fixLine } from '../core/reporters/brief.ts';
import {
  BUDGET,
  joinLines,
  type Lines,
  listed,
  sizeOf,
  UNTRUSTED_NOTICE,
  untrusted,
  withinBudget,
} from '../core/reporters/for-model.ts';
import { ownerLabel } from '../core/reporters/owners.ts';
import { shortJson } from '../core/reporters/short-json.ts';
import { invalidField } from '../core/request-error.ts';
import { defaultImpact, type RuleInfo } from '../core/rules/rule.ts';
import { valuesAt } from '../core/tests/expect.ts';
import { formatCount, plural } from '../core/text.ts';
import { specUrl } from '../core/ucp/spec-pages.ts';

const MAX_NOTES = 3;

function failureLines(failure: Failure | undefined): Lines {
  if (!failure) return [];
  return [`Failure ${failure.code}: ${untrusted(failure.message, 600)}`, `  Fix: ${untrusted(failure.fix, 600)}`];
}

function noteLines(label: string, notes: readonly Note[]): Lines {
  return [
    ...notes.slice(0, MAX_NOTES).map(({ code, message, fix }) => `${label} ${code}: ${untrusted(`${message} ${fix}`)}`),
    notes.length > MAX_NOTES && `${label}: ${notes.length - MAX_NOTES} more left out.`,
  ];
}

export function discoverText({ ok, failure, version, health, endpoints, capabilities, advice }: DiscoverReply): string {
  const places = [...new Set(endpoints.map(({ transport, url }) => [transport, url].filter(Boolean).join(' ')))];
  const names = capabilities.map(({ name, status }) => (status === 'active' ? name : `${name} (${status})`));
  const withStatus = (wanted: string): NonNullable<typeof health>['checks'] =>
    health?.checks.filter(({ status }) => status === wanted) ?? [];
  return withinBudget({
    head: [
      ok ? 'The profile was read.' : 'The profile could not be read.',
      health && `Grade ${health.grade}: ${health.passed} of ${plural(health.total, 'check')} passed.`,
      UNTRUSTED_NOTICE,
      ...failureLines(failure),
      version && `Version: ${untrusted(version, 40)}`,
      places.length > 0 && `Endpoints: ${untrusted(places.join(', '), 600)}`,
      names.length > 0 && `Capabilities: ${untrusted(names.join(', '), 1000)}`,
    ],
    items: [...withStatus('fail'), ...withStatus('warn')],
    show: ({ id, status, detail, path, fix, owner }) => [
      `${status} profile-${id}${owner ? ` (${ownerLabel(owner)})` : ''}`,
      `  ${untrusted(detail)}`,
      path && `  At: ${untrusted(path, 120)}`,
      fix && fixLine(`profile-${id}`, fix),
    ],
    leftOut: (rest) => `Left out: ${listed(rest.map(({ id }) => `profile-${id}`))}.`,
    foot: noteLines('Advice', advice),
  });
}

function toolLine({ name, effect, needs = 'nothing', quality }: Tool): string {
  const permission = needs === 'nothing' ? '' : needs === 'allow_tools' ? ', effect unknown' : ', needs permission';
  return `${untrusted(name, 100)} ${effect}${permission}, grade ${quality.grade}`;
}

export function toolsText({ failure, transport, quality, tools, advice }: ToolsReply): string {
  const over = transport ? ` over ${transport.toUpperCase()}` : '';
  const graded = quality
    ? ` Their schemas get grade ${quality.grade}, and cost ${formatCount(quality.tokens)} tokens.`
    : '';
  return withinBudget({
    head: [`${plural(tools.length, 'tool')}${over}.${graded}`, UNTRUSTED_NOTICE, ...failureLines(failure)],
    items: tools,
    show: (tool) => [`${toolLine(tool)}: ${untrusted(tool.description, 160)}`],
    leftOut: (rest) =>
      `Left out: ${plural(rest.length, 'tool')}: ${untrusted(rest.map(({ name }) => name).join(', '), 550)}`,
    foot: [...noteLines('Advice', advice), tools.length > 0 && 'Give `tool` for the schema of one, and its flaws.'],
  });
}

export function oneToolText(reply: ToolsReply, name: string): string {
  const tool = reply.tools.find((each) => each.name === name);
  if (!tool && reply.failure) return toolsText(reply);
  if (!tool) throw invalidField('tool', 'The store lists no such tool. Leave `tool` out to see those that it does.');
  return withinBudget({
    head: [
      UNTRUSTED_NOTICE,
      toolLine(tool),
      `Description: ${untrusted(tool.description, 500)}`,
      `Input schema: ${shortJson(tool.input_schema, 4800)}`,
    ],
    items: tool.quality.findings,
    show: ({ severity, rule, path, message, fix }) => [
      `${severity} ${rule}: ${untrusted(`${message} At ${path}. ${fix}`, 400)}`,
    ],
    leftOut: (rest) => `Left out: ${plural(rest.length, 'flaw')}.`,
  });
}

export function callText(reply: CallReply, select: string | undefined): string {
  const { ok, failure, transport, fallback, problems, advice, payload, result } = reply;
  const over = transport ? ` over ${transport.toUpperCase()}` : '';
  const head = joinLines([
    `${ok ? 'The store answered' : 'The call failed'}${over}.`,
    UNTRUSTED_NOTICE,
    ...failureLines(failure),
    fallback && `MCP failed first: ${untrusted(fallback.reason, 200)}`,
    ...noteLines('Problem', problems),
    ...noteLines('Advice', advice),
  ]);
  const whole = payload ?? result ?? null;
  if (whole === null) return head;
  const shown = shortJson(select ? valuesAt(select, whole) : whole, BUDGET - 300 - sizeOf(head));
  return `${head}\n${select ? 'Selected' : 'Payload'}: ${shown}`;
}

export function ruleText(rule: RuleInfo): string {
  const { id, title, severity, impact = defaultImpact(severity), practical, since, page = 'overview' } = rule;
  const explains = [...(rule.explains ?? []), ...(rule.explainsInPlace ?? [])];
  return joinLines([
    `${id} passes when: ${title}.`,
    `Severity: ${severity}. Impact: ${impact}.`,
    rule.why && `Why: ${rule.why}`,
    `Fix: ${rule.fix}`,
    practical && 'The specification does not spell this out, but agents fail without it.',
    since && `It applies from UCP ${since}.`,
    rule.capability && `It applies to a store with ${rule.capability}.`,
    explains.length > 0 && `When it fails, these may fail because of it: ${listed(explains)}.`,
    `Specification: ${specUrl(since && since > '2026-08-25' ? since : '2026-08-25', page)}`,
    `To check it alone, call audit with only_rules: ["${id}"].`,
  ]);
}
