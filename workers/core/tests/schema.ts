import { z } from 'zod';
import { whyNotPath } from '../json-path.ts';
import { keyed } from '../yaml.ts';

const text = z.string().min(1).max(2048);
const object = z.record(z.string(), z.unknown());
const texts = z.union([text, z.array(text)]);
const path = text.check(({ value, issues }) => {
  const message = whyNotPath(value);
  if (message) issues.push({ code: 'custom', message, input: value });
});

const matcher = z
  .union([
    z.string(),
    z.number(),
    z.boolean(),
    z.null(),
    z.array(z.unknown()),
    keyed({
      equals: z.unknown().optional(),
      not: z.unknown().optional(),
      min: z.number().optional(),
      max: z.number().optional(),
      contains: z.unknown().optional().describe('Part of a text, or one of the values found.'),
      exists: z.boolean().optional(),
      count: z.int().min(0).optional().describe('How many values are found.'),
    }).refine(
      (given) => Object.keys(given).length > 0,
      'Give a value, or one of equals, not, min, max, contains, exists and count.',
    ),
  ])
  .meta({ id: 'Matcher' });
export type Matcher = z.infer<typeof matcher>;

export const matchSchema = z.record(path, matcher);

const items = z.array(keyed({ id: text, quantity: z.number().default(1) }));

const expectation = keyed({
  outcome: z
    .enum(['accepted', 'refused'])
    .optional()
    .describe('Refused is any error but a crash. By default accepted, unless `message` is given.'),
  status: matcher.optional(),
  totals: z.record(z.string(), matcher).optional().describe('By type, in minor units. A type that is absent is 0.'),
  items: items.optional().describe('Exactly these lines, in any order.'),
  message: texts.optional().describe('The code of a message that must be there.'),
  no_message: texts.optional(),
  match: matchSchema.optional().describe('By JSONPath.'),
});
export type Expectation = z.infer<typeof expectation>;

const ofCart = { items: items.optional(), discount_codes: z.array(text).optional(), buyer: object.optional() };
const address = [
  'first_name',
  'last_name',
  'street_address',
  'extended_address',
  'address_locality',
  'address_region',
  'postal_code',
  'address_country',
  'phone_number',
];
export const addressSchema = keyed(Object.fromEntries(address.map((name) => [name, text.optional()])));
const ofCheckout = keyed({
  ...ofCart,
  ship_to: addressSchema.optional(),
  shipping_option: text.optional().describe('Its id or its title. By default the first.'),
  pickup: z
    .union([z.literal(true), text])
    .optional()
    .describe("True, or a location's id."),
});
export type CheckoutStep = z.infer<typeof ofCheckout>;

const actions = {
  search: z.union([text, object]).optional().describe('A query, or a whole search request.'),
  cart: keyed({ ...ofCart, items })
    .optional()
    .describe('Opens a cart.'),
  update_cart: keyed(ofCart).optional(),
  checkout: ofCheckout
    .nullable()
    .optional()
    .describe('Opens a checkout, from the cart if it has no items, and goes as far as the store allows.'),
  update_checkout: ofCheckout.optional(),
  book: keyed({
    item: text.regex(/^[^/]+\/./, 'Write it as PROPERTY/ROOM_TYPE/RATE_PLAN.'),
    start_date: z.iso.date().optional(),
    end_date: z.iso.date().optional(),
  })
    .optional()
    .describe('Opens a booking.'),
  pay: object.nullable().optional().describe("`{ token }` or an instrument. Left empty, the run's `payment`."),
  cancel: z.enum(['cart', 'checkout', 'booking']).optional(),
  call: keyed({ tool: text, arguments: object.default({}) })
    .optional()
    .describe('Any tool, with its arguments in the MCP shape.'),
  webhook: keyed({ timeout_ms: z.int().min(1).max(60_000).optional() })
    .nullable()
    .optional()
    .describe('Awaits the next webhook about the order.'),
};
const ACTIONS = Object.keys(actions) as (keyof typeof actions)[];

const step = keyed({
  ...actions,
  expect: expectation.optional(),
  capture: z
    .record(z.string().regex(/^\w+$/), path)
    .optional()
    .describe('Names for values of the reply, to be written {{name}} in later steps.'),
}).refine(
  (given) => ACTIONS.filter((name) => name in given).length === 1,
  `A step has exactly one of ${ACTIONS.join(', ')}.`,
);
export type TestStep = z.infer<typeof step>;

export const scenarioSchema = keyed({
  name: text,
  transports: z
    .array(z.enum(['mcp', 'rest']))
    .min(1)
    .optional()
    .describe('By default, each that the store declares.'),
  steps: z.array(step).min(1).max(100),
}).meta({ title: 'A Cartwright scenario' });
export type Scenario = z.infer<typeof scenarioSchema>;
