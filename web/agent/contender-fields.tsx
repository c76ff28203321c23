import type { VNode } from 'preact';
import type { Connection, ModelKey, Provider } from '../../workers/contract/runs.ts';
import { PROVIDERS } from '../../workers/core/agent/providers/addresses.ts';
import { Button } from '../ui/button.tsx';
import { SelectField, TextField } from '../ui/field.tsx';
import { type Contender, withProvider } from './contender.ts';
import { CONNECTIONS, modelLabel } from './labels.ts';

export const PROVIDER_OPTIONS = Object.entries(PROVIDERS).map(([value, { title }]) => ({
  value: value as Provider,
  label: title,
}));
const MODEL_OPTIONS = [{ value: 'scripted' as const, label: modelLabel('scripted') }, ...PROVIDER_OPTIONS];
const CONNECTION_OPTIONS = Object.entries(CONNECTIONS).map(([value, label]) => ({ value: value as Connection, label }));

interface Props {
  value: Contender;
  onValue: (contender: Contender) => void;
  keys: readonly ModelKey[];
  /** Its place in a comparison, from 1. */
  number?: number;
  onRemove?: () => void;
  /** An evaluation chooses connections for all its models at once. */
  modelOnly?: boolean;
}

export function ContenderFields({ value, onValue, keys, number, onRemove, modelOnly }: Props): VNode {
  const { provider } = value;
  const name = `${modelOnly ? 'Model' : 'Run'} ${number}`;
  return (
    <fieldset class="contender" aria-label={number ? name : 'Model and connection'}>
      <SelectField
        label="Model"
        value={provider}
        options={MODEL_OPTIONS}
        onValue={(chosen) => onValue(withProvider(value, chosen))}
        hint={provider === 'scripted' && 'A fixed script. It needs no key.'}
      />
      {!modelOnly && (
        <SelectField
          label="Connection"
          value={value.connection}
          options={CONNECTION_OPTIONS}
          onValue={(connection) => onValue({ ...value, connection })}
        />
      )}
      {provider !== 'scripted' && (
        <AccessFields
          value={value}
          onValue={onValue}
          provider={provider}
          saved={keys.find((key) => key.provider === provider)}
        />
      )}
      {onRemove && (
        <Button
          class="contender-remove"
          variant="quiet"
          icon="close"
          label={`Remove ${name.toLowerCase()}`}
          onClick={onRemove}
        />
      )}
    </fieldset>
  );
}

function AccessFields({
  value,
  onValue,
  provider,
  saved,
}: Pick<Props, 'value' | 'onValue'> & { provider: Provider; saved?: ModelKey }): VNode {
  const { baseUrl, exampleUrl, needsKey } = PROVIDERS[provider];
  const usualUrl = saved?.base_url ?? baseUrl;
  return (
    <>
      <TextField
        label="Model name"
        mono
        required
        value={value.name}
        onValue={(name) => onValue({ ...value, name })}
        hint="As the provider spells it."
      />
      <TextField
        label="Address"
        mono
        required={!usualUrl}
        placeholder={usualUrl ?? exampleUrl}
        value={value.baseUrl}
        onValue={(text) => onValue({ ...value, baseUrl: text })}
      />
      <TextField
        label="API key"
        type="password"
        autocomplete="off"
        required={needsKey && !saved}
        placeholder={saved ? `Saved key ${saved.hint && `…${saved.hint}`}` : needsKey ? '' : 'Optional'}
        value={value.apiKey}
        onValue={(apiKey) => onValue({ ...value, apiKey })}
        hint={
          <>
            For this run, or <a href="/settings/model-keys">save one</a>.
          </>
        }
      />
    </>
  );
}
