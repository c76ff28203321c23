import type { VNode } from 'preact';
import { readSignal } from '../../workers/contract/buyer-signals.ts';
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

export const ADDRESS_FIELDS: readonly FieldSpec[] = [
  { name: 'street_address', label: 'Street', sample: '1 Example Street' },
  { name: 'address_locality', label: 'City', sample: 'Springfield' },
  { name: 'address_region', label: 'Region', sample: 'IL' },
  { name: 'postal_code', label: 'Postal code', sample: '62701' },
  { name: 'address_country', label: 'Country', sample: 'US' },
];

export function valuesFrom(fields: readonly FieldSpec[], source: unknown): Values {
  return Object.fromEntries(fields.map(({ name }) => [name, asString(asObject(source)[name]) ?? '']));
}

export function samplesOf(fields: readonly FieldSpec[]): Values {
  return Object.fromEntries(fields.map(({ name, sample }) => [name, sample]));
}

/** These fields as a store should be sent them: trimmed, the country as its code, and without those left empty. */
export function toSend(fields: readonly FieldSpec[], values: Values): Values | undefined {
  const country = readSignal('address_country', values.address_country ?? '').value;
  return filledIn(valuesFrom(fields, { ...values, address_country: country }));
}

/** Leaves out what the person left empty, and gives nothing when that is everything. */
export function filledIn(fields: Values): Values | undefined {
  const entries = Object.entries(fields).flatMap(([name, value]) => (value.trim() ? [[name, value.trim()]] : []));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** The field that a JSONPath ends in. */
export function fieldAt(path: string, fields: readonly FieldSpec[]): string | undefined {
  return fields.find(({ name }) => path.endsWith(`.${name}`))?.name;
}

interface TextFieldsProps {
  fields: readonly FieldSpec[];
  values: Values;
  onValues: (values: Values) => void;
  class?: string;
}

export function TextFields({ fields, values, onValues, class: layout = 'journey-fields' }: TextFieldsProps): VNode {
  return (
    <div class={layout}>
      {fields.map(({ name, label, type }) => (
        <TextField
          key={name}
          name={name}
          label={label}
          type={type}
          problem={name === 'address_country' ? readSignal(name, values[name] ?? '').problem?.concat('.') : undefined}
          value={values[name] ?? ''}
          onValue={(value) => onValues({ ...values, [name]: value })}
        />
      ))}
    </div>
  );
}
