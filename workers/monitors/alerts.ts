import type { Grade } from '../contract/common.ts';
import type { AlertPayload, AlertType, MonitorResult, MonitorState } from '../contract/monitors.ts';
import { toJson } from '../core/json-text.ts';
import { isWorse } from '../core/rules/grade.ts';
import { clip } from '../core/text.ts';

/** A check's result beside what was known before it. */
export interface Transition {
  was: MonitorState;
  /** Of the last check that passed at the same depth. */
  previousGrade: Grade | null;
  result: Pick<MonitorResult, 'ok' | 'grade' | 'failure' | 'changes' | 'checked_at' | 'reason' | 'report_id'>;
}

/** One alert for each event. Going down explains everything else, and a breaking change explains a lower grade. */
export function alertsFor({ was, previousGrade, result }: Transition): AlertType[] {
  if (!result.ok && was !== 'down') return ['down'];
  const alerts: AlertType[] = result.ok && was === 'down' ? ['recovered'] : [];
  if (result.changes.some(({ breaking }) => breaking)) alerts.push('breaking_change');
  else if (result.grade && previousGrade && isWorse(result.grade, previousGrade)) alerts.push('grade_dropped');
  return alerts;
}

function summarise(type: AlertType, domain: string, { previousGrade, result }: Transition): string {
  switch (type) {
    case 'down':
      return `${domain} is down. ${result.failure?.message ?? ''}`.trim();
    case 'recovered':
      return `${domain} has recovered${result.grade ? `, with grade ${result.grade}` : ''}.`;
    case 'grade_dropped':
      return `${domain} dropped from grade ${previousGrade} to ${result.grade}. ${result.reason ?? ''}`.trim();
    case 'breaking_change':
      return `${domain} made a change that can break agents.`;
    case 'test':
      return `This is a test of the alerts for ${domain}.`;
  }
}

export function alertPayload(
  type: AlertType,
  monitor: { id: string; domain: string; url: string },
  transition: Transition,
): AlertPayload {
  const { grade, failure = null, changes, checked_at, report_id } = transition.result;
  const summary = summarise(type, monitor.domain, transition);
  const report = report_id && { report_url: `${monitor.url}/reports/${report_id}` };
  const about = { monitor_id: monitor.id, domain: monitor.domain, url: monitor.url, ...report };
  return {
    type,
    timestamp: checked_at,
    data: { ...about, summary, grade, previous_grade: transition.previousGrade, failure, changes },
  };
}

const SLACK_HOST = /^hooks\.slack(?:-gov)?\.com$/;
const SLACK_CHANGES = 10;
const SLACK_ICONS: Record<AlertType, string> = {
  down: ':red_circle:',
  recovered: ':large_green_circle:',
  grade_dropped: ':small_red_triangle_down:',
  breaking_change: ':warning:',
  test: ':wave:',
};

/** Slack reads `<…>` as a link or a mention, and a store must be able to write neither. */
function escapeForSlack(text: string): string {
  return clip(text, 500).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;').replace(/\s+/g, ' ');
}

function slackText({ type, data }: AlertPayload): string {
  const unlisted = data.changes.length - SLACK_CHANGES;
  return [
    `${SLACK_ICONS[type]} ${escapeForSlack(data.summary)}`,
    ...(data.failure ? [`*Fix:* ${escapeForSlack(data.failure.fix)}`] : []),
    ...data.changes.slice(0, SLACK_CHANGES).map(({ message }) => `• ${escapeForSlack(message)}`),
    ...(unlisted > 0 ? [`• And ${unlisted} more.`] : []),
    ...(data.report_url ? [`<${data.report_url}|Read the report>`] : []),
    `<${data.url}|Open the monitor>`,
  ].join('\n');
}

/** What is posted to a webhook: the payload itself, or for Slack a message that people can read. */
export function webhookBody(hostname: string, payload: AlertPayload): string {
  return toJson(SLACK_HOST.test(hostname) ? { text: slackText(payload), unfurl_links: false } : payload);
}
