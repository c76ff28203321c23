import { expect, it } from 'vitest';
import { alertPayload, alertsFor, type Transition, webhookBody } from '../../../workers/monitors/alerts.ts';

const breaking = { kind: 'tool_removed', message: 'The tool <!channel> & co was removed.', breaking: true };
const harmless = { kind: 'tool_added', message: 'A tool was added.', breaking: false };

function transition(was: string, previousGrade: string | null, grade: string | null, changes: object[] = []) {
  return { was, previousGrade, result: { ok: grade !== null, grade, changes, checked_at: '' } } as Transition;
}

it.each([
  [transition('pending', null, 'C'), []],
  [transition('pending', null, null), ['down']],
  [transition('up', 'A', null, [breaking]), ['down']],
  [transition('down', 'A', null), []],
  [transition('down', 'A', null, [breaking]), ['breaking_change']],
  [transition('down', 'A', 'A'), ['recovered']],
  [transition('down', 'A', 'A', [breaking]), ['recovered', 'breaking_change']],
  [transition('up', 'A', 'B'), ['grade_dropped']],
  [transition('up', 'A', 'F', [breaking]), ['breaking_change']],
  [transition('up', 'B', 'B', [harmless]), []],
  [transition('up', 'B', 'A'), []],
])('%j raises %j', (given, alerts) => {
  expect(alertsFor(given)).toEqual(alerts);
});

it('says why a grade dropped, and links to the report', () => {
  const monitor = { id: 'mon_1', domain: 'shop.example.com', url: 'https://cartwright.example.com/monitors/mon_1' };
  const dropped = transition('up', 'A', 'D');
  Object.assign(dropped.result, { reason: 'The total is wrong.', report_id: '7' });
  const { text } = JSON.parse(webhookBody('hooks.slack.com', alertPayload('grade_dropped', monitor, dropped)));
  expect(text).toContain(`from grade A to D. The total is wrong.\n<${monitor.url}/reports/7|Read the report>`);
});

it("gives Slack a readable message in which the store's text can mention no one", () => {
  const monitor = { id: 'mon_1', domain: 'shop.example.com', url: 'https://cartwright.example.com/monitors/mon_1' };
  const payload = alertPayload('breaking_change', monitor, transition('up', 'A', 'A', [breaking]));
  expect(JSON.parse(webhookBody('hooks.slack.com', payload)).text.split('\n')).toEqual([
    ':warning: shop.example.com made a change that can break agents.',
    '• The tool &lt;!channel&gt; &amp; co was removed.',
    `<${monitor.url}|Open the monitor>`,
  ]);
  expect(JSON.parse(webhookBody('hooks.slack.com.example.com', payload))).toEqual(payload);
});
