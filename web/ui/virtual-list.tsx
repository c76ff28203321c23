import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { classes } from '../lib/format.ts';
import './virtual-list.css';

const SPARE_ROWS = 8;

interface ListProps<T> {
  label: string;
  items: readonly T[];
  rowHeight: number;
  /** The index of the selected item, or -1. */
  selected: number;
  onSelect: (item: T, index: number) => void;
  /** Keeps to the newest row for as long as the reader is at the bottom. */
  follow?: boolean;
  /** Must give the list a height or a greatest height. */
  class?: string;
  /** One row. It holds no controls, since the row itself is one. */
  children: (item: T, index: number) => ComponentChildren;
}

/** A list box that draws only the rows in view. Arrows, Home, End and the page keys move through it. */
export function VirtualList<T>({
  label,
  items,
  rowHeight,
  selected: committed,
  onSelect,
  follow,
  class: extra,
  children,
}: ListProps<T>): VNode {
  const id = useId();
  const ref = useRef<HTMLDivElement>(null);
  const atBottom = useRef(true);
  const [topRow, setTopRow] = useState(0);
  const [rowsInView, setRowsInView] = useState(20);
  // While a key is held only the highlight moves: a selection changes the address, and browsers ration that.
  const [passing, setPassing] = useState<number>();
  const selected = passing ?? committed;

  useLayoutEffect(() => {
    const box = ref.current;
    if (!box) return;
    const observer = new ResizeObserver(() => {
      setRowsInView(Math.ceil(box.clientHeight / rowHeight));
      if (follow && atBottom.current && !box.querySelector('[aria-selected="true"]')) scrollTo(box.scrollHeight);
    });
    observer.observe(box);
    return () => observer.disconnect();
  }, [rowHeight]);

  useLayoutEffect(() => {
    if (follow && atBottom.current) scrollTo(items.length * rowHeight);
  }, [items.length]);

  useLayoutEffect(() => {
    const box = ref.current;
    if (!box || selected < 0) return;
    const top = selected * rowHeight;
    scrollTo(Math.min(top, Math.max(box.scrollTop, top + rowHeight - box.clientHeight)));
  }, [selected]);

  function scrollTo(top: number): void {
    ref.current?.scrollTo({ top });
    onScroll();
  }

  function onScroll(): void {
    const box = ref.current;
    if (!box) return;
    atBottom.current = box.scrollHeight - box.scrollTop - box.clientHeight < rowHeight;
    setTopRow(Math.floor(box.scrollTop / rowHeight));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: rowsInView,
      PageUp: -rowsInView,
      Home: -items.length,
      End: items.length,
      Enter: 0,
    };
    const step = steps[event.key];
    if (step === undefined || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(items.length - 1, selected + step));
    if (event.repeat) setPassing(index);
    else select(index);
  }

  function select(index: number | undefined): void {
    if (index === undefined) return;
    const item = items[index];
    setPassing(undefined);
    if (item !== undefined) onSelect(item, index);
  }

  const first = Math.max(0, Math.min(topRow, items.length - rowsInView) - SPARE_ROWS);
  const drawn = items.slice(first, first + rowsInView + 2 * SPARE_ROWS);
  const selectedIsDrawn = selected >= first && selected < first + drawn.length;
  return (
    <div
      ref={ref}
      class={classes('virtual-list', extra)}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-activedescendant={selectedIsDrawn ? `${id}-${selected}` : undefined}
      onScroll={onScroll}
      onKeyDown={onKeyDown}
      onKeyUp={() => select(passing)}
      onBlur={() => select(passing)}
    >
      <div style={{ height: `${items.length * rowHeight}px`, paddingTop: `${first * rowHeight}px` }}>
        {drawn.map((item, offset) => {
          const index = first + offset;
          return (
            // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the list box holds the focus and reads the keys
            <div
              key={index}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === selected}
              aria-posinset={index + 1}
              aria-setsize={items.length}
              style={{ height: `${rowHeight}px` }}
              onClick={() => select(index)}
            >
              {children(item, index)}
            </div>
          );
        })}
      </div>
    </div>
  );
}
