import type { ComponentChildren, VNode } from 'preact';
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
}

/** Radio buttons with room for a price and a description. */
export function Choices({ label, name, choices, value, onValue }: ChoicesProps): VNode {
  return (
    <fieldset class="choices" aria-label={label}>
      {choices.map((choice) => (
        <label key={choice.value}>
          <input type="radio" name={name} checked={choice.value === value} onChange={() => onValue(choice.value)} />
          <strong>{choice.title}</strong>
          <span>{choice.aside}</span>
          {choice.detail && <span class="choice-detail muted">{choice.detail}</span>}
        </label>
      ))}
    </fieldset>
  );
}
