import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import './journey.css';

interface Choice {
  value: string;
  title: string;
  aside?: ComponentChildren;
  detail?: ComponentChildren;
}

interface ChoicesProps {
  label: string;
  name: string;
  choices: readonly Choice[];
  value: string | undefined;
  onValue: (value: string) => void;
  /** The store has yet to answer. Meanwhile the last click shows, or clicking the old choice again would do nothing. */
  waiting?: boolean;
}

/** Radio buttons with room for a price and a description. */
export function Choices({ label, name, choices, value, onValue, waiting }: ChoicesProps): VNode {
  const clicked = useRef<string | undefined>(undefined);
  if (!waiting) clicked.current = undefined;
  function choose(chosen: string): void {
    clicked.current = chosen;
    onValue(chosen);
  }
  return (
    <fieldset class="choices" aria-label={label}>
      {choices.map((choice) => (
        <label key={choice.value}>
          <input
            type="radio"
            name={name}
            checked={choice.value === (clicked.current ?? value)}
            onChange={() => choose(choice.value)}
          />
          <strong>{choice.title}</strong>
          <span>{choice.aside}</span>
          {choice.detail && <span class="choice-detail muted">{choice.detail}</span>}
        </label>
      ))}
    </fieldset>
  );
}
