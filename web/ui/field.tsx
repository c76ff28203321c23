import type { ComponentChildren, InputHTMLAttributes, VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import './field.css';

interface Labelled {
  label: ComponentChildren;
  hint?: ComponentChildren;
  error?: string;
}

export interface ControlProps {
  id: string;
  'aria-describedby': string | undefined;
  'aria-invalid': true | undefined;
}

/** A label, hint and error around any control: spread the argument of `children` on it. */
export function Field({
  label,
  hint,
  error,
  children,
}: Labelled & { children: (control: ControlProps) => VNode }): VNode {
  const id = useId();
  const note = error || hint;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, 'aria-describedby': note ? `${id}-note` : undefined, 'aria-invalid': error ? true : undefined })}
      {note && (
        <p id={`${id}-note`} class={error ? 'field-error' : 'field-hint'}>
          {note}
        </p>
      )}
    </div>
  );
}

type InputExtras = Pick<
  InputHTMLAttributes<HTMLInputElement>,
  | 'name'
  | 'placeholder'
  | 'required'
  | 'disabled'
  | 'autocomplete'
  | 'autofocus'
  | 'min'
  | 'max'
  | 'step'
  | 'minLength'
  | 'maxLength'
  | 'inputMode'
  | 'readOnly'
>;

interface TextProps extends Labelled, InputExtras {
  value: string;
  onValue: (value: string) => void;
  type?: 'text' | 'email' | 'password' | 'url' | 'number' | 'date' | 'search' | 'tel';
  mono?: boolean;
  /** Why the value will not do. It keeps the form from being sent, and is shown once the person has tried. */
  problem?: string;
}

export function TextField({ label, hint, error, problem, onValue, mono, type = 'text', ...rest }: TextProps): VNode {
  const [isTyping, setTyping] = useState(false);
  // To a browser, spaces fill a required field.
  const isBlank = rest.required && type !== 'password' && /^\s+$/.test(rest.value);
  const fault = isBlank ? `${typeof label === 'string' ? label : 'This'} must not be blank.` : problem;
  return (
    <Field label={label} hint={hint} error={error ?? (isTyping ? undefined : fault)}>
      {(control) => (
        <input
          {...control}
          {...rest}
          // Preact's types tie each input type to its own ARIA roles, so they refuse a union.
          type={type as 'text'}
          class={mono ? 'mono' : undefined}
          spellcheck={false}
          ref={(input) => input?.setCustomValidity(fault ?? '')}
          onInput={(event) => {
            setTyping(true);
            onValue(event.currentTarget.value);
          }}
          onInvalid={(event) => {
            setTyping(false);
            const input = event.currentTarget;
            input.closest('details')?.setAttribute('open', '');
            if (!fault) return;
            // The browser's own message would cover ours with the same words.
            event.preventDefault();
            input.form?.querySelector<HTMLElement>(':is(input, select, textarea):invalid')?.focus();
          }}
        />
      )}
    </Field>
  );
}

interface TextAreaProps extends Labelled {
  value: string;
  onValue: (value: string) => void;
  rows: number;
  required?: boolean;
}

/** For code, such as JSON or YAML. */
export function TextArea({ label, hint, error, onValue, ...rest }: TextAreaProps): VNode {
  return (
    <Field label={label} hint={hint} error={error}>
      {(control) => (
        <textarea
          {...control}
          {...rest}
          class="mono"
          wrap="off"
          spellcheck={false}
          onInput={(event) => onValue(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

interface SelectProps<T extends string> extends Labelled {
  value: T;
  options: readonly { value: T; label: string; disabled?: boolean }[];
  onValue: (value: T) => void;
  disabled?: boolean;
}

export function SelectField<T extends string>({
  value,
  options,
  onValue,
  disabled,
  ...labelled
}: SelectProps<T>): VNode {
  return (
    <Field {...labelled}>
      {(control) => (
        <select
          {...control}
          value={value}
          disabled={disabled}
          onChange={(event) => onValue(event.currentTarget.value as T)}
        >
          {options.map((option) => (
            <option key={option.value} value={option.value} disabled={option.disabled}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface CheckboxProps extends Omit<Labelled, 'error'> {
  checked: boolean;
  onValue: (checked: boolean) => void;
  disabled?: boolean;
}

export function Checkbox({ label, hint, onValue, ...rest }: CheckboxProps): VNode {
  return (
    <label class="checkbox">
      <input type="checkbox" {...rest} onChange={(event) => onValue(event.currentTarget.checked)} />
      <span>
        {label}
        {hint && <span class="field-hint">{hint}</span>}
      </span>
    </label>
  );
}

interface FormProps {
  onSubmit: () => void;
  class?: string;
  label?: string;
  children: ComponentChildren;
}

export function Form({ onSubmit, class: layout = 'stack', label, children }: FormProps): VNode {
  return (
    <form
      class={layout}
      aria-label={label}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}
