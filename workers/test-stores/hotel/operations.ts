import { z } from 'zod';
import { text } from '../kit/inputs.ts';
import { type Operation, operation } from '../kit/merchant.ts';
import { cancelBooking, completeBooking, createBooking, getBooking, updateBooking } from './booking.ts';
import { BOOKING } from './capabilities.ts';
import { bookingInput, newBookingInput, paymentInput, searchInput } from './inputs.ts';
import { searchProperties } from './search.ts';

const id = text('The session id from create_booking_session.');

const ofBooking = {
  capability: BOOKING,
  payable: true,
  output: {
    id: 'string',
    status: 'string',
    stays: 'array',
    totals: 'array',
    payment: 'object',
    confirmation: 'object',
  },
} as const;

export const operations: Operation[] = [
  operation({
    name: 'search_properties',
    description:
      "Not part of UCP: this hotel group's own search. Returns hotels with their free rooms and rates, and the ids that a booking needs.",
    effect: 'read',
    input: searchInput,
    output: { properties: 'array' },
    run: searchProperties,
  }),
  operation({
    ...ofBooking,
    name: 'create_booking_session',
    description:
      'Start booking rooms at one hotel. Returns the total, payment terms, policies, and what is still needed. It lasts 30 minutes.',
    effect: 'write',
    rest: { method: 'POST', path: '/booking-sessions', body: 'booking', status: 201 },
    input: z.object({ booking: newBookingInput }),
    run: (input, dealing) => createBooking(input.booking, dealing),
  }),
  operation({
    ...ofBooking,
    name: 'get_booking_session',
    description:
      'Read a booking session as it is now. Returns its status, totals and, once completed, its confirmation.',
    effect: 'read',
    rest: { method: 'GET', path: '/booking-sessions/{id}' },
    input: z.object({ id }),
    run: (input, dealing) => getBooking(input.id, dealing),
  }),
  operation({
    ...ofBooking,
    name: 'update_booking_session',
    description:
      'Replace a booking session: resend everything that should stay. With a booker it becomes ready_for_complete.',
    effect: 'write',
    rest: { method: 'PUT', path: '/booking-sessions/{id}', body: 'booking' },
    input: z.object({ id, booking: bookingInput }),
    run: (input, dealing) => updateBooking(input.id, input.booking, dealing),
  }),
  operation({
    ...ofBooking,
    name: 'complete_booking_session',
    description:
      'Pay for a session that is ready_for_complete, which books the rooms. Returns the confirmation, or why the payment failed.',
    effect: 'final',
    rest: { method: 'POST', path: '/booking-sessions/{id}/complete', body: 'booking' },
    input: z.object({ id, booking: paymentInput }),
    run: (input, dealing) => completeBooking(input.id, input.booking, dealing),
  }),
  operation({
    ...ofBooking,
    name: 'cancel_booking_session',
    description:
      'Abandon a session that has not been completed. It does not cancel a reservation. Returns it with the status canceled.',
    effect: 'final',
    rest: { method: 'POST', path: '/booking-sessions/{id}/cancel' },
    input: z.object({ id }),
    run: (input, dealing) => cancelBooking(input.id, dealing),
  }),
];
