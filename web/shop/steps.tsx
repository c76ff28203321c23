import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Journey } from './journey.ts';
import { Setbacks } from './store-messages.tsx';
import './journey.css';

interface Step {
  label: string;
  /** Absent while the step cannot be opened. */
  open?: () => void;
}

interface StepsProps {
  journey: Journey;
  steps: readonly Step[];
  current: number;
  children: ComponentChildren;
}

/** The steps above the current one's content. Takes the focus when the step changes, since the control that had it has just gone. */
export function Steps({ journey, steps, current, children }: StepsProps): VNode {
  const list = useRef<HTMLOListElement>(null);
  const shown = useRef(current);
  useEffect(() => {
    if (shown.current !== current) list.current?.focus();
    shown.current = current;
  }, [current]);

  return (
    <div class="stack journey" aria-busy={journey.isBusy()}>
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
      <Setbacks journey={journey} />
      {children}
    </div>
  );
}
