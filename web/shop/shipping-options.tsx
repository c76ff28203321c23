import type { VNode } from 'preact';
import type { FulfillmentGroup } from '../../workers/core/ucp/fulfillment.ts';
import type { Change } from '../../workers/core/ucp/requests.ts';
import { Money } from '../ui/money.tsx';
import { Card } from '../ui/page.tsx';
import { Choices } from './choices.tsx';

interface ShippingOptionsProps {
  groups: FulfillmentGroup[];
  currency: string | null;
  waiting: boolean;
  onChoose: (option: Change['option']) => void;
}

export function ShippingOptions({ groups, currency, waiting, onChoose }: ShippingOptionsProps): VNode {
  return (
    <Card title="Shipping">
      {groups.length === 0 && <p class="muted">The store offers its options once it has an address.</p>}
      {groups.map((group, index) => (
        <Choices
          key={index}
          waiting={waiting}
          label={groups.length > 1 ? `Package ${index + 1}` : 'Shipping option'}
          name={`option_${index}`}
          value={group.selectedOptionId ?? undefined}
          onValue={(optionId) => onChoose({ groupId: group.id, optionId })}
          choices={group.options.map(({ id, title, description, total }) => ({
            value: id,
            title,
            detail: description,
            aside: <Money amount={total} currency={currency} />,
          }))}
        />
      ))}
    </Card>
  );
}
