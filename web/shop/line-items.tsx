import type { VNode } from 'preact';
import { type LineItem, type Resource, totalOf } from '../../workers/core/ucp/resource.ts';
import { Button } from '../ui/button.tsx';
import { Money } from '../ui/money.tsx';
import { SafeImage } from '../ui/safe.tsx';
import './cards.css';

interface LineItemsProps {
  resource: Pick<Resource, 'lineItems' | 'currency'>;
  /** Without it the quantities cannot be changed. */
  onQuantity?: (line: LineItem, by: number) => void;
}

export function LineItems({ resource: { lineItems, currency }, onQuantity }: LineItemsProps): VNode {
  if (lineItems === null) return <p class="muted">The store left the items out of its reply.</p>;
  return (
    <ul class="plain stack">
      {lineItems.map((line, index) => {
        const title = line.title ?? line.itemId;
        const total = totalOf(line.totals) ?? line.totals[0]?.amount;
        return (
          <li key={line.id ?? index} class="line-item">
            <SafeImage src={line.imageUrl} alt="" class="line-item-image" />
            <span>{title}</span>
            {total !== undefined && <Money amount={total} currency={currency} />}
            <span class="row nowrap muted small line-item-count">
              {onQuantity && (
                <Button small icon="minus" label={`One fewer ${title}`} onClick={() => onQuantity(line, -1)} />
              )}
              <span class="num">
                {line.quantity?.toString()} × <Money amount={line.price} />
              </span>
              {onQuantity && (
                <Button small icon="plus" label={`One more ${title}`} onClick={() => onQuantity(line, 1)} />
              )}
            </span>
          </li>
        );
      })}
    </ul>
  );
}
