import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { useOfferedStores } from '../lib/stores.ts';
import { Field } from './field.tsx';
import { Tag } from './verdict.tsx';

/** The test stores and the operator's suggestions, one click each. */
export function StorePills({ current, onPick }: { current?: string; onPick: (domain: string) => void }): VNode {
  const { test, suggested } = useOfferedStores();
  return (
    <>
      {[...test, ...suggested].map((store) => (
        <button
          key={store.domain}
          type="button"
          class="pill"
          aria-pressed={current === undefined ? undefined : store.domain === current}
          onClick={() => onPick(store.domain)}
        >
          <span class="mono truncate">{store.domain}</span>
          {test.includes(store) && <Tag tone="info">test store</Tag>}
        </button>
      ))}
    </>
  );
}

/** Every store on offer, for the `list` of an input. */
export function StoreSuggestions({ id }: { id: string }): VNode {
  const offers = useOfferedStores();
  const options = useMemo(
    () =>
      [...offers.test, ...offers.suggested, ...offers.broken].map(({ domain, title }) => (
        <option key={domain} value={domain} label={title} />
      )),
    [offers],
  );
  return <datalist id={id}>{options}</datalist>;
}

interface PickerProps {
  value: string;
  onValue: (domain: string) => void;
  label?: string;
  error?: string;
}

/** A field for a store's address, which suggests the broken shops too, above the pills. */
export function StorePicker({ value, onValue, label = 'Store', error }: PickerProps): VNode {
  return (
    <div class="stack tight">
      <Field label={label} error={error}>
        {(control) => (
          <>
            <input
              {...control}
              class="mono"
              list={`${control.id}-stores`}
              value={value}
              required
              placeholder="shop.example.com"
              autocapitalize="off"
              autocomplete="off"
              spellcheck={false}
              onInput={(event) => onValue(event.currentTarget.value)}
            />
            <StoreSuggestions id={`${control.id}-stores`} />
          </>
        )}
      </Field>
      <div class="row">
        <StorePills current={value} onPick={onValue} />
      </div>
    </div>
  );
}
