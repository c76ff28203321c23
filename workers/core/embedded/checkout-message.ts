import type { EmbeddedMessage } from '../../contract/timeline.ts';
import { asObject, isObject, type JsonObject } from '../json.ts';

/** What a framed checkout says of itself in a message, if anything. `ec.complete` need not repeat its status. */
export function checkoutIn({ direction, message }: EmbeddedMessage): JsonObject | undefined {
  const { checkout } = asObject(message.params);
  if (direction !== 'from_store') return undefined;
  if (message.method === 'ec.complete') return { ...asObject(checkout), status: 'completed' };
  return isObject(checkout) ? checkout : undefined;
}
