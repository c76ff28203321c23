import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import './journey.css';

export interface Step {
  label: string;
  /** Absent while the step cannot be opened. */
  open?: () => void;
}

/** Takes the focus when the step changes, since the control that had it has just gone. */
export function Steps({ steps, current }: { steps: readonly Step[]; current: number }): VNode {
  const list = useRef<HTMLOListElement>(null);
  const shown = useRef(current);
  useEffect(() => {
    if (shown.current !== current) list.current?.focus();
    shown.current = current;
  }, [current]);

  return (
    <ol ref={list} class="steps plain" aria-label="Steps" tabIndex={-1}>
      {steps.map(({ label, open }, index) => (
        <li key={label} aria-current={index === current ? 'step' : undefined}>
          {open && index !== current ? (
            <button type="button" onClick={open}>
              {label}
            </button>
          ) : (
            <span>{label}</span>
          )}
        </li>
      ))}
    </ol>
  );
}
