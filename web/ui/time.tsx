import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../workers/core/time.ts';
import { formatDateTime } from '../lib/format.ts';

let ticker: ReturnType<typeof setInterval> | undefined;

/** Reading this redraws a component each second. One timer serves them all, and stops when none is left. */
const tick = signal(0, {
  watched: () => {
    ticker = setInterval(() => tick.value++, 1000);
  },
  unwatched: () => clearInterval(ticker),
});

function useNow(): number {
  void tick.value;
  return Date.now();
}

function clockFace(seconds: number): string {
  const hours = Math.floor(seconds / 3600);
  const minutes = Math.floor(seconds / 60) % 60;
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  return hours > 0 ? `${hours} h ${minutes} min` : `${minutes}:${String(seconds % 60).padStart(2, '0')}`;
}

export function Countdown({ until }: { until: string }): VNode {
  const seconds = Math.ceil((Date.parse(until) - useNow()) / 1000);
  if (Number.isNaN(seconds)) return <span>{until}</span>;
  return (
    <time class="num" role="timer" dateTime={until} title={formatDateTime(until)}>
      {seconds > 0 ? `${clockFace(seconds)} left` : 'expired'}
    </time>
  );
}

const UNITS = [
  ['day', DAY_MS],
  ['hour', HOUR_MS],
  ['minute', MINUTE_MS],
] as const;
const relative = new Intl.RelativeTimeFormat('en');

/** "3 minutes ago" or "in 2 days", with the exact time on hover. */
export function Ago({ time }: { time: string }): VNode {
  const distance = Date.parse(time) - useNow();
  const unit = UNITS.find(([, ms]) => Math.abs(distance) >= ms);
  const near = distance > 5000 ? 'in under a minute' : 'just now';
  return (
    <time class="num" dateTime={time} title={formatDateTime(time)}>
      {unit ? relative.format(Math.round(distance / unit[1]), unit[0]) : near}
    </time>
  );
}
