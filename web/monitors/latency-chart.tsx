import type { VNode } from 'preact';
import type { Beat } from '../../workers/contract/monitors.ts';
import { plural } from '../../workers/core/text.ts';
import { formatDuration } from '../lib/format.ts';
import { describeBeat } from './standing.tsx';
import './latency-chart.css';

/** A short history takes part of the width, so that two checks do not make two slabs. */
const MIN_COLUMNS = 30;

/** The next 1, 2 or 5 times a power of ten. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}

/** One column for each check, oldest first. A failed check has no latency, and is hatched from top to bottom. */
export function LatencyChart({ beats }: { beats: Beat[] }): VNode {
  const times = beats
    .filter(({ ok }) => ok)
    .map((beat) => beat.latency_ms)
    .sort((a, b) => a - b);
  const middle = times.slice(Math.floor((times.length - 1) / 2), Math.floor(times.length / 2) + 1);
  const median = middle.length > 0 ? middle.reduce((a, b) => a + b) / middle.length : undefined;
  const slowest = times.at(-1) ?? 0;
  const top = roundUp(Math.max(slowest, 10));
  const summary =
    median === undefined
      ? 'No check has passed'
      : `Median ${formatDuration(median)}, slowest ${formatDuration(slowest)}`;
  return (
    <figure class="latency-chart small muted">
      <div class="latency-chart-axis num" aria-hidden="true">
        <span>{formatDuration(top)}</span>
        <span>0</span>
      </div>
      <div class="latency-chart-plot" role="img" aria-label={`Latency of each check. ${summary}.`}>
        {beats.map((beat, index) => (
          <div
            key={index}
            title={describeBeat(beat)}
            data-ok={beat.ok}
            style={{ width: `${100 / Math.max(beats.length, MIN_COLUMNS)}%` }}
          >
            <span style={{ height: `${beat.ok ? (beat.latency_ms / top) * 100 : 100}%` }} />
          </div>
        ))}
      </div>
      <figcaption class="row between">
        <span>Latency, last {plural(beats.length, 'check')}</span>
        <span>{summary}</span>
      </figcaption>
    </figure>
  );
}
