import { z } from 'zod';
import { text } from '../kit/inputs.ts';

// What is required, and each limit, is as in Shopify's tool list. A member that is not named here is ignored.

const MAX_IDS = 10;

const optional = (description: string): z.ZodOptional<z.ZodString> => text(description).optional();
const texts = (description: string): z.ZodArray<z.ZodString> => z.array(z.string()).describe(description);
// Unlike `z.int()`, this publishes no bounds.
const whole = (description: string): z.ZodNumber =>
  z.number().refine(Number.isInteger, 'Expected an integer').meta({ type: 'integer', description });

const context = z
  .object({ address_country: optional('Two letters, e.g. US.'), currency: optional('Three letters, e.g. USD.') })
  .describe('Hints about the buyer.')
  .optional();

const filters = z
  .object({
    categories: texts('Any of these categories.').optional(),
    price: z
      .object({
        min: whole('The least, in minor units.').optional(),
        max: whole('The most, in minor units.').optional(),
      })
      .describe('A range of prices.')
      .optional(),
    available: z.boolean().meta({ default: true, description: 'Leave out what is sold out.' }).optional(),
  })
  .describe('Narrows the results.')
  .optional();

const pagination = z
  .object({
    cursor: optional('From the previous page.'),
    limit: whole('Results on a page.').min(1).meta({ default: 10 }).optional(),
  })
  .describe('Which page.')
  .optional();

export const search = z
  .object({ query: optional('Words to look for.'), context, filters, pagination })
  .describe('A query, filters, or both.');

export const lookup = z
  .object({ ids: texts('Product or variant ids.').min(1).max(MAX_IDS), context, filters })
  .describe('What to look up.');

export const product = z
  .object({
    id: text('A product or variant id.'),
    selected: z
      .array(z.object({ name: optional('An option, e.g. Size.'), label: optional('One of its values.') }))
      .describe('The choices so far.')
      .optional(),
    preferences: texts('The options to keep longest.').optional(),
    context,
  })
  .describe('Which product.');

const line = z.object({
  id: optional('From an earlier reply.'),
  quantity: whole('How many.'),
  item: z.looseObject({ id: text('A variant id, gid://shopify/ProductVariant/….') }).describe('What to buy.'),
});

const destination = z.looseObject({
  id: optional('Any id.'),
  street_address: optional('Street and number.'),
  address_locality: optional('City or town.'),
  address_region: optional('State or province.'),
  postal_code: optional('Postal code.'),
  address_country: optional('Two letters, e.g. US.'),
});

const type = text('Only "shipping" is offered.');
const lineIds = texts('The lines that it covers.');
const group = z.object({
  id: text('From an earlier reply.'),
  selected_option_id: optional("One of the group's options."),
});
const method = z.object({
  selected_destination_id: optional('One of the destinations.'),
  destinations: z.array(destination).describe('Where to ship.').optional(),
});
const groups = (each: z.ZodObject): z.ZodType => z.array(each).describe('The choice of shipping.').optional();

const newMethod = method.extend({ type, line_item_ids: lineIds.optional(), groups: groups(group.partial()) });
const changedMethod = method.extend({
  id: optional('From an earlier reply.'),
  type: type.optional(),
  line_item_ids: lineIds,
  groups: groups(group),
});

function basket(each: z.ZodObject): z.ZodObject {
  return z.object({
    line_items: z.array(line).describe('Every line to keep.'),
    buyer: z
      .looseObject({
        email: text('For the receipt.').meta({ format: 'email' }).optional(),
        phone_number: optional('In E.164 form.'),
      })
      .describe('Who is buying.')
      .optional(),
    context,
    fulfillment: z
      .object({ methods: z.array(each).describe('One method.').optional() })
      .describe('Delivery.')
      .optional(),
    discounts: z
      .object({ codes: texts('[] clears them.').optional() })
      .describe('Discount codes.')
      .optional(),
  });
}

export const newCart = basket(newMethod).describe('The new cart.');
export const changed = basket(changedMethod).describe('All that should stay.');
export const newCheckout = basket(newMethod)
  .extend({ cart_id: optional('A cart, whose contents are then used. line_items is required even so.') })
  .describe('The new checkout.');

const instrument = z.object({
  id: text('Any id.'),
  handler_id: text("A payment handler's id."),
  type: text('E.g. card.'),
  credential: z
    .object({ token: text('From the handler.'), type: text('The kind of token.') })
    .describe('What pays.')
    .optional(),
});

export const payment = z
  .object({
    payment: z
      .object({ instruments: z.array(instrument).describe('One instrument.').optional() })
      .describe('How to pay.'),
  })
  .describe('The payment.');

export const question = z
  .object({ query: text('In plain words.'), ids: texts('What it is about.').optional(), context })
  .describe('The question.');

export const locationSearch = z.object({ query: optional('A name or a street.'), context }).describe('The search.');
export const locationLookup = z.object({ ids: texts('Location ids.').min(1), context }).describe('What to look up.');
