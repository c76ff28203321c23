import type { VNode } from 'preact';
import { readSignal } from '../../workers/contract/buyer-signals.ts';
import { versionHas } from '../../workers/core/ucp/dialect.ts';
import { type Line, lineFor } from '../../workers/core/ucp/requests.ts';
import { Button } from '../ui/button.tsx';
import { Form, TextField } from '../ui/field.tsx';
import { Card } from '../ui/page.tsx';
import { type Journey, useStoreDraft } from './journey.ts';

interface ItemFormProps {
  journey: Journey;
  action: string;
  onItem: (line: Line, currency?: string) => void;
}

export function ItemForm({ journey, action, onItem }: ItemFormProps): VNode {
  const [id, setId] = useStoreDraft(journey, 'item', '');
  const [quantity, setQuantity] = useStoreDraft(journey, 'quantity', '1');
  const [currency, setCurrency] = useStoreDraft(journey, 'currency', journey.context.currency ?? 'USD');
  const asksCurrency = versionHas(journey.version, 'currencyInRequests');
  const { value: code, problem } = readSignal('currency', currency);
  const submit = (): void => onItem(lineFor(id.trim(), Number(quantity)), asksCurrency ? code : undefined);
  return (
    <Card title="Buy by item id" lead="This store offers no catalog search, so type the id of something that it sells.">
      <Form class="journey-fields" onSubmit={submit}>
        <TextField label="Item id" mono required value={id} onValue={setId} />
        <TextField label="Quantity" type="number" required min={1} step={1} value={quantity} onValue={setQuantity} />
        {asksCurrency && (
          <TextField
            label="Currency"
            mono
            required
            problem={problem?.concat('.')}
            value={currency}
            onValue={setCurrency}
          />
        )}
        <Button type="submit" variant="primary" busy={journey.isBusy('take')}>
          {action}
        </Button>
      </Form>
    </Card>
  );
}
