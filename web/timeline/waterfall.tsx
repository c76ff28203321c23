import type { VNode } from 'preact';
import { formatDuration } from '../lib/format.ts';
import type { Row } from './rows.ts';

export interface Axis {
  /** Where each row starts, in milliseconds along the axis. */
  offsets: Map<Row, number>;
  length: number;
}

/** One axis for all rows. The time when nothing ran is cut out, or a pause for thought would flatten every bar. */
export function axisFor(rows: readonly Row[]): Axis {
  const offsets = new Map<Row, number>();
  let length = 0;
  let busyUntil = 0;
  for (const row of rows.toSorted((a, b) => a.start - b.start)) {
    const offset = length - Math.max(0, busyUntil - row.start);
    offsets.set(row, offset);
    length = Math.max(length, offset + (row.duration ?? 0));
    busyUntil = Math.max(busyUntil, row.start + (row.duration ?? 0));
  }
  return { offsets, length };
}

export function Waterfall({ row, axis }: { row: Row; axis: Axis }): VNode {
  const offset = axis.offsets.get(row) ?? 0;
  const percent = (ms: number): string => `${(100 * ms) / (axis.length || 1)}%`;
  if (row.exchanges.length === 0) {
    return (
      <span class="waterfall" data-transport={row.transport}>
        <span style={{ left: percent(offset), width: percent(row.duration ?? 0) }} />
      </span>
    );
  }
  return (
    <span class="waterfall">
      <i style={{ left: percent(offset), width: percent(row.duration ?? 0) }} />
      {row.exchanges.map(({ id, transport, started_at, duration_ms, wait_ms = duration_ms }) => (
        <span
          key={id}
          data-transport={transport}
          title={`${formatDuration(wait_ms)} waiting, ${formatDuration(duration_ms - wait_ms)} downloading`}
          style={{
            left: percent(offset + Math.max(0, Date.parse(started_at) - row.start)),
            width: percent(duration_ms),
          }}
        >
          <span style={{ width: `${100 - (100 * wait_ms) / (duration_ms || 1)}%` }} />
        </span>
      ))}
    </span>
  );
}
