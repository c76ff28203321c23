import type { z } from 'zod';
import { Rejection } from '../kit/errors.ts';
import type { Json } from '../kit/merchant.ts';
import { ownId } from './ids.ts';

const ID_MEMBER = /^(?:ids?|cart_id|selected_option_id)$/;

/** A request as the flower shop takes it. What Shopify's schemas allow and the shop does not is a business outcome. */
export function ownRequest<Input>(schema: z.ZodType<Input>, body: Json): Input {
  const parsed = schema.safeParse(withOwnIds(withOneShipment(body)));
  if (parsed.success) return parsed.data;
  const [{ path = [], message = '' } = {}] = parsed.error.issues;
  throw new Rejection('invalid', `${path.join('.')}: ${message}`);
}

function withOwnIds(value: unknown, member = ''): unknown {
  if (typeof value === 'string') return ID_MEMBER.test(member) ? ownId(value) : value;
  if (Array.isArray(value)) return value.map((each) => withOwnIds(each, member));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, withOwnIds(each, name)]));
}

interface Method {
  type?: string;
  groups?: { selected_option_id?: string }[];
}

/** Pickup is dropped without a word, and the cheapest shipping is selected until another is. */
function withOneShipment(body: Json): Json {
  const { methods } = (body.fulfillment ?? {}) as { methods?: Method[] };
  if (!methods) return body;
  const shipments = methods
    .filter(({ type = 'shipping' }) => type === 'shipping')
    .map((method) => ({
      ...method,
      groups: [{ selected_option_id: method.groups?.[0]?.selected_option_id ?? 'standard' }],
    }));
  return { ...body, fulfillment: { methods: shipments } };
}
