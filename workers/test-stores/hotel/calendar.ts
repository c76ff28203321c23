import { Rejection } from '../kit/errors.ts';
import type { Dealing } from '../kit/merchant.ts';
import { DAY_MS, timestamp } from '../kit/records.ts';
import type { Room } from './properties.ts';

const MAX_NIGHTS = 30;

export interface Dates {
  start_date: string;
  end_date: string;
}

export function dateOf(ms: number): string {
  return timestamp(ms).slice(0, 10);
}

export function checkDates(dates: Dates, path: string, { now }: Dealing): void {
  const nights = (Date.parse(dates.end_date) - Date.parse(dates.start_date)) / DAY_MS;
  // West of Greenwich it may still be yesterday.
  if (dates.start_date < dateOf(now() - DAY_MS)) {
    throw new Rejection('invalid', 'The day of arrival has passed.', `${path}.start_date`);
  }
  if (!(nights >= 1 && nights <= MAX_NIGHTS)) {
    throw new Rejection('invalid', `A stay lasts from 1 to ${MAX_NIGHTS} nights.`, `${path}.end_date`);
  }
}

/** Midnight UTC of each day on whose night the guest stays. */
export function nightsOf({ start_date, end_date }: Dates): Date[] {
  const start = Date.parse(start_date);
  return Array.from(
    { length: (Date.parse(end_date) - start) / DAY_MS },
    (_, index) => new Date(start + index * DAY_MS),
  );
}

export function roomsFree(room: Room, night: Date, dealing: Dealing): number {
  return room.takenOn?.includes(night.getUTCDay()) ? 0 : room.count - booked(room, night, dealing);
}

export function reserve(room: Room, dates: Dates, dealing: Dealing): void {
  for (const night of nightsOf(dates)) dealing.storage.put(keyOf(room, night), booked(room, night, dealing) + 1);
}

function booked(room: Room, night: Date, { storage }: Dealing): number {
  return storage.get<number>(keyOf(room, night)) ?? 0;
}

function keyOf(room: Room, night: Date): string {
  return `booked/${room.id}/${dateOf(night.getTime())}`;
}
