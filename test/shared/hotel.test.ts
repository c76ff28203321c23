import { expect, it } from 'vitest';
import { profileErrors, replyErrors } from '../support/oracle.ts';
import { type Loose, paymentWith, storeClient } from '../support/store-client.ts';

const VERSION = '2026-09-24';
const booker = { first_name: 'Test', last_name: 'Guest', email: 'guest@example.com' };

it('serves a profile that the draft schema accepts', async () => {
  const profile = await (await storeClient({ domain: 'hotel.local' }).fetch('/.well-known/ucp')).json();
  expect(profileErrors(VERSION, profile)).toEqual([]);
});

it.each(['mcp', 'rest'] as const)('gives only replies that the draft schemas accept, over %s', async (transport) => {
  const seen = new Set<string>();
  const { call } = storeClient({
    domain: 'hotel.local',
    transport,
    onPayload(tool, payload) {
      if (tool === 'search_properties') return;
      const kind = payload.ucp.status === 'error' ? 'error' : 'booking';
      expect(replyErrors(VERSION, kind, payload), `${tool}: ${JSON.stringify(payload)}`).toEqual([]);
      seen.add(payload.status ?? kind);
    },
  });
  const { properties } = await call('search_properties', {});
  const offers = properties.flatMap(({ id, stays }: Loose) =>
    stays.map((stay: Loose) => ({ property: { id }, stays: [stay] })),
  );
  for (const booking of offers) {
    const { id, payment } = await call('create_booking_session', { booking });
    if (!id) continue;
    for (const term of payment.terms) {
      await call('update_booking_session', {
        id,
        booking: { ...booking, booker, payment: { selected_term_id: term.id } },
      });
    }
    await call('complete_booking_session', { id, booking: paymentWith('tok_decline') });
    await call('complete_booking_session', { id, booking: paymentWith('tok_visa') });
    await call('get_booking_session', { id });
    await call('cancel_booking_session', { id });
  }
  const [{ property, stays }] = offers;
  const guest_assignments = [{ guest_id: 'guest_1', role: 'primary' }];
  const twoRooms = {
    property,
    stays: [stays[0], { ...stays[0], guest_assignments }],
    guests: [{ id: 'guest_1', ...booker }],
  };
  const { id } = await call('create_booking_session', { booking: offers[0] });
  expect((await call('update_booking_session', { id, booking: twoRooms })).status).toBe('ready_for_complete');
  await call('cancel_booking_session', { id });

  expect([...seen].sort()).toEqual(['canceled', 'completed', 'error', 'incomplete', 'ready_for_complete']);
});
