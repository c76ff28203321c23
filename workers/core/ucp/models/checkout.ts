import { z } from 'zod';
import {
  address,
  attribution,
  hints,
  item,
  links,
  measure,
  messages,
  notices,
  policy,
  sessionStatus,
  total,
  totals,
} from './common.ts';
import { envelope, firstHandler } from './envelope.ts';
import {
  addIssue,
  allText,
  anyObject,
  dateTime,
  type Era,
  exactInteger,
  flag,
  integer,
  list,
  object,
  ruled,
  type Shape,
  text,
  uri,
  when,
} from './parts.ts';

function basket(era: Era): [required: Shape, optional: Shape] {
  const line = object(
    { id: text, item: item(era), quantity: exactInteger(era, 1), totals: list(total(era)) },
    { parent_id: text },
  );
  const person = allText('first_name', 'last_name', 'email', 'phone_number');
  return [
    { id: text, line_items: list(line), currency: text, totals: totals(era) },
    {
      buyer: object({}, { ...person, ...when(!era.january23, { full_name: text }) }),
      links,
      continue_url: uri,
      expires_at: dateTime,
      ...hints(era),
      ...notices(era),
      ...when(era.april, { attribution }),
    },
  ];
}

export function cart(era: Era): z.ZodType {
  const [required, optional] = basket(era);
  return object({ ucp: envelope(era, 'reply'), ...required }, optional);
}

export function checkout(era: Era): z.ZodType {
  const [required, optional] = basket(era);
  const paying = { payment: payment(era) };
  return object(
    { ucp: envelope(era, 'payable reply'), ...required, status: sessionStatus, links, ...when(!era.january23, paying) },
    { ...optional, ...paying, order: object({ id: text, permalink_url: uri }, when(era.april, { label: text })) },
  );
}

export function payment(era: Era): z.ZodType {
  const identity = { id: text, handler_id: text, type: text };
  const billing_address = address(era);
  if (era.january23) {
    const credential = object({ type: text });
    const instrument = object(identity, { billing_address, credential, display: anyObject, selected: flag });
    return object({}, { instruments: list(instrument) });
  }
  const expiry = { expiry_month: integer(), expiry_year: integer() };
  const rawCard = object(
    { type: z.literal('card'), card_number_type: z.enum(['fpan', 'network_token', 'dpan']) },
    { ...allText('number', 'name', 'cryptogram', 'eci_value'), ...expiry, cvc: text.max(4) },
  );
  const credential = ruled(object({ type: text }), (value, context) => {
    if (rawCard.safeParse(value).success) addIssue(context, 'must not be a card credential in a reply');
  });
  const card = object(
    { ...identity, type: z.literal('card'), brand: text, last_digits: text },
    { billing_address, credential, ...expiry, rich_text_description: text, rich_card_art: uri },
  );
  return object({ handlers: list(firstHandler) }, { selected_instrument_id: text, instruments: list(card) });
}

export function order(era: Era): z.ZodType {
  const count = exactInteger(era, 0);
  const line = object(
    {
      id: text,
      item: item(era),
      quantity: object({ total: count, fulfilled: count }, when(era.april, { original: count })),
      totals: list(total(era)),
      status: z.enum(['processing', 'partial', 'fulfilled', ...(era.april ? ['removed'] : [])]),
    },
    { parent_id: text },
  );
  return object(
    {
      ucp: envelope(era, 'reply'),
      ...allText('id', 'checkout_id'),
      permalink_url: uri,
      line_items: list(line),
      fulfillment: orderFulfillment(era),
      totals: totals(era),
      ...when(era.april, { currency: text }),
    },
    {
      adjustments: list(adjustment(era)),
      ...when(era.april, { label: text, messages: messages(era), attribution }),
      ...when(era.august, { policies: list(policy(era)) }),
    },
  );
}

function orderFulfillment(era: Era): z.ZodType {
  const line_items = list(object({ id: text, quantity: exactInteger(era, 1) }));
  const method_type = era.august ? text : z.enum(['shipping', 'pickup', 'digital']);
  const expectation = object(
    { id: text, line_items, method_type, destination: address(era) },
    allText('description', 'fulfillable_on'),
  );
  const event = object(
    { id: text, occurred_at: dateTime, type: text, line_items },
    { ...allText('tracking_number', 'carrier', 'description'), tracking_url: uri },
  );
  return object({}, { expectations: list(expectation), events: list(event) });
}

function adjustment(era: Era): z.ZodType {
  const quantity = era.april ? exactInteger(era) : integer(1);
  return object(
    { id: text, type: text, occurred_at: dateTime, status: z.enum(['pending', 'completed', 'failed']) },
    {
      line_items: list(object({ id: text, quantity }, when(era.august, { measure: measure(era) }))),
      description: text,
      ...(era.april ? { totals: list(total(era)) } : { amount: integer() }),
    },
  );
}
