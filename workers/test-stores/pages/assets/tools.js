// The shop's WebMCP tools. One more, search_products, is declared by the search form.
import { act, actOnCart, withCart } from './shop.js';

const text = (description) => ({ type: 'string', maxLength: 200, description });
const taking = (properties, required = []) => ({ type: 'object', properties, required, additionalProperties: false });
const variantId = text('A variant id from search_products, e.g. sunflowers-classic.');
let checkoutId;

const tools = [
  {
    name: 'view_product',
    description: 'Get one product in full. Returns its options, and the id, price and availability of each variant.',
    inputSchema: taking({ product_id: text('A product id from search_products, e.g. red-roses.') }, ['product_id']),
    annotations: { readOnlyHint: true },
    execute: (input) => act('product', input),
  },
  {
    name: 'add_to_cart',
    description: "Add a variant to the cart in this browser. Returns the cart's lines and totals.",
    inputSchema: taking(
      {
        variant_id: variantId,
        quantity: { type: 'integer', minimum: 1, maximum: 99, default: 1, description: 'How many to add.' },
      },
      ['variant_id'],
    ),
    execute: (input) => actOnCart('add', input),
  },
  {
    name: 'remove_from_cart',
    description: 'Take a variant out of the cart, whatever its quantity. Returns what is left, with the new totals.',
    inputSchema: taking({ variant_id: variantId }, ['variant_id']),
    execute: (input) => actOnCart('remove', input),
  },
  {
    name: 'view_cart',
    description: 'Read the cart in this browser. Returns its lines and its totals before shipping and tax.',
    inputSchema: taking({}),
    annotations: { readOnlyHint: true },
    execute: () => actOnCart('cart'),
  },
  {
    name: 'start_checkout',
    description:
      'Turn the cart into a checkout, or add details to it. Returns its status, what it still needs, and a continue_url for the buyer.',
    inputSchema: taking({
      email: { ...text("The buyer's email address, e.g. buyer@example.com."), format: 'email' },
      street_address: text('Street and number to deliver to.'),
      address_locality: text('City or town to deliver to.'),
      postal_code: text('Postal code, e.g. 62701.'),
      address_country: text('ISO 3166-1 alpha-2 code, e.g. US.'),
    }),
    async execute(input) {
      const checkout = await act('start', withCart(input));
      checkoutId = checkout.id;
      return checkout;
    },
  },
  {
    name: 'place_order',
    description:
      'Pay for the checkout once start_checkout says ready_for_complete. Returns the order, or why the payment failed.',
    inputSchema: taking(
      {
        token: {
          type: 'string',
          enum: ['tok_visa', 'tok_decline'],
          description: 'A test token: tok_visa is approved.',
        },
      },
      ['token'],
    ),
    async execute({ token }) {
      if (!checkoutId) throw new Error('Call start_checkout first.');
      const checkout = await act('pay', { id: checkoutId, token });
      await actOnCart('cart');
      return checkout;
    },
  },
];

function registerTools() {
  for (const tool of tools) document.modelContext.registerTool(tool);
}

if (document.modelContext) registerTools();
