import { html } from 'hono/html';
import type { AuditReport, Finding, JourneyStep } from '../../contract/audits.ts';
import type { Exchange } from '../../contract/common.ts';
import { toCurl } from '../http/curl.ts';
import { fromJson, toJson } from '../json-text.ts';
import { clip, formatCount } from '../text.ts';
import { exchangesOf, requestLine } from './evidence.ts';
import { STYLE } from './html-style.ts';
import { ownersLine } from './owners.ts';
import type { Results } from './results.ts';
import { harmless, type Markup } from './sanitise.ts';
import {
  alsoFails,
  bySeverity,
  byTransport,
  circumstances,
  coverageLine,
  fixedLine,
  fixFirst,
  gradeWords,
  headline,
  heaviest,
  IMPACT_NAMES,
  leftBehind,
  STATUS_NAMES,
  STEP_NAMES,
  splitNotChecked,
  tally,
  whereSeen,
} from './summary.ts';

/** The file runs no script and loads nothing, wherever it is opened. */
export const HTML_POLICY = "default-src 'none'; style-src 'unsafe-inline'";

const MARKS = { pass: '✓', fail: '✗', skip: '–', error: '✗', warning: '!', info: 'i' } as const;
const SHOWN_BODY_LENGTH = 20_000;

function mark(verdict: keyof typeof MARKS, name: string): Markup {
  return html`<b class="${verdict}" role="img" aria-label="${name}">${MARKS[verdict]}</b>`;
}

function prose(text: string): Markup[] {
  return text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : html`${part}`));
}

function indented(body: string): string {
  try {
    return body.length > SHOWN_BODY_LENGTH ? body : toJson(fromJson(body), null, 2);
  } catch {
    return body;
  }
}

function exchangeFold(exchange: Exchange): Markup {
  const { response } = exchange;
  const headers = Object.entries(response?.headers ?? {}).map(([name, value]) => `${name}: ${value}\n`);
  const reply = response && `HTTP ${response.status}\n${headers.join('')}\n${indented(response.body)}`;
  return html`<details><summary><code>${requestLine(exchange)}</code></summary>
<pre>${clip(toCurl(exchange), SHOWN_BODY_LENGTH)}</pre><pre>${clip(reply ?? 'No response came.', SHOWN_BODY_LENGTH)}</pre></details>`;
}

function findingCard(finding: Finding, exchanges: readonly Exchange[]): Markup {
  const { severity, impact, rule, title, message, path, fix, spec, consequences, reproduce, owner } = finding;
  const place = path === '$' ? whereSeen(finding) && 'Seen' : html`At <code>${path}</code>`;
  return html`<article class="card">
<h3>${mark(severity, severity)} ${prose(message)}</h3>
<p class="muted"><code>${rule}</code> (${IMPACT_NAMES[impact]}). Expected: ${prose(title)}.</p>
${owner && html`<p><b>${owner.note}</b></p>`}
<p><b>Fix</b> ${prose(fix)} <a href="${spec}" rel="noreferrer">Specification</a></p>
${consequences.length > 0 && html`<p><b>Also breaks</b> ${prose(alsoFails(finding))}</p>`}
<p class="muted">${place} ${whereSeen(finding)}</p>
<pre>${reproduce}</pre>
${exchangesOf(finding, exchanges).map(exchangeFold)}</article>\n`;
}

function lane([transport, steps]: [string, JourneyStep[]]): Markup {
  const items = steps.map(
    ({ step, status, detail }) =>
      html`<li>${mark(status, STATUS_NAMES[status])} <span><b>${STEP_NAMES[step]}</b> <span class="muted">${prose(detail)}</span></span></li>\n`,
  );
  return html`<div class="card"><h3>${transport}</h3><ul>${items}</ul></div>`;
}

