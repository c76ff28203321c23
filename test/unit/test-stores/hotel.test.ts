import { describe, expect, it } from 'vitest';
import { codesIn, type Loose, paymentWith, storeClient } from '../../support/store-client.ts';

const MONDAY = Date.parse('2027-03-01T09:00:00Z');
const booker = { first_name: 'Test', last_name: 'Guest', email: 'guest@example.com' };
const midweek = { start_date: '2027-03-16', end_date: '2027-03-18' };

const hotel = (transport: 'mcp' | 'rest' = 'mcp', now = () => MONDAY) =>
  storeClient({ domain: 'hotel.local', transport, now });

function bookingOf(stay: object = {}, more: object = {}) {
  const stays = [{ id: 'courtyard-double.flexible', stay_dates: midweek, occupancy: { adults: 2, total: 2 }, ...stay }];
  return { property: { id: 'harbour-house' }, stays, booker, ...more };
}

describe.each(['mcp', 'rest'] as const)('booking over %s', (transport) => {
  it('asks for a booker, offers three timings, and books once a card is approved', async () => {
    const { call } = hotel(transport);
    const opened = await call('create_booking_session', { booking: bookingOf({}, { booker: undefined }) });
    const { id } = opened;
    expect(opened.messages).toMatchObject([
      { type: 'error', path: '$.booker' },
      { presentation: 'disclosure', code: opened.policies[1].type },
    ]);
    expect(opened.totals.map(({ amount }: Loose) => amount)).toEqual([24000, 1440, 1600, 27040]);

    const ready = await call('update_booking_session', {
      id,
      booking: bookingOf({}, { payment: { selected_term_id: 'deposit' } }),
    });
    expect([ready.status, ready.payment.selected_term_id]).toEqual(['ready_for_complete', 'deposit']);
    expect(
      ready.payment.terms.map(({ schedules }: Loose) =>
        schedules.map(({ type, amount }: Loose) => `${type} ${amount}`),
      ),
    ).toEqual([
      ['immediate 25440', 'at_property 1600'],
      ['immediate 5088', 'deferred 20352', 'at_property 1600'],
      ['at_property 27040'],
    ]);

    const declined = await call('complete_booking_session', { id, booking: paymentWith('tok_decline') });
    expect([codesIn(declined)[0], declined.confirmation]).toEqual(['payment_failed', undefined]);
    const done = await call('complete_booking_session', { id, booking: paymentWith('tok_visa') });
    expect(done).toMatchObject({ status: 'completed', confirmation: { pincode: expect.stringMatching(/^\d{4}$/) } });
    expect(codesIn(await call('cancel_booking_session', { id }))).toEqual(['booking_closed']);
  });
});

it('needs no card when everything is paid at the property', async () => {
  const { call } = hotel();
  const { id } = await call('create_booking_session', { booking: bookingOf() });
  expect((await call('complete_booking_session', { id, booking: { payment: {} } })).status).toBe('incomplete');
  await call('update_booking_session', {
    id,
    booking: bookingOf({}, { payment: { selected_term_id: 'pay_at_property' } }),
  });
  expect((await call('complete_booking_session', { id, booking: { payment: {} } })).status).toBe('completed');
});

it('warns of a new price, and discloses a rate with no refund', async () => {
  const { call } = hotel();
  const { id } = await call('create_booking_session', { booking: bookingOf() });
  const saver = await call('update_booking_session', { id, booking: bookingOf({ rate_plan: { id: 'saver' } }) });
  expect(codesIn(saver)).toEqual(['com.example.local_tax', 'dev.ucp.lodging.policy.cancellation', 'totals_changed']);
  expect([saver.policies[0].refundability, saver.payment.terms.length]).toEqual(['non_refundable', 1]);
});

it('is only partly refundable close to arrival', async () => {
  const booking = bookingOf({ stay_dates: { start_date: '2027-03-02', end_date: '2027-03-03' } });
  expect((await hotel().call('create_booking_session', { booking })).policies[0].refundability).toBe(
    'partially_refundable',
  );
});

it.each([
  [{ occupancy: { adults: 3, total: 3 } }, 'occupancy_exceeded_capacity'],
  [
    { id: 'river-suite.flexible', stay_dates: { start_date: '2027-03-19', end_date: '2027-03-21' } },
    'inventory_exhausted',
  ],
  [{ id: 'attic.flexible' }, 'not_found'],
  [{ stay_dates: { start_date: '2027-02-01', end_date: '2027-02-03' } }, 'invalid'],
  [{ stay_dates: { start_date: '2027-03-16', end_date: '9999-01-01' } }, 'invalid'],
  [{ guest_assignments: [{ guest_id: 'nobody' }] }, 'invalid'],
])('refuses the stay %j', async (stay, code) => {
  expect(codesIn(await hotel().call('create_booking_session', { booking: bookingOf(stay) }))[0]).toBe(code);
});

it('stops offering a room on the nights that it is booked', async () => {
  const { call } = hotel();
  const suitesOn = async (dates: object) => {
    const { properties } = await call('search_properties', { query: 'a hotel in Lisbon', ...dates });
    return properties.flatMap(({ stays }: Loose) => stays).filter(({ id }: Loose) => id.startsWith('river-suite'))
      .length;
  };
  expect(await suitesOn(midweek)).toBe(2);
  const { id } = await call('create_booking_session', { booking: bookingOf({ id: 'river-suite.saver' }) });
  await call('complete_booking_session', { id, booking: paymentWith('tok_visa') });
  expect([await suitesOn(midweek), await suitesOn({ start_date: '2027-03-18', end_date: '2027-03-19' })]).toEqual([
    0, 2,
  ]);
});

it('lets a session expire', async () => {
  let now = MONDAY;
  const { call } = hotel('mcp', () => now);
  const { id, expires_at } = await call('create_booking_session', { booking: bookingOf() });
  now = Date.parse(expires_at);
  expect((await call('get_booking_session', { id })).status).toBe('canceled');
});
