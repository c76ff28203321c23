import { type Message, Rejection } from '../kit/errors.ts';
import type { Dealing } from '../kit/merchant.ts';
import { charge, receiptFor } from '../kit/payment.ts';
import { HOUR_MS, load, newId, save, totalOf } from '../kit/records.ts';
import { type Booking, type BookingView, bookingView, closedAs, selectedTerm } from './booking-view.ts';
import { reserve } from './calendar.ts';
import type { BookingInput, PaymentInput } from './inputs.ts';
import { findProperty, formatMoney } from './properties.ts';
import { isFree, staysFrom } from './stays.ts';

const LIFETIME_MS = HOUR_MS / 2;

export function createBooking(input: BookingInput, dealing: Dealing): BookingView {
  const expiresAt = dealing.now() + (dealing.lifetimeMs ?? LIFETIME_MS);
  return keep({ id: newId('bkg'), expiresAt, ...contentsFrom(input, dealing) }, dealing);
}

export function getBooking(id: string, dealing: Dealing): BookingView {
  return bookingView(load('booking', id, dealing), dealing);
}

export function updateBooking(id: string, input: BookingInput, dealing: Dealing): BookingView {
  const earlier = loadOpen(id, dealing);
  const before = bookingView(earlier, dealing);
  const view = keep({ id, expiresAt: earlier.expiresAt, ...contentsFrom(input, dealing) }, dealing);
  const [was, is] = [before, view].map(({ totals, currency }) => formatMoney(totalOf(totals), currency));
  if (was === is) return view;
  const content = `The total has changed from ${was} to ${is}.`;
  const repriced: Message = { type: 'warning', code: 'totals_changed', content, path: '$.totals' };
  return { ...view, messages: [...view.messages, repriced] };
}

export function cancelBooking(id: string, dealing: Dealing): BookingView {
  const booking = loadOpen(id, dealing);
  return keep({ ...booking, closed: closedAs('canceled', bookingView(booking, dealing)) }, dealing);
}

/** Completing twice gives the first confirmation again. A session that is not ready comes back with what it lacks. */
export function completeBooking(
  id: string,
  { payment: { instruments = [] } }: PaymentInput,
  dealing: Dealing,
): BookingView {
  const { closed } = load<Booking>('booking', id, dealing);
  if (closed?.status === 'completed') return closed;
  const booking = { ...loadOpen(id, dealing), declined: undefined };
  const view = bookingView(booking, dealing);
  if (view.status !== 'ready_for_complete') return keep(booking, dealing);
  const prepaid = selectedTerm(booking, dealing).schedules.some(({ type }) => type !== 'at_property');
  const declined = prepaid || instruments.length > 0 ? charge(instruments) : undefined;
  if (declined) return keep({ ...booking, declined }, dealing);

  for (const { room, dates } of booking.stays) reserve(room, dates, dealing);
  const payment = { ...view.payment, instruments: instruments.map(receiptFor) };
  return keep(
    { ...booking, closed: { ...closedAs('completed', view), payment, confirmation: confirm(id, dealing) } },
    dealing,
  );
}

function confirm(bookingId: string, { pagesUrl }: Dealing): BookingView['confirmation'] {
  const id = newId('res');
  const pincode = String(Number.parseInt(id.slice(-8), 16) % 10_000).padStart(4, '0');
  return { id, label: id.slice(-6).toUpperCase(), pincode, permalink_url: `${pagesUrl}/booking/${bookingId}` };
}

function contentsFrom(input: BookingInput, dealing: Dealing): Omit<Booking, 'id' | 'expiresAt'> {
  const property = findProperty(input.property.id);
  if (!property)
    throw new Rejection('not_found', 'There is no such hotel. search_properties lists them.', '$.property.id');
  const stays = staysFrom(input.stays, property, dealing);
  const full = stays.findIndex((stay) => !isFree(stay, stays, dealing));
  if (full >= 0)
    throw new Rejection('inventory_exhausted', 'This room is not free on these dates.', `$.stays[${full}]`);
  return { property, stays, booker: input.booker, guests: input.guests, termId: input.payment?.selected_term_id };
}

function loadOpen(id: string, dealing: Dealing): Booking {
  const booking = load<Booking>('booking', id, dealing);
  if (!booking.closed && booking.expiresAt > dealing.now()) return booking;
  throw new Rejection('booking_closed', `This session is ${booking.closed?.status ?? 'expired'} and cannot change.`);
}

function keep(booking: Booking, dealing: Dealing): BookingView {
  save('booking', booking, dealing);
  return bookingView(booking, dealing);
}
