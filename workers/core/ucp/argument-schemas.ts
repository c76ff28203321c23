import type { JsonObject } from '../json.ts';
import type { Action, Operation, Subject } from './operations.ts';
import type { Version } from './versions.ts';

// The commonly used arguments of each operation, for stores that publish no tool list. Other fields pass through.

type Fields = Record<string, JsonObject | false>;

const text = (description: string, more: JsonObject = {}): JsonObject => ({ type: 'string', description, ...more });
const whole = (description: string, minimum: number): JsonObject => ({ type: 'integer', description, minimum });
const list = (description: string, items: JsonObject): JsonObject => ({ type: 'array', description, items });
const texts = (description: string): JsonObject => list(description, { type: 'string' });

function object(description: string, fields: Fields, required: string[] = []): JsonObject {
  const properties = Object.fromEntries(Object.entries(fields).filter(([, schema]) => schema));
  const present = required.filter((name) => name in properties);
  return { type: 'object', description, properties, ...(present.length > 0 && { required: present }) };
}

const currency = text('An ISO 4217 code, such as USD.');
const person = {
  first_name: text('Given name.'),
  last_name: text('Family name.'),
  email: text('Email address.', { format: 'email' }),
  phone_number: text('Phone number in E.164 form, such as +14155550100.'),
};
const area = {
  address_region: text('State or province, such as CA.'),
  postal_code: text('Postal code, such as 94043.'),
  address_country: text('An ISO 3166-1 alpha-2 code, such as US.'),
};
const context = object('Hints about the buyer.', { ...area, language: text('A BCP 47 tag, such as en-US.'), currency });

const lineItems = list(
  'Everything being bought. An update replaces the whole list.',
  object(
    'One line.',
    {
      id: text("The line's id from the store's last reply. Leave it out for a new line."),
      item: object('What is bought.', { id: text('A variant id from the catalog, not a product id.') }, ['id']),
      quantity: whole('How many.', 1),
    },
    ['item', 'quantity'],
  ),
);

const destination = object('An address.', {
  id: text("An id of your choice, or the one from the store's last reply."),
  street_address: text('Street and number.'),
  address_locality: text('City or town.'),
  ...area,
});
const group = object('Lines that travel together.', {
  id: text("The group's id from the store's last reply."),
  selected_option_id: text("The id of one of the group's options, from the store's last reply."),
});
const method = object(
  'One way of getting some of the lines.',
  {
    id: text("The method's id from the store's last reply. Leave it out for a new one."),
    type: text('How the goods travel.', { enum: ['shipping', 'pickup'] }),
    line_item_ids: texts("Ids of the lines that it covers, from the store's last reply."),
    destinations: list('Where the goods may go.', destination),
    selected_destination_id: text('The id of one of these destinations, such as dest_1.'),
    groups: list('The choice of option for each group.', group),
  },
  ['type'],
);

function payment(version: Version): JsonObject {
  const isFirst = version === '2026-01-11';
  const credential = {
    type: text('The kind of credential, such as token.'),
    token: text('The token from the payment handler.'),
  };
  const instrument = {
    id: text('An id of your choice, such as card_1.'),
    handler_id: text("The id of a payment handler, from the store's profile."),
    type: text('The kind of instrument, such as card.'),
    brand: isFirst && text('The card brand, such as visa.'),
    last_digits: isFirst && text("The card's last four digits."),
    credential: object('What pays.', credential, ['type']),
  };
  return object('How the buyer pays.', {
    instruments: list('The instruments offered.', object('One instrument.', instrument, ['id', 'handler_id', 'type'])),
  });
}

const stay = object(
  'One room for a range of dates.',
  {
    id: text("The stay's id from the store's last reply. Without it, give both ids below."),
    accommodation_type: object('The kind of room.', { id: text('A room type id from the property.') }, ['id']),
    rate_plan: object('The rate.', { id: text('A rate plan id from the property.') }, ['id']),
    stay_dates: object(
      'When.',
      { start_date: text('Check-in day.', { format: 'date' }), end_date: text('Check-out day.', { format: 'date' }) },
      ['start_date', 'end_date'],
    ),
    occupancy: object(
      'Who stays.',
      { adults: whole('Adults.', 0), children: whole('Children.', 0), total: whole('All guests.', 1) },
      ['total'],
    ),
  },
  ['stay_dates'],
);

const pagination = object('Which page.', {
  cursor: text('The cursor from the previous page.'),
  limit: whole('The most results to return.', 1),
});