function costSection({ tokens, tools, method }: AuditReport['cost']): Markup {
  const rows = tools.map(
    (tool) =>
      html`<tr><td class="figure"><code>${clip(tool.name, 24)}</code></td><td class="figure">${formatCount(tool.tokens)}</td><td class="muted"><code>${heaviest(tool)}</code></td></tr>\n`,
  );
  return html`<h2>Token cost: about ${formatCount(tokens)}</h2>
<div class="card"><table><tr><th>Reply</th><th>Tokens</th><th>Heaviest fields</th></tr>${rows}</table><p class="muted">${method}</p></div>`;
}

function ruleFold(title: string, rules: readonly { rule: string; title: string; reason?: string }[]): Markup | false {
  const items = rules.map(
    (rule) =>
      html`<li>${prose(rule.title)} <span class="muted"><code>${rule.rule}</code> ${prose(rule.reason ?? '')}</span></li>\n`,
  );
  return (
    items.length > 0 &&
    html`<details class="card"><summary>${title} (${items.length})</summary><ul>${items}</ul></details>`
  );
}

function page(title: string, body: Markup): string {
  const document = html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${HTML_POLICY}">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
${body}
</body>
</html>
`;
  return harmless(`${document}`);
}

export function htmlReport(report: AuditReport, exchanges: readonly Exchange[]): string {
  const { domain, grade, journey, cost, disabled_rules } = report;
  const first = fixFirst(report);
  const owners = ownersLine(report.commerce_platform, report.findings);
  const [unchecked, inapplicable] = splitNotChecked(report);
  const sections = bySeverity(report.findings).map(
    ([heading, findings]) => html`<h2>${heading}</h2>\n${findings.map((finding) => findingCard(finding, exchanges))}`,
  );
  const body = html`<header><div class="grade ${grade ?? 'skip'}" role="img" aria-label="${grade ? `Grade ${grade}` : 'No grade'}">${grade ?? '?'}</div>
<div><p><code>${domain}</code></p><h1>${headline(report)}</h1>${first && html`<p><b>Fix first:</b> ${prose(first)}</p>`}<p class="muted">${tally(report)}. ${circumstances(report)}.</p></div></header>
<main>
${report.note && html`<div class="card"><p>${prose(report.note)}</p></div>`}
${owners && html`<div class="card"><p>${prose(owners)}</p></div>`}
${journey.length > 0 && html`<h2>Journey</h2><div class="lanes">${byTransport(journey).map(lane)}</div>`}
${sections}
${cost.tools.length > 0 && costSection(cost)}
${report.fixed.length > 0 && html`<p><b>Fixed since the baseline:</b> ${fixedLine(report)}</p>`}
<h2>Coverage</h2>
<p>${prose(coverageLine(report))}</p>
${ruleFold('Passed', report.passed)}
${ruleFold('Not checked', unchecked)}
${ruleFold('Not applicable', inapplicable)}
${disabled_rules.length > 0 && html`<p><b>Switched off:</b> ${disabled_rules.join(', ')}</p>`}
${report.left_behind.length > 0 && html`<p><b>Left in the store:</b> ${leftBehind(report)}</p>`}
</main>
<footer class="muted">Audited by Cartwright at ${report.started_at}</footer>`;
  return page(`Audit of ${domain}: ${gradeWords(report)}`, body);
}

const RESULT_MARKS = { pass: 'pass', fail: 'fail', inconclusive: 'skip', warning: 'warning', known: 'info' } as const;

export function htmlResults({ title, summary, results }: Results): string {
  const cards = results.map(
    ({ name, status, message, details, place, exchange }) => html`<article class="card">
<h2>${mark(RESULT_MARKS[status], status)} ${name}</h2>
${place && html`<p class="muted"><code>${place.file}:${place.line}</code></p>`}
${[message, ...details].map((line) => html`<p>${prose(line)}</p>`)}
${exchange && exchangeFold(exchange)}</article>\n`,
  );
  return page(
    title,
    html`<header><div><h1>${title}</h1><p class="muted">${summary}</p></div></header>\n<main>${cards}</main>`,
  );
}
