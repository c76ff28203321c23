import type { ComponentChildren, VNode } from 'preact';
import type { Beat, MonitorDay, StatusPage } from '../../workers/contract/monitors.ts';
import { limits } from '../../workers/core/limits.ts';
import { plural } from '../../workers/core/text.ts';
import { DAY_MS } from '../../workers/core/time.ts';
import { formatDateTime, formatDuration } from '../lib/format.ts';
import { GradeBadge } from '../ui/grade.tsx';
import { Ago } from '../ui/time.tsx';
import { type Tone, Verdict } from '../ui/verdict.tsx';
import { formatUptime } from './words.ts';
import './standing.css';

type Standing = Omit<StatusPage, 'days'>;

const CHECKS_SHOWN = 30;
const STATES: Record<Standing['state'], [Tone, string]> = {
  up: ['pass', 'Up'],
  down: ['fail', 'Down'],
  pending: ['skip', 'Not checked yet'],
};

export function State({ monitor }: { monitor: Standing }): VNode {
  const [tone, word] = monitor.paused ? (['skip', 'Paused'] as const) : STATES[monitor.state];
  return (
    <span class="monitor-state" data-state={monitor.state}>
      <span aria-hidden="true">
        <Verdict status={tone} />
      </span>
      {word}
    </span>
  );
}

interface Mark {
  tone: Tone;
  title?: string;
}

/** A failure is a taller bar as well as a red one. */
function Strip({ label, marks }: { label: string; marks: Mark[] }): VNode {
  return (
    <div class="monitor-strip" role="img" aria-label={label}>
      {marks.map(({ tone, title }, index) => (
        <span key={index} data-tone={tone} title={title} />
      ))}
    </div>
  );
}

export function describeBeat({ ok, grade, latency_ms, checked_at }: Beat): string {
  return `${formatDateTime(checked_at)}: ${ok ? `${grade ? `grade ${grade}` : 'inconclusive'}, ${formatDuration(latency_ms)}` : 'down'}`;
}

export function RecentChecks({ recent }: { recent: Beat[] }): VNode {
  const blanks = Array<Mark>(Math.max(0, CHECKS_SHOWN - recent.length)).fill({ tone: 'skip' });
  const marks = recent.map((beat): Mark => ({ tone: beat.ok ? 'pass' : 'fail', title: describeBeat(beat) }));
  const passed = recent.filter(({ ok }) => ok).length;
  return (
    <Strip label={`${passed} of the last ${plural(recent.length, 'check')} passed`} marks={[...blanks, ...marks]} />
  );
}

export function Days({ days }: { days: MonitorDay[] }): VNode {
  const byDay = new Map(days.map((day) => [day.day, day]));
  const marks = Array.from({ length: limits.uptimeDays }, (_, index): Mark => {
    const date = new Date(Date.now() - (limits.uptimeDays - 1 - index) * DAY_MS).toISOString().slice(0, 10);
    const day = byDay.get(date);
    if (!day) return { tone: 'skip', title: `${date}: no checks` };
    const share = day.passed / day.checks;
    const title = `${date}: ${day.passed} of ${plural(day.checks, 'check')} passed`;
    return { tone: share === 1 ? 'pass' : share >= 0.95 ? 'warn' : 'fail', title };
  });
  const troubled = days.filter(({ checks, passed }) => passed < checks).length;
  return (
    <div class="stack tight">
      <Strip label={`A check failed on ${troubled} of ${plural(days.length, 'day')}`} marks={marks} />
      <p class="row between muted small">
        <span>{limits.uptimeDays} days ago</span>
        <span>Uptime by day</span>
        <span>Today</span>
      </p>
    </div>
  );
}

function Figure({ name, children }: { name: string; children: ComponentChildren }): VNode {
  return (
    <div>
      <dt class="eyebrow">{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

export function Figures({ monitor }: { monitor: Standing }): VNode {
  const last = monitor.recent.at(-1);
  return (
    <dl class="card monitor-figures">
      <Figure name="State">
        <State monitor={monitor} />
      </Figure>
      <Figure name="Grade">
        <GradeBadge grade={monitor.grade} />
      </Figure>
      <Figure name="Uptime, 30 days">{formatUptime(monitor.uptime)}</Figure>
      <Figure name="Latency">{last?.ok ? formatDuration(last.latency_ms) : '–'}</Figure>
      <Figure name="Last check">{last ? <Ago time={last.checked_at} /> : '–'}</Figure>
    </dl>
  );
}
