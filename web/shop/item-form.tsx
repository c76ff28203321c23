import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { versionHas } from '../../workers/core/ucp/dialect.ts';
import { type Line, lineFor } from '../../workers/core/ucp/requests.ts';
import { Button } from '../ui/button.tsx';
import { Form, TextField } from '../ui/field.tsx';
import { Card } from '../ui/page.tsx';
import type { Journey } from './journey.ts';

interface ItemFormProps {
  journey: Journey;
  action: string;
  onItem: (line: Line, currency?: string) => void;
}

export function ItemForm({ journey, action, onItem }: ItemFormProps): VNode {
  const [id, setId] = useState('');
  const [quantity, setQuantity] = useState('1');
  const [currency, setCurrency] = useState('USD');
  const asksCurrency = versionHas(journey.version, 'currencyInRequests');
  const submit = (): void =>
    onItem(lineFor(id.trim(), Number(quantity)), asksCurrency ? currency.toUpperCase() : undefined);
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
            minLength={3}
            maxLength={3}
            value={currency}
            onValue={setCurrency}
          />
        )}
        <Button type="submit" variant="primary" busy={journey.waitingFor !== undefined}>
          {action}
        </Button>
      </Form>
    </Card>
  );
}
