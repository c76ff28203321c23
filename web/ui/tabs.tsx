import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { classes } from '../lib/format.ts';
import './tabs.css';

interface TabsProps<T extends string> {
  label: string;
  tabs: readonly { id: T; label: ComponentChildren }[];
  selected: T;
  onSelect: (id: T) => void;
  /** Shown ahead of the tabs. */
  before?: ComponentChildren;
  /** Shown at the far end of the strip. */
  actions?: ComponentChildren;
  class?: string;
  /** The selected tab's content. */
  children: ComponentChildren;
}

export function Tabs<T extends string>({
  label,
  tabs,
  selected,
  onSelect,
  before,
  actions,
  children,
  class: extra,
}: TabsProps<T>): VNode {
  const id = useId();

  function onKeyDown(event: KeyboardEvent): void {
    const at = tabs.findIndex((tab) => tab.id === selected);
    const moves: Record<string, number> = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 };
    const move = moves[event.key];
    const next = move === undefined ? undefined : tabs.at(move % tabs.length);
    if (!next) return;
    event.preventDefault();
    onSelect(next.id);
    document.getElementById(`${id}-${next.id}`)?.focus();
  }

  return (
    <div class={classes('tabs', extra)}>
      <div class="tabs-strip">
        {before}
        <div role="tablist" aria-label={label} onKeyDown={onKeyDown}>
          {tabs.map((tab) => (
            <button
              key={tab.id}
              id={`${id}-${tab.id}`}
              type="button"
              role="tab"
              aria-selected={tab.id === selected}
              aria-controls={id}
              tabIndex={tab.id === selected ? 0 : -1}
              onClick={() => onSelect(tab.id)}
            >
              {tab.label}
            </button>
          ))}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a panel of plain text must scroll by keyboard */}
      <div id={id} class="tabs-panel" role="tabpanel" tabIndex={0} aria-labelledby={`${id}-${selected}`}>
        {children}
      </div>
    </div>
  );
}

interface SegmentedProps<T extends string> {
  label: string;
  options: readonly { value: T; label: ComponentChildren; disabled?: boolean }[];
  value: T;
  onValue: (value: T) => void;
}

/** One choice among a few, all in view. */
export function Segmented<T extends string>({ label, options, value, onValue }: SegmentedProps<T>): VNode {
  return (
    <fieldset class="segmented" aria-label={label}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          disabled={option.disabled}
          onClick={() => onValue(option.value)}
        >
          {option.label}
        </button>
      ))}
    </fieldset>
  );
}
