import type { Webhook } from '../../environment.ts';
import { asObject, isObject, type JsonObject, tryParse } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import type { AuditOptions } from '../../scenarios/scenario.ts';
import { readId } from '../../ucp/payload.ts';
import type { Resource } from '../../ucp/resource.ts';

/** In seconds. Standard Webhooks suggests a first retry after 5. */
export const WAIT = { arrival: 5, retry: 8, deep: 70 };

export function waitMs(what: 'arrival' | 'retry', { deep }: AuditOptions): number {
  return 1000 * (deep ? WAIT.deep : WAIT[what]);
}

function bodyOf({ body }: Webhook): JsonObject {
  return asObject(tryParse(body));
}

/** A payload of the wrong shape is still this order's, unless it plainly is another's. */
export function isAbout(webhook: Webhook, checkout: Resource): boolean {
  const body = bodyOf(webhook);
  const holders = [body, ...Object.values(body).filter(isObject)];
  const orderIds = holders.flatMap(({ id, order_id }) => [readId(id), readId(order_id)]).filter((id) => id !== null);
  if (orderIds.length === 0 || orderIds.includes(checkout.order?.id ?? '')) return true;
  return holders.some(({ checkout_id }) => readId(checkout_id) === checkout.id);
}

export function checkoutOf(webhook: Webhook): string | null {
  return readId(bodyOf(webhook).checkout_id);
}

export function eventIdOf(webhook: Webhook): unknown {
  return webhook.headers['webhook-id'] ?? bodyOf(webhook).event_id;
}

export function isRetryOf(first: Webhook, webhook: Webhook): boolean {
  const [one, other] = [first, webhook].map((each) => toJson({ ...bodyOf(each), event_id: null, created_time: null }));
  return (
    one === other ||
    (eventIdOf(first) !== undefined &&
      eventIdOf(first) === eventIdOf(webhook) &&
      readId(bodyOf(first).id) === readId(bodyOf(webhook).id))
  );
}
