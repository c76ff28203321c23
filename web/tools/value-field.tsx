import type { VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { isSame, jsonPath, tryParse } from '../../workers/core/json.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { isNumber } from '../../workers/core/numbers.ts';
import { clip } from '../../workers/core/text.ts';
import { isIdempotencyKey } from '../../workers/core/transports/idempotency.ts';
import { Button } from '../ui/button.tsx';
import { type ControlProps, Field } from '../ui/field.tsx';
import { type FieldProps, FormContext, nameOf } from './form-context.ts';
import { idsFor } from './known-ids.ts';
import { holds, type Shape } from './shape.ts';
import './schema-form.css';

const IDS_AS_PILLS = 3;
const IDS_LISTED = 100;

type InputProps = Pick<FieldProps, 'path' | 'value' | 'onValue'> & {
  control: ControlProps & { name: string; 'aria-required': boolean };
};

export function RequiredMark(): VNode {
  return (
    <span class="required-mark" title="Required" aria-hidden="true">
      *
    </span>
  );
}

function ChoiceInput({ control, value, onValue, choices }: InputProps & { choices: unknown[] }): VNode {
  return (
    <select
      {...control}
      value={choices.findIndex((choice) => isSame(choice, value))}
      onChange={(event) => onValue(choices[Number(event.currentTarget.value)])}
    >
      <option value={-1}>Not set</option>
      {choices.map((choice, index) => (
        <option key={index} value={index}>
          {typeof choice === 'string' ? choice : toJson(choice)}
        </option>
      ))}
    </select>
  );
}

/** For numbers and free JSON. The text stays as typed, and what does not parse goes out as a string. */
function ParsedInput({ control, value, onValue, numeric }: InputProps & { numeric: boolean }): VNode {
  const [typed, setTyped] = useState<{ text: string; value: unknown }>();
  const text = typed && isSame(typed.value, value) ? typed.text : (toJson(value) ?? '');

  function onInput({ currentTarget }: { currentTarget: { value: string } }): void {
    const parsed = tryParse(currentTarget.value);
    const usable = numeric ? isNumber(parsed) : parsed !== undefined;
    const next = usable ? parsed : currentTarget.value || undefined;
    setTyped({ text: currentTarget.value, value: next });
    onValue(next);
  }
  return (
    <input
      {...control}
      class="mono"
      inputMode={numeric ? 'decimal' : undefined}
      placeholder={numeric ? undefined : 'JSON'}
      autocomplete="off"
      spellcheck={false}
      value={text}
      onInput={onInput}
    />
  );
}

function TextInput({ control, path, value, onValue }: InputProps): VNode {
  const { tool, ids } = useContext(FormContext);
  const offered = idsFor(path, tool, ids);
  const list = offered.length > 0 ? `${control.id}-ids` : undefined;

  function pick(id: string): void {
    onValue(id);
    document.getElementById(control.id)?.focus();
  }
  return (
    <>
      <div class="row nowrap">
        <input
          {...control}
          class="mono"
          list={list}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={String(value ?? '')}
          onInput={(event) => onValue(event.currentTarget.value || undefined)}
        />
        {isIdempotencyKey(nameOf(path)) && (
          <Button icon="refresh" label="Make a new key" onClick={() => onValue(crypto.randomUUID())} />
        )}
      </div>
      {list && (
        <datalist id={list}>
          {offered.slice(0, IDS_LISTED).map(({ id, label }) => (
            <option key={id} value={id} label={label} />
          ))}
        </datalist>
      )}
      {list && !value && (
        <div class="row offered-ids">
          {offered.slice(0, IDS_AS_PILLS).map(({ id, label }) => (
            <button
              key={id}
              type="button"
              class="pill"
              title={`Use ${id}, from an earlier reply`}
              onClick={() => pick(id)}
            >
              <span class="truncate">{label || id}</span>
            </button>
          ))}
        </div>
      )}
    </>
  );
}

function Input({ shape, ...input }: InputProps & { shape: Shape }): VNode {
  const kind = holds(shape, input.value) ? shape.kind : 'any';
  if (kind === 'string') return <TextInput {...input} />;
  if (kind === 'choice') return <ChoiceInput {...input} choices={shape.choices} />;
  if (kind === 'boolean') return <ChoiceInput {...input} choices={[true, false]} />;
  return <ParsedInput {...input} numeric={kind === 'number'} />;
}

/** The field for one value. What a form cannot show in any other way is edited as JSON. */
export function ValueField({ shape, path, required, value, onValue }: FieldProps & { shape: Shape }): VNode {
  const name = jsonPath(path);
  const error = useContext(FormContext).errors.get(name);
  const label = (
    <>
      <code>{nameOf(path)}</code>
      {required && <RequiredMark />} {shape.typeName !== 'string' && <span class="type-name">{shape.typeName}</span>}
    </>
  );
  const hint = shape.description && <span title={shape.description}>{clip(shape.description, 140)}</span>;
  // A blank required field has its star, and is named beside the Send button. It need not be red as well.
  const shownError = value !== undefined && error ? `${nameOf(path)} ${error}` : undefined;
  return (
    <Field label={label} hint={hint} error={shownError}>
      {(control) => (
        <Input
          shape={shape}
          path={path}
          value={value}
          onValue={onValue}
          control={{ ...control, name, 'aria-required': required }}
        />
      )}
    </Field>
  );
}
