import { htmlResponse, pageNotFound, svgResponse } from '../kit/http.ts';
import { inPerson, type StoreVisit } from '../kit/merchant.ts';
import { totalOf } from '../kit/records.ts';
import { type Booking, bookingView } from './booking-view.ts';
import { findProperty, formatMoney, type Property } from './properties.ts';

const NOTICE = 'This is a test store. No room is real, and no card is charged.';

/** Just enough for the links in a booking to lead somewhere. Nothing that a caller wrote appears on these pages. */
export function serveSite(visit: StoreVisit): Response {
  const [, section, name = ''] = visit.path.split('/');
  if (section === '' || section === 'policies') return htmlResponse(200, 'Hotel', NOTICE);
  const property = section === 'images' ? findProperty(name.replace(/\.svg$/, '')) : undefined;
  if (property) return svgResponse(draw(property));
  const booking = section === 'booking' ? visit.storage.get<Booking>(`booking/${name}`) : undefined;
  return booking ? bookingPage(booking, visit) : pageNotFound();
}

function bookingPage(booking: Booking, visit: StoreVisit): Response {
  const { status, totals, currency } = bookingView(booking, inPerson(visit));
  const rooms = booking.stays.map(({ room, dates }) => `${room.title}, ${dates.start_date} to ${dates.end_date}.`);
  const lines = [...rooms, `Total: ${formatMoney(totalOf(totals), currency)}.`, `Status: ${status}.`, NOTICE];
  return htmlResponse(200, booking.property.name, lines.join('<br>'));
}

function draw({ colours: [sky, walls, roof] }: Property): string {
  const windows = [0, 1, 2, 3, 4].flatMap((column) =>
    [104, 138].map((y) => `<rect x="${91 + column * 30}" y="${y}" width="18" height="22" rx="2"/>`),
  );
  const tree = (x: number): string =>
    `<path d="M${x - 2} 170h4v36h-4z" fill="#6b4f37"/><circle cx="${x}" cy="160" r="22" fill="#5f9268"/>`;
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 320 240">',
    `<rect width="320" height="240" fill="${sky}"/><circle cx="268" cy="50" r="20" fill="#fffb"/>`,
    `<path d="M0 200q160-16 320 0v40H0z" fill="#8fb58a"/>${tree(42)}${tree(280)}`,
    `<path d="M78 92h164v114H78z" fill="${walls}"/><path d="M62 94l36-40h124l36 40z" fill="${roof}"/>`,
    `<g fill="#52708a">${windows.join('')}</g><path d="M147 206v-22a13 13 0 0 1 26 0v22z" fill="${roof}"/></svg>`,
  ].join('');
}
