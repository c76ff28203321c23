import { z } from 'zod';
import { availability } from './catalog.ts';
import { address, addressMembers, description, total } from './common.ts';
import { dateTime, depending, type Era, list, object, ruled, text, texts } from './parts.ts';

/** The `fulfillment` member of a checkout. */
export function checkoutFulfillment(era: Era): z.ZodType {
  const type = era.august ? text : z.enum(['shipping', 'pickup']);
  const option = object(
    { id: text, title: text, totals: list(total(era)) },
    {
      description: era.august ? description : text,
      carrier: text,
      earliest_fulfillment_time: dateTime,
      latest_fulfillment_time: dateTime,
    },
  );
  const group = object(
    { id: text, line_item_ids: texts },
    { options: list(option), selected_option_id: text.nullable() },
  );
  const method = object(
    { id: text, type, line_item_ids: texts },
    { selected_destination_id: text.nullable(), groups: list(group) },
  );
  const available = object({ type, line_item_ids: texts }, { fulfillable_on: text.nullable(), description: text });
  const destinations = era.august ? typedDestinations(era) : untypedDestinations(era);
  return object(
    {},
    { methods: list(depending(method, (value) => destinations(value.type))), available_methods: list(available) },
  );
}

type DestinationsOf = (methodType: unknown) => z.ZodType;

function withDestinations(destination: z.ZodType): z.ZodType {
  return object({}, { destinations: list(destination) });
}

function typedDestinations(era: Era): DestinationsOf {
  const shipping = object({ id: text, type: z.literal('shipping_address') }, addressMembers(era));
  const location = object({ id: text, type: z.literal('business_location'), name: text }, { address: address(era) });
  const either = depending(object({ id: text, type: text }), ({ type }) =>
    type === 'shipping_address' ? shipping : type === 'business_location' && location,
  );
  const [shipped, collected, other] = [
    withDestinations(shipping),
    withDestinations(location),
    withDestinations(either),
  ];
  return (methodType) => (methodType === 'shipping' ? shipped : methodType === 'pickup' ? collected : other);
}

/**
 * Before 2026-08-25 a destination must be exactly one of an address and a shop. Every shop also passes for an address,
 * so the official schema rejects them all.
 */
function untypedDestinations(era: Era): DestinationsOf {
  const shipping = object({ id: text }, addressMembers(era));
  const shop = object({ id: text, name: text }, { address: address(era) });
  const isShop = (value: unknown): boolean => shop.safeParse(value).success;
  const destination = ruled(
    depending(object({}), (value) => !isShop(value) && shipping),
    (value, context) => {
      if (!isShop(value) || !shipping.safeParse(value).success) return;
      const message = 'fits both kinds of destination, since it has a name';
      context.addIssue({ code: 'custom', message, params: { schemaFault: true }, continue: true });
    },
  );
  const model = withDestinations(destination);
  return () => model;
}

/** What the extension adds to each product of a catalog reply, from 2026-08-25. */
export function productFulfillment(): z.ZodType {
  const options = list(object({ id: text, title: text }, { description }));
  const method = object({ type: text }, { description, availability, location: text, options });
  return object({}, { variants: list(object({}, { fulfillment: object({}, { methods: list(method) }) })) });
}
