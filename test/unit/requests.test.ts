import { expect, test } from 'vitest';
import { awaitsSelection, readMethods } from '../../workers/core/ucp/fulfillment.ts';
import { cardInstrument } from '../../workers/core/ucp/payment.ts';
import { completeCall, createCall, lineFor, requestBody, updateCall } from '../../workers/core/ucp/requests.ts';
import { readResource } from '../../workers/core/ucp/resource.ts';

const AUGUST = '2026-08-25';
const home = { id: 'home', type: 'shipping_address', postal_code: '62701' };
const card = { id: 'saved', handler_id: 'pay', type: 'card', selected: true };
const options = [{ id: 'standard', totals: [{ type: 'total', amount: 599 }] }, { id: 'express' }];
const method = { id: 'm', type: 'shipping', line_item_ids: ['a', 'b'], destinations: [home] };
const held = readResource({
  id: 'c1',
  status: 'incomplete',
  currency: 'EUR',
  line_items: [
    { id: 'a', item: { id: 'rose', title: 'Rose', price: 100 }, quantity: 2 },
    { id: 'b', item: { id: 'lily' }, quantity: 1 },
  ],
  buyer: { email: 'buyer@example.com', phone_number: null },
  context: { currency: 'EUR' },
  discounts: { codes: ['TEN'], applied: [{ code: 'TEN', amount: 10 }] },
  fulfillment: {
    methods: [
      { ...method, selected_destination_id: 'home', groups: [{ id: 'g', options, selected_option_id: 'express' }] },
    ],
  },
  payment: { instruments: [{ ...card, credential: { token: 'secret' } }], selected_term_id: 'later' },
});
const updated = (change) => requestBody('checkout', AUGUST, change, held);

test('an update repeats all that the store holds and a caller may set, and nothing else', () => {
  const groups = [{ id: 'g', selected_option_id: 'express' }];
  const checkout = {
    line_items: [
      { id: 'a', item: { id: 'rose' }, quantity: 2 },
      { id: 'b', item: { id: 'lily' }, quantity: 1 },
    ],
    buyer: { email: 'buyer@example.com' },
    context: { currency: 'EUR' },
    discounts: { codes: ['TEN'] },
    fulfillment: { methods: [{ ...method, selected_destination_id: 'home', groups }] },
    payment: { instruments: [card], selected_term_id: 'later' },
  };
  expect(updateCall('checkout', AUGUST, held, {})).toStrictEqual({
    tool: 'update_checkout',
    arguments: { id: 'c1', checkout },
  });
});

test('a change replaces its own part, and null takes a part away', () => {
  const { buyer: _, fulfillment: __, ...rest } = updated({});
  expect(updated({ buyer: null, address: null, codes: [] })).toStrictEqual({ ...rest, discounts: { codes: [] } });
  expect(updated({ instrument: { id: 'new' } }).payment.instruments).toEqual([{ id: 'new' }]);
});

test.each([
  [{ lines: [lineFor('lily', 3, held)] }, { line_item_ids: ['b'] }],
  [{ option: { groupId: 'g', optionId: 'standard' } }, { groups: [{ id: 'g', selected_option_id: 'standard' }] }],
  [
    { address: { postal_code: '10115' } },
    { id: 'm', destinations: [{ id: 'dest_1', type: 'shipping_address' }], selected_destination_id: 'dest_1' },
  ],
  [{ pickup: { locationId: 'shop' } }, { type: 'pickup', line_item_ids: ['a', 'b'], selected_destination_id: 'shop' }],
])('the fulfillment method follows %j', (change, expected) => {
  expect(updated(change).fulfillment.methods).toMatchObject([expected]);
});

test('the first destination and option are selected only when that is asked for', () => {
  const open = readResource({ id: 'c1', fulfillment: { methods: [{ ...method, groups: [{ id: 'g', options }] }] } });
  const selected = (change) => readMethods(requestBody('checkout', AUGUST, change, open))[0];
  expect(readMethods(open.raw).map(awaitsSelection)).toEqual([true]);
  expect(selected({})).toMatchObject({ selectedDestination: undefined, groups: [] });
  expect(selected({ selectFirst: true })).toMatchObject({
    selectedDestination: home,
    groups: [{ selectedOptionId: 'standard' }],
  });
});

test("January's requests have a currency and a payment object, and the first release's card is flat", () => {
  const lines = [lineFor('rose', 1)];
  expect(createCall('checkout', AUGUST, { lines, currency: 'EUR' }).arguments.checkout).toEqual({ line_items: lines });
  expect(createCall('checkout', '2026-01-23', { lines, currency: 'EUR' }).arguments).toEqual({
    checkout: { line_items: lines, currency: 'EUR', payment: { instruments: [] } },
  });
  expect(requestBody('checkout', '2026-01-23', {}, held)).toMatchObject({ id: 'c1', currency: 'EUR' });
  const instruments = [cardInstrument('2026-01-11', { handlerId: 'pay', token: 'tok' })];
  expect(completeCall('checkout', held, { instruments }).arguments.checkout.payment.instruments).toMatchObject([
    { handler_id: 'pay', brand: 'unknown', last_digits: '0000', credential: { type: 'token', token: 'tok' } },
  ]);
});

test("a booking's update names its property and stays by id", () => {
  const stay = { id: 's', stay_dates: { start_date: '2027-03-01', end_date: '2027-03-02' } };
  const booking = readResource({
    id: 'b1',
    property: { id: 'p', name: 'Inn' },
    stays: [{ ...stay, rate_plan: { id: 'flex', title: 'Flexible' }, totals: [] }],
    booker: { first_name: 'Test' },
  });
  expect(requestBody('booking', '2026-09-24', { termId: 'now' }, booking)).toStrictEqual({
    property: { id: 'p' },
    stays: [{ ...stay, rate_plan: { id: 'flex' } }],
    booker: { first_name: 'Test' },
    payment: { selected_term_id: 'now' },
  });
});
