import type { VNode } from 'preact';
import { asString, objectsIn } from '../../workers/core/json.ts';
import { readDescription } from '../../workers/core/ucp/products.ts';
import { type Resource, readTotals } from '../../workers/core/ucp/resource.ts';
import { Money } from '../ui/money.tsx';
import { Card } from '../ui/page.tsx';
import { Choices } from './choices.tsx';
import { methodOf } from './requests.ts';

interface ShippingOptionsProps {
  checkout: Resource;
  onChoose: (chosen: { group: unknown; option: string }) => void;
}

export function ShippingOptions({ checkout, onChoose }: ShippingOptionsProps): VNode {
  const groups = objectsIn(methodOf(checkout).groups);
  return (
    <Card title="Shipping">
      {groups.length === 0 && <p class="muted">The store offers its options once it has an address.</p>}
      {groups.map((group, index) => (
        <Choices
          key={index}
          label={groups.length > 1 ? `Package ${index + 1}` : 'Shipping option'}
          name={`option_${index}`}
          value={asString(group.selected_option_id)}
          onValue={(option) => onChoose({ group: group.id, option })}
          choices={objectsIn(group.options).map((option) => ({
            value: asString(option.id) ?? '',
            title: asString(option.title) ?? asString(option.id) ?? '',
            detail: readDescription(option.description),
            aside: (
              <Money
                amount={readTotals(option.totals).find(({ type }) => type === 'total')?.amount ?? option.total}
                currency={checkout.currency}
              />
            ),
          }))}
        />
      ))}
    </Card>
  );
}
