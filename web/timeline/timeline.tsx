import type { ComponentChildren, VNode } from 'preact';
import { useId, useMemo, useRef, useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import type { TimelineEvent } from '../../workers/contract/timeline.ts';
import { plural } from '../../workers/core/text.ts';
import { classes, formatBytes, formatDuration } from '../lib/format.ts';
import { setQuery } from '../lib/navigation.ts';
import { useShortcut } from '../lib/shortcuts.ts';
import type { LiveSession } from '../session/live-session.ts';
import { Button } from '../ui/button.tsx';
import { Icon, Wheel } from '../ui/icon.tsx';
import { Empty, Waiting } from '../ui/states.tsx';
import { Tag, Verdict } from '../ui/verdict.tsx';
import { VirtualList } from '../ui/virtual-list.tsx';
import { DebugPanel } from './debug-panel.tsx';
import { filterRows, type Row, recoveries } from './rows.ts';
import { type Axis, axisFor, Waterfall } from './waterfall.tsx';
import './timeline.css';

const ROW_HEIGHT = 26;
const FILTER_HINTS = ['is:failed', 'is:problem', 'is:fallback', 'transport:mcp', 'transport:rest', '-status:200'];

/** A row is drawn again only when it changes, not each time the selection moves. */
function RowView(props: { row: Row; axis: Axis; recovered: boolean }): VNode {
  return useMemo(() => <Cells {...props} />, [props.row, props.axis, props.recovered]);
}

function Cells({ row, axis, recovered }: { row: Row; axis: Axis; recovered: boolean }): VNode {
  return (
    <div class="timeline-row" data-tone={row.tone}>
      <span class="muted num right">{!row.isFallback && row.event.seq}</span>
      <span class="timeline-name">
        {row.isFallback && <Icon name="turn" />}
        <Verdict status={row.tone} />
        <span class={classes('truncate', row.event.type === 'call' && 'mono')}>{row.name}</span>
        {recovered && <Tag tone="pass">recovered</Tag>}
        <span class="muted truncate">{row.note}</span>
      </span>
      <span class="timeline-via" data-transport={row.transport}>
        {row.transport}
      </span>
      <span
        class={classes('truncate', row.tone === 'warn' || row.tone === 'fail' ? 'toned' : 'muted')}
        title={`${row.status ?? ''}`}
      >
        {row.status}
      </span>
      <span class="timeline-size muted num right">{row.bytes > 0 && formatBytes(row.bytes)}</span>
      <span class="num right">{row.duration !== null && formatDuration(row.duration)}</span>
      <Waterfall row={row} axis={axis} />
    </div>
  );
}

function Columns({ axis }: { axis: Axis }): VNode {
  return (
    <div class="timeline-row timeline-columns" aria-hidden="true">
      <span class="right">#</span>
      <span>Name</span>
      <span class="timeline-via">Via</span>
      <span>Status</span>
      <span class="timeline-size right">Size</span>
      <span class="right">Time</span>
      <span class="waterfall" title="Pale is waiting, solid is downloading. The time between calls is cut out.">
        Waterfall · {formatDuration(axis.length)}
      </span>
    </div>
  );
}

function Tally({ rows, total }: { rows: readonly Row[]; total: number }): VNode {
  const events = rows.filter((row) => !row.isFallback);
  const failed = events.filter((row) => row.tone === 'fail').length;
  const bytes = rows.reduce((sum, row) => sum + row.bytes, 0);
  return (
    <p class="muted small num grow truncate">
      {events.length < total && `${events.length} of `}
      {plural(total, 'event')}
      {failed > 0 && ` · ${failed} failed`}
      {bytes > 0 && ` · ${formatBytes(bytes)}`}
    </p>
  );
}

function Filter({ value }: { value: string }): VNode {
  const id = useId();
  const ref = useRef<HTMLInputElement>(null);
  useShortcut('/', 'Filter the timeline', () => ref.current?.focus());
  return (
    <>
      <input
        ref={ref}
        class="timeline-filter"
        type="search"
        list={id}
        aria-label="Filter the timeline"
        placeholder="Filter, or is:failed"
        value={value}
        onInput={(event) => setQuery({ filter: event.currentTarget.value })}
      />
      <datalist id={id}>
        {FILTER_HINTS.map((hint) => (
          <option key={hint} value={hint} />
        ))}
      </datalist>
    </>
  );
}

function NoRows({ session }: { session: LiveSession }): VNode {
  if (session.state.value === 'loading') return <Waiting>Reading the session…</Waiting>;
  if (session.events.value.length === 0) return <Empty title="Nothing has been sent yet" />;
  const clear = (
    <Button small onClick={() => setQuery({ filter: null })}>
      Clear the filter
    </Button>
  );
  return <Empty title="No event matches the filter" action={clear} />;
}

interface TimelineProps {
  session: LiveSession;
  /** Buttons for the open event, such as "Send again". */
  actions?: (event: TimelineEvent) => ComponentChildren;
}

/** A session's events, with the selected one's exchanges beside them. Keeps `event` and `filter` in the address. */
export function Timeline({ session, actions }: TimelineProps): VNode {
  const { filter = '', event: seq } = useLocation().query;
  const events = session.events.value;
  const rows = useMemo(() => filterRows(events, filter), [events, filter]);
  const axis = useMemo(() => axisFor(rows), [rows]);
  const recovered = useMemo(() => recoveries(events), [events]);
  // The address names an event, which may have two rows.
  const [clicked, setClicked] = useState<Row>();
  const inEvent = (row: Row): boolean => row.event.seq === Number(seq);
  const open = clicked && inEvent(clicked) ? clicked : rows.find(inEvent);

  const ref = useRef<HTMLElement>(null);
  function close(): void {
    if (ref.current?.contains(document.activeElement)) ref.current.querySelector<HTMLElement>('.virtual-list')?.focus();
    setQuery({ event: null });
  }
  useShortcut('Escape', 'Close the open event', close);

  function select(row: Row): void {
    setClicked(row);
    setQuery({ event: row.event.seq });
  }

  return (
    <section ref={ref} class="timeline" aria-label="Timeline" data-state={session.state.value}>
      <header>
        <h2 class="eyebrow">Timeline</h2>
        {session.state.value === 'offline' && <Tag tone="warn">reconnecting</Tag>}
        <Tally rows={rows} total={events.length} />
        <Filter value={filter} />
      </header>
      <div class="timeline-body">
        <div class="timeline-list">
          <Columns axis={axis} />
          {rows.length === 0 ? (
            session.pending.value.length === 0 && <NoRows session={session} />
          ) : (
            <VirtualList
              label="Events"
              items={rows}
              rowHeight={ROW_HEIGHT}
              selected={open ? rows.indexOf(open) : -1}
              onSelect={select}
              follow
            >
              {(row) => <RowView row={row} axis={axis} recovered={!row.isFallback && recovered.has(row.event.seq)} />}
            </VirtualList>
          )}
          {session.pending.value.map(({ label, cancel }, index) => (
            <div key={index} class="timeline-pending">
              <Wheel turning />
              <span class="truncate">{label}</span>
              <Button small variant="quiet" onClick={cancel}>
                Stop waiting
              </Button>
            </div>
          ))}
        </div>
        {open && (
          <DebugPanel row={open} recoveredBy={recovered.get(open.event.seq)} onClose={close}>
            {actions?.(open.event)}
          </DebugPanel>
        )}
      </div>
    </section>
  );
}
