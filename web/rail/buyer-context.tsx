import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import type { BuyerContext } from '../../workers/contract/common.ts';
import { asObject, tryParse } from '../../workers/core/json.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { recall, remember } from '../lib/storage.ts';
import { TextField } from '../ui/field.tsx';
import './rail.css';

export const SIGNALS = [
  { name: 'address_country', label: 'Country', example: 'DE', maxLength: 64 },
  { name: 'address_region', label: 'Region', example: 'BE', maxLength: 64 },
  { name: 'postal_code', label: 'Postal code', example: '10115', maxLength: 32 },
  { name: 'language', label: 'Language', example: 'de-DE', maxLength: 35 },
  { name: 'currency', label: 'Currency', example: 'EUR', maxLength: 8 },
] as const;

/** What was typed in the rail: send it as `buyer_context`. It wins over Settings, in this tab only. */
export const buyerContext = signal<BuyerContext>(asObject(tryParse(recall('buyer-context', 'tab'))));

export function withoutBlanks(context: BuyerContext): BuyerContext {
  const trimmed = SIGNALS.map(({ name }) => [name, context[name]?.trim()]);
  return Object.fromEntries(trimmed.filter(([, value]) => value));
}

export function setBuyerContext(context: BuyerContext): void {
  buyerContext.value = withoutBlanks(context);
  remember('buyer-context', toJson(buyerContext.value), 'tab');
}

interface FieldsProps {
  value: BuyerContext;
  onValue: (context: BuyerContext) => void;
  /** What applies where a field is left blank. */
  inherited?: BuyerContext;
  disabled?: boolean;
}

export function BuyerContextFields({ value, onValue, inherited, disabled }: FieldsProps): VNode {
  return (
    <div class="buyer-fields">
      {SIGNALS.map(({ name, label, example, maxLength }) => (
        <TextField
          key={name}
          label={label}
          value={value[name] ?? ''}
          placeholder={inherited?.[name] ?? `e.g. ${example}`}
          maxLength={maxLength}
          disabled={disabled}
          onValue={(text) => onValue({ ...value, [name]: text })}
        />
      ))}
    </div>
  );
}
