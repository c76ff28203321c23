import { computed, signal } from '@preact/signals';
import type { VNode } from 'preact';
import { readSignal, readSignals } from '../../workers/contract/buyer-signals.ts';
import type { BuyerContext } from '../../workers/contract/common.ts';
import { asObject, tryParse } from '../../workers/core/json.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { me, visitor } from '../lib/me.ts';
import { recall, remember } from '../lib/storage.ts';
import { TextField } from '../ui/field.tsx';
import './rail.css';

const SIGNALS = [
  { name: 'address_country', label: 'Country', example: 'DE', maxLength: 64 },
  { name: 'address_region', label: 'Region', example: 'BE', maxLength: 64 },
  { name: 'postal_code', label: 'Postal code', example: '10115', maxLength: 32 },
  { name: 'language', label: 'Language', example: 'de-DE', maxLength: 35 },
  { name: 'currency', label: 'Currency', example: 'EUR', maxLength: 64 },
] as const;

const typedHere = signal<BuyerContext>({});

/** What was typed in the rail: send it as `buyer_context`. It wins over Settings, in this tab only. */
export const buyerContext = computed((): BuyerContext => {
  // The tab's storage is the authority, and is emptied when another person takes the tab over.
  void [typedHere.value, visitor.value];
  return asObject(tryParse(recall('buyer-context', 'tab')));
});

/** What the API will use for a call from this tab. */
export function contextInForce(): BuyerContext {
  return readSignals({ ...me().buyer_context, ...buyerContext.value });
}

export function setBuyerContext(context: BuyerContext): void {
  const read = readSignals(context);
  remember('buyer-context', toJson(read), 'tab');
  typedHere.value = read;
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
          problem={readSignal(name, value[name] ?? '').problem?.concat('.')}
          onValue={(text) => onValue({ ...value, [name]: text })}
        />
      ))}
    </div>
  );
}