function catalogBody(action: Action): JsonObject {
  if (action === 'lookup')
    return object('What to look up.', { ids: texts('Product or variant ids from a search.'), context }, ['ids']);
  if (action === 'get') {
    const option = object('One option.', {
      name: text('Its name, such as Size.'),
      label: text('Its value, such as Large.'),
    });
    const fields = {
      id: text('A product or variant id from a search.'),
      selected: list('Options already chosen.', option),
    };
    return object('Which product.', { ...fields, context }, ['id']);
  }
  const price = object('A price range.', {
    min: whole('The least, in minor units.', 0),
    max: whole('The most, in minor units.', 0),
  });
  const filters = object('Ways to narrow the search.', { categories: texts('Any of these categories.'), price });
  return object('What to search for.', { query: text('Words to search for.'), filters, pagination, context });
}

function locationBody(action: Action): JsonObject {
  return action === 'lookup'
    ? object('What to look up.', { ids: texts('Location ids from a search.'), context }, ['ids'])
    : object('What to search for.', { query: text('Words to search for, such as a town.'), pagination, context });
}

const question = object(
  'What to ask.',
  {
    query: text('The question, in plain words.'),
    ids: texts('Ids of the products, locations or orders that it is about.'),
    conversation: object('To follow up on an answer.', { id: text('The id that came with it.') }, ['id']),
    context,
  },
  ['query'],
);

function basketBody({ subject, action }: Operation, version: Version, active: ReadonlySet<string>): JsonObject {
  const isCheckout = subject === 'checkout';
  const has = (name: string): boolean => active.has(`dev.ucp.shopping.${name}`);
  const isFirst = version === '2026-01-11';
  const fields = {
    line_items: lineItems,
    currency: isFirst && currency,
    buyer: object('Who is buying.', person),
    cart_id:
      isCheckout && action === 'create' && has('cart') && text('The id from create_cart, to check that cart out.'),
    fulfillment:
      isCheckout && has('fulfillment') && object('Delivery.', { methods: list('Delivery methods.', method) }),
    discounts: has('discount') && object('Discounts.', { codes: texts('Discount codes. An empty list clears them.') }),
    context: !isFirst && context,
    payment: isFirst && payment(version),
  };
  return object(`The whole ${subject}.`, fields, ['line_items', 'currency', 'payment']);
}

function bodySchema(operation: Operation, version: Version, active: ReadonlySet<string>): JsonObject {
  const { subject, action } = operation;
  if (subject === 'catalog') return catalogBody(action);
  if (action === 'complete') return object('The payment.', { payment: payment(version) }, ['payment']);
  if (subject === 'cart' || subject === 'checkout') return basketBody(operation, version, active);
  if (subject === 'location') return locationBody(action);
  if (subject === 'ask') return question;
  const property = object('Where.', { id: text('A property id from the store.') }, ['id']);
  const fields = { property, stays: list('The rooms.', stay), booker: object('Who books.', person) };
  return object('The whole booking.', fields, ['property', 'stays']);
}

/** In the MCP shape, as on either transport. */
export function argumentSchemaFor(operation: Operation, version: Version, active: ReadonlySet<string>): JsonObject {
  const { subject, bodyKey, rest } = operation;
  const fields = {
    id: rest.path.includes('{id}') && text(`The ${subject}'s id, from an earlier reply.`),
    ...(bodyKey && { [bodyKey]: bodySchema(operation, version, active) }),
  };
  return object(`The arguments of ${operation.tool}.`, fields, Object.keys(fields));
}

const PURPOSES: Record<Action, (subject: Subject) => string> = {
  search: (subject) =>
    `Searches the ${subject === 'location' ? "store's locations" : subject} by words and filters, a page at a time.`,
  lookup: (subject) =>
    `Finds several ${subject === 'location' ? 'locations' : `entries of the ${subject}`} by their ids.`,
  get: (subject) => `Reads one ${subject === 'catalog' ? 'product with its variants' : subject} as it now stands.`,
  create: (subject) => `Opens a new ${subject}. The reply's messages say what is still missing.`,
  update: (subject) => `Replaces the whole ${subject}, so send everything that should stay.`,
  complete: (subject) => `Pays for a ${subject} that is ready, which places the order.`,
  cancel: (subject) => `Cancels an open ${subject}, and returns its last state.`,
};

const ASKING = 'Asks the store about its products, policies or services, and returns a written answer.';

export function describeOperation({ action, subject, rest }: Operation): string {
  const purpose = subject === 'ask' ? ASKING : PURPOSES[action](subject);
  return `${purpose} Sent as ${rest.method} ${rest.path}.`;
}
