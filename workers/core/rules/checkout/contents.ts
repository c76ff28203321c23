import { clip } from '../../text.ts';
import { readResource } from '../../ucp/resource.ts';

/** What is in a basket, in a form to compare and to show: `2 × rose-red, 1 × vase`. */
export function contentsOf(body: unknown): string {
  const quantities = new Map<string, number>();
  for (const { itemId, quantity } of readResource(body).lineItems ?? []) {
    quantities.set(itemId ?? '?', (quantities.get(itemId ?? '?') ?? 0) + (quantity ?? 1));
  }
  return (
    [...quantities]
      .map(([id, quantity]) => `${quantity} × ${clip(id, 80)}`)
      .sort()
      .join(', ') || 'nothing'
  );
}
