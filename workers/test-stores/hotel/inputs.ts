import { z } from 'zod';
import { instruments, person, text } from '../kit/inputs.ts';

const headcount = (description: string, least: number): z.ZodInt => z.int().min(least).max(1000).describe(description);
const checkIn = z.iso.date().describe('Day of arrival, as YYYY-MM-DD.');
const checkOut = z.iso.date().describe('Day of departure, as YYYY-MM-DD.');

export const searchInput = z.object({
  query: text('A city or hotel name, e.g. Lisbon. Omit it to list every hotel.').optional(),
  start_date: checkIn.describe('Day of arrival, as YYYY-MM-DD. By default 30 days from now.').optional(),
  end_date: checkOut.describe('Day of departure, as YYYY-MM-DD. By default two nights later.').optional(),
  adults: headcount('Number of adults; 2 by default.', 1).optional(),
  children: headcount('Number of children; 0 by default.', 0).optional(),
  limit: z.int().min(1).max(50).describe('The most hotels to return.').optional(),
});

const stay = z.object({
  id: text('A stay id from search_properties. Or give accommodation_type and rate_plan.').optional(),
  accommodation_type: z
    .object({ id: text('A room type id from search_properties, e.g. courtyard-double.').optional() })
    .describe('The kind of room.')
    .optional(),
  rate_plan: z
    .object({ id: text('A rate id from search_properties, e.g. flexible.').optional() })
    .describe('The price and its conditions.')
    .optional(),
  stay_dates: z.object({ start_date: checkIn, end_date: checkOut }).describe('When the room is wanted.'),
  occupancy: z
    .object({
      adults: headcount('Number of adults.', 0).optional(),
      children: headcount('Number of children.', 0).optional(),
      total: headcount('Adults and children together.', 1),
    })
    .describe('Who sleeps in the room; one adult by default.')
    .optional(),
  guest_assignments: z
    .array(
      z.object({
        guest_id: text('An id from guests.'),
        role: text('"primary" or "accompanying".').optional(),
      }),
    )
    .max(10)
    .describe('Which guests stay in this room.')
    .optional(),
});

const booking = z.object({
  property: z.object({ id: text('A hotel id from search_properties, e.g. harbour-house.') }).describe('The hotel.'),
  stays: z.array(stay).min(1).max(5).describe('One entry for each room.'),
  booker: person('Who makes the booking: both names, and an email or phone.').optional(),
  guests: z
    .array(person('A guest.').extend({ id: text('Any id you choose, e.g. guest_1.') }))
    .max(20)
    .describe('Who will stay.')
    .optional(),
});

export const newBookingInput = booking.describe('The new booking.');

export const bookingInput = booking
  .extend({
    payment: z
      .object({ selected_term_id: text('An id from payment.terms of the last reply.').optional() })
      .describe('When to pay.')
      .optional(),
  })
  .describe('The whole booking.');

export const paymentInput = z
  .object({
    payment: z
      .object({
        instruments: instruments
          .describe('One instrument; not needed if nothing is charged before arrival.')
          .optional(),
      })
      .describe('How to pay.'),
  })
  .describe('The payment for the booking.');

export type SearchInput = z.infer<typeof searchInput>;
export type StayInput = z.infer<typeof stay>;
export type BookingInput = z.infer<typeof bookingInput>;
export type PaymentInput = z.infer<typeof paymentInput>;
