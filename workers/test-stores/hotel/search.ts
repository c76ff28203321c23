import type { Dealing } from '../kit/merchant.ts';
import { DAY_MS } from '../kit/records.ts';
import { checkDates, dateOf } from './calendar.ts';
import type { SearchInput } from './inputs.ts';
import { type Property, properties, propertyView, rates } from './properties.ts';
import { isFree, refundabilityOf, type Stay, stayId, stayView } from './stays.ts';

const DEFAULT_NOTICE_DAYS = 30;
const DEFAULT_NIGHTS = 2;

/** Each hotel comes with the stays that are free, in the shape that a booking request takes. */
export function searchProperties(input: SearchInput, dealing: Dealing): { properties: object[] } {
  const { query = '', adults = 2, children = 0, limit } = input;
  const start_date = input.start_date ?? dateOf(dealing.now() + DEFAULT_NOTICE_DAYS * DAY_MS);
  const dates = { start_date, end_date: input.end_date ?? dateOf(Date.parse(start_date) + DEFAULT_NIGHTS * DAY_MS) };
  checkDates(dates, '$', dealing);
  const occupancy = { adults, children, total: adults + children };

  const found = properties.filter((property) => matches(property, query)).slice(0, limit);
  const views = found.map((property) => {
    const stays = property.rooms
      .filter((room) => room.sleeps >= occupancy.total)
      .flatMap((room) => rates.map((rate): Stay => ({ id: stayId(room, rate), room, rate, dates, occupancy })))
      .filter((stay) => isFree(stay, [stay], dealing))
      .map((stay) => ({ ...stayView(stay, property), refundability: refundabilityOf(stay, dealing) }));
    const { about, currency } = property;
    return { ...propertyView(property, dealing.pagesUrl), description: about, currency, stays };
  });
  return { properties: views };
}

function matches({ name, address }: Property, query: string): boolean {
  const words = query.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  const telling = words.filter((word) => !/^(hotel|room|stay|the)s?$/.test(word));
  const known = `${name} ${address.address_locality}`.toLowerCase();
  return telling.length === 0 || telling.some((word) => known.includes(word));
}
