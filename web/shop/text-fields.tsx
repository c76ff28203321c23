import type { VNode } from 'preact';
import { asObject, asString } from '../../workers/core/json.ts';
import { TextField } from '../ui/field.tsx';

export type Values = Record<string, string>;

export interface FieldSpec {
  /** The member's name in the protocol. */
  name: string;
  label: string;
  /** What the "Use test details" button types. */
  sample: string;
  type?: 'email' | 'tel';
}

export const PERSON_FIELDS: readonly FieldSpec[] = [
  { name: 'first_name', label: 'First name', sample: 'Test' },
  { name: 'last_name', label: 'Last name', sample: 'Buyer' },
  { name: 'email', label: 'Email', sample: 'buyer@example.com', type: 'email' },
  { name: 'phone_number', label: 'Phone', sample: '', type: 'tel' },
];

export function valuesFrom(fields: readonly FieldSpec[], source: unknown): Values {
  return Object.fromEntries(fields.map(({ name }) => [name, asString(asObject(source)[name]) ?? '']));
}

export function samplesOf(fields: readonly FieldSpec[]): Values {
  return Object.fromEntries(fields.map(({ name, sample }) => [name, sample]));
}

/** The field that a JSONPath ends in. */
export function fieldAt(path: string, fields: readonly FieldSpec[]): string | undefined {
  return fields.find(({ name }) => path.endsWith(`.${name}`))?.name;
}

interface TextFieldsProps {
  fields: readonly FieldSpec[];
  values: Values;
  onValues: (values: Values) => void;
}

export function TextFields({ fields, values, onValues }: TextFieldsProps): VNode {
  return (
    <div class="journey-fields">
      {fields.map(({ name, label, type }) => (
        <TextField
          key={name}
          name={name}
          label={label}
          type={type}
          value={values[name] ?? ''}
          onValue={(value) => onValues({ ...values, [name]: value })}
        />
      ))}
    </div>
  );
}
