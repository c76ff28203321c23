import type { Fault } from '../faults/fault.ts';
import type { Json } from '../kit/merchant.ts';
import { all, at, BOOKINGS, defect, onArguments, onReply, raise } from './defect.ts';

function inBooking(rule: string, title: string, change: (booking: Json) => unknown): Fault {
  return defect(rule, title, { store: 'hotel', ...onReply(BOOKINGS, change) });
}

export const lodgingDefects: Fault[] = [
  inBooking('booking-lead', 'A booking is ready with nobody named', (booking) => {
    if (booking.status === 'incomplete' && !booking.booker)
      Object.assign(booking, { status: 'ready_for_complete', messages: [] });
  }),
  inBooking('booking-guests', 'Guests get new ids', (booking) =>
    all(booking, 'guests').map((guest, index) => Object.assign(guest, { id: `pax-${index}` })),
  ),
  defect('booking-capacity', 'Occupancy is ignored', {
    store: 'hotel',
    ...onArguments(BOOKINGS, (args) => all(args, 'booking', 'stays').map((stay) => delete stay.occupancy)),
  }),
  inBooking('booking-reprice', 'A new price comes unannounced', (booking) => {
    booking.messages = all(booking, 'messages').filter(({ code }) => code !== 'totals_changed');
  }),
  inBooking('payment-terms', 'The payments fall short of the total', (booking) =>
    all(booking, 'payment', 'terms').map((term) => raise(at(term, 'schedules', 0), -100)),
  ),
];
