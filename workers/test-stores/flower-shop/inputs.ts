import { z } from 'zod';
import { instruments, person, text } from '../kit/inputs.ts';

const MAX_PRICE = 1_000_000_000;

const context = z
  .object({
    address_country: text('ISO 3166-1 alpha-2 code, e.g. US.').optional(),
    currency: text('ISO 4217 code: USD or EUR.').optional(),
  })
  .describe('Hints about the buyer, which choose the currency.')
  .optional();

const filters = z
  .object({
    categories: z.array(z.string()).max(20).describe('Any of: bouquets, stems, plants, gifts.').optional(),
    price: z
      .object({
        min: z.int().min(0).max(MAX_PRICE).describe('Lowest price, in minor units (cents).').optional(),
        max: z.int().min(0).max(MAX_PRICE).describe('Highest price, in minor units (cents).').optional(),
      })
      .describe('Price range in the currency of the context.')
      .optional(),
  })
  .describe('Narrows the results.')
  .optional();

// A larger limit is clamped and not refused, as UCP asks.
const limit = z.int().min(1).meta({ maximum: 50 }).describe('Products per page: 10 by default, 50 at most.').optional();
const query = text('Words to look for, e.g. "red roses".');

export const searchInput = z
  .object({
    query: query.optional(),
    filters,
    context,
    pagination: z
      .object({ cursor: text('The pagination.cursor of the previous page.').optional(), limit })
      .describe('Which page to return.')
      .optional(),
  })
  .describe('The search. Give a query, filters, or both.');

export const olderSearchInput = z.object({ query, limit });

export const lookupInput = z
  .object({
    ids: z
      .array(z.string().max(500))
      .min(1)
      .meta({ maxItems: 100 })
      .describe('Product ids, variant ids or SKUs from search_catalog.'),
    filters,
    context,
  })
  .describe('What to look up.');

export const productInput = z
  .object({
    id: text('A product or variant id from search_catalog, e.g. red-roses.'),
    selected: z
      .array(z.object({ name: text('Option name, e.g. Size.'), label: text('Option value, e.g. 12 stems.') }))
      .max(10)
      .describe('Option values that narrow the variants.')
      .optional(),
    preferences: z.array(z.string()).max(10).describe('Option names to keep longest when no variant fits.').optional(),
    context,
  })
  .describe('The product, and any choices made so far.');

const lineItems = z
  .array(
    z.object({
      id: text('The line id from an earlier reply; omit for a new line.').optional(),
      item: z
        .object({
          id: text('A variant id from search_catalog, e.g. sunflowers-classic.'),
          quantity_unit: z
            .object({
              unit: text('Always C62 (each).'),
              scale: z.int().min(0).max(15).describe('Always 0.').optional(),
            })
            .describe('The unit that you expect.')
            .optional(),
        })
        .describe('What to buy.'),
      quantity: z.int().min(1).max(MAX_PRICE).describe('How many to buy.'),
    }),
  )
  .max(50)
  .describe('Every line to keep.');

const basket = {
  line_items: lineItems,
  buyer: person('Who is buying. Checkout needs an email.').optional(),
  context,
  discounts: z
    .object({ codes: z.array(z.string().max(100)).max(10).describe('E.g. WELCOME10; [] clears them.').optional() })
    .describe('Discount codes.')
    .optional(),
};

export const cartInput = z.object(basket).describe('The whole cart.');

const destination = z.object({
  id: text('Any id you choose, e.g. home.').optional(),
  first_name: text("Recipient's given name.").optional(),
  last_name: text("Recipient's family name.").optional(),
  street_address: text('Street and number.').optional(),
  extended_address: text('Apartment or suite.').optional(),
  address_locality: text('City or town.').optional(),
  address_region: text('State or province, e.g. IL.').optional(),
  postal_code: text('Postal code, e.g. 62701.').optional(),
  address_country: text('ISO 3166-1 alpha-2 code, e.g. US.').optional(),
  phone_number: text('Phone in E.164 form, e.g. +12025550100.').optional(),
});

const method = z.object({
  id: text('The method id from an earlier reply.').optional(),
  type: z
    .enum(['shipping', 'pickup'])
    .describe('Ship to an address, or collect at one of the shops that the reply lists.')
    .optional(),
  destinations: z.array(destination).max(5).describe('Addresses to ship to.').optional(),
  selected_destination_id: text('An id from destinations; a lone address is chosen for you.').optional(),
  groups: z
    .array(
      z.object({
        id: text('The group id from an earlier reply.').optional(),
        selected_option_id: text("An id from the group's options, e.g. standard.").optional(),
      }),
    )
    .max(5)
    .describe('The choice of shipping, once a reply has offered options.')
    .optional(),
});

const fulfillment = z
  .object({ methods: z.array(method).max(5).describe('One method, which covers every line.').optional() })
  .describe('Where and how to deliver.')
  .optional();

export const checkoutInput = z.object({ ...basket, fulfillment }).describe('The whole checkout.');

export const newCheckoutInput = z
  .object({
    ...basket,
    line_items: lineItems.describe('What to buy. Not needed with cart_id.').optional(),
    cart_id: text('An id from create_cart, whose contents are then used.').optional(),
    fulfillment,
  })
  .describe('The new checkout.');

export const paymentInput = z
  .object({ payment: z.object({ instruments: instruments.optional() }).describe('How to pay.') })
  .describe('The payment for the checkout.');

export type BuyerContext = z.infer<typeof context>;
export type Filters = z.infer<typeof filters>;
export type SearchInput = z.infer<typeof searchInput>;
export type LookupInput = z.infer<typeof lookupInput>;
export type ProductInput = z.infer<typeof productInput>;
export type CartInput = z.infer<typeof cartInput>;
export type MethodInput = z.infer<typeof method>;
export type CheckoutInput = z.infer<typeof checkoutInput>;
export type NewCheckoutInput = z.infer<typeof newCheckoutInput>;
export type PaymentInput = z.infer<typeof paymentInput>;
