import { Rejection } from '../kit/errors.ts';
import type { Dealing } from '../kit/merchant.ts';
import { DAY_MS, sum, type Total, totalled } from '../kit/records.ts';
import { checkDates, type Dates, nightsOf, roomsFree } from './calendar.ts';
import type { StayInput } from './inputs.ts';
import { type Property, type Rate, type Room, rates } from './properties.ts';

const WEEKEND_NIGHTS = [5, 6];
const WEEKEND_FACTOR = 1.2;
const FREE_CANCELLATION_DAYS = 2;

export interface Stay {
  id: string;
  room: Room;
  rate: Rate;
  dates: Dates;
  occupancy: { adults: number; children: number; total: number };
  assignments?: StayInput['guest_assignments'];
}

export function stayId(room: Room, rate: Rate): string {
  return `${room.id}.${rate.id}`;
}

export function staysFrom(inputs: StayInput[], property: Property, dealing: Dealing): Stay[] {
  const stays = inputs.map((input, index) => stayFrom(input, `$.stays[${index}]`, property, dealing));
  // A second room of the same kind gets an id of its own.
  return stays.map((stay, index) =>
    stays.findIndex(({ id }) => id === stay.id) < index ? { ...stay, id: `${stay.id}.${index + 1}` } : stay,
  );
}

function stayFrom(input: StayInput, path: string, property: Property, dealing: Dealing): Stay {
  const [roomInId, rateInId] = input.id?.split('.') ?? [];
  const room = property.rooms.find(({ id }) => id === (input.accommodation_type?.id ?? roomInId));
  const rate = rates.find(({ id }) => id === (input.rate_plan?.id ?? rateInId));
  if (!room) throw unknown('room type', property.rooms, `${path}.accommodation_type.id`);
  if (!rate) throw unknown('rate', rates, `${path}.rate_plan.id`);
  checkDates(input.stay_dates, `${path}.stay_dates`, dealing);
  const { total = 1, children = 0, adults = total - children } = input.occupancy ?? {};
  if (Math.max(total, adults + children) > room.sleeps) {
    throw new Rejection('occupancy_exceeded_capacity', `The ${room.title} sleeps ${room.sleeps}.`, `${path}.occupancy`);
  }
  if (adults < 1 || adults + children !== total) {
    throw new Rejection(
      'invalid',
      'A room needs an adult, and total must be adults plus children.',
      `${path}.occupancy`,
    );
  }
  const occupancy = { adults, children, total };
  return {
    id: stayId(room, rate),
    room,
    rate,
    dates: input.stay_dates,
    occupancy,
    assignments: input.guest_assignments,
  };
}

function unknown(what: string, choices: { id: string }[], path: string): Rejection {
  return new Rejection(
    'not_found',
    `There is no such ${what}. Choose from: ${choices.map(({ id }) => id).join(', ')}.`,
    path,
  );
}

/** Whether a stay can be had on every night, along with the others in its booking. */
export function isFree(stay: Stay, all: Stay[], dealing: Dealing): boolean {
  const rivals = all.filter(({ room }) => room.id === stay.room.id).flatMap(({ dates }) => nightsOf(dates));
  return nightsOf(stay.dates).every(
    (night) =>
      rivals.filter((each) => each.getTime() === night.getTime()).length <= roomsFree(stay.room, night, dealing),
  );
}

export function localTaxOn(stays: Stay[], { localTax }: Property): number {
  return sum(stays.map(({ occupancy, dates }) => localTax.amount * occupancy.adults * nightsOf(dates).length));
}

/** All-in, for the whole of the stays. */
export function totalsOf(stays: Stay[], property: Property): Total[] {
  const prices = stays.map(roomPrice);
  const { salesTax, localTax } = property;
  return totalled([
    { type: 'subtotal', display_text: stays.length > 1 ? 'Rooms' : 'Room', amount: sum(prices) },
    {
      type: 'tax',
      display_text: salesTax.title,
      amount: sum(prices.map((price) => Math.round(price * salesTax.rate))),
    },
    { type: 'tax', display_text: localTax.title, amount: localTaxOn(stays, property) },
  ]);
}

function roomPrice({ room, rate, dates }: Stay): number {
  const factors = nightsOf(dates).map((night) => (WEEKEND_NIGHTS.includes(night.getUTCDay()) ? WEEKEND_FACTOR : 1));
  return sum(factors.map((factor) => Math.round(room.nightly * rate.factor * factor)));
}

export function freeCancellationEnds({ dates }: Stay): number {
  return Date.parse(dates.start_date) - FREE_CANCELLATION_DAYS * DAY_MS;
}

export function refundabilityOf(
  stay: Stay,
  { now }: Dealing,
): 'refundable' | 'partially_refundable' | 'non_refundable' {
  if (!stay.rate.refundable) return 'non_refundable';
  return now() < freeCancellationEnds(stay) ? 'refundable' : 'partially_refundable';
}

export function stayView(stay: Stay, property: Property): object {
  const { room, rate } = stay;
  return {
    id: stay.id,
    accommodation_type: { id: room.id, title: room.title, description: room.about, capacity: { total: room.sleeps } },
    rate_plan: { id: rate.id, title: rate.title, description: rate.about },
    stay_dates: stay.dates,
    occupancy: stay.occupancy,
    guest_assignments: stay.assignments,
    totals: totalsOf([stay], property),
  };
}
