export interface Room {
  id: string;
  title: string;
  about: string;
  sleeps: number;
  /** A weeknight at the flexible rate, in the property's minor units. */
  nightly: number;
  count: number;
  /** Days of the week, Sunday being 0, on whose nights it is never free. */
  takenOn?: number[];
}

export interface Property {
  id: string;
  name: string;
  about: string;
  address: Record<'street_address' | 'address_locality' | 'postal_code' | 'address_country', string>;
  currency: string;
  salesTax: { title: string; rate: number };
  /** For each adult and night, and always paid at the property. */
  localTax: { title: string; amount: number };
  rooms: Room[];
  colours: [sky: string, walls: string, roof: string];
}

export interface Rate {
  id: string;
  title: string;
  about: string;
  factor: number;
  refundable: boolean;
}

export const rates: Rate[] = [
  {
    id: 'flexible',
    title: 'Flexible',
    about: 'Cancel free until two days before arrival.',
    factor: 1,
    refundable: true,
  },
  { id: 'saver', title: 'Saver', about: '15% less, paid today, with no refund.', factor: 0.85, refundable: false },
];

const SATURDAY = 6;

// biome-ignore format: one room to a line reads as a table
export const properties: Property[] = [
  {
    id: 'harbour-house',
    name: 'Harbour House',
    about: 'A tiled town house above the river, with breakfast on the roof.',
    address: { street_address: 'Rua do Exemplo 1', address_locality: 'Lisbon', postal_code: '1100-001', address_country: 'PT' },
    currency: 'EUR',
    salesTax: { title: 'VAT', rate: 0.06 },
    localTax: { title: 'City tax', amount: 400 },
    colours: ['#cfe6f2', '#f4d27a', '#c4623f'],
    rooms: [
      { id: 'courtyard-double', title: 'Courtyard Double', about: 'A quiet room with a double bed.', sleeps: 2, nightly: 12000, count: 200 },
      { id: 'family-room', title: 'Family Room', about: 'A double bed and two bunks.', sleeps: 4, nightly: 18500, count: 40 },
      { id: 'river-suite', title: 'River Suite', about: 'The whole top floor, with a terrace.', sleeps: 3, nightly: 34000, count: 1, takenOn: [SATURDAY] },
    ],
  },
  {
    id: 'maple-court',
    name: 'Maple Court Inn',
    about: 'A clapboard inn by the lake, with log fires and bicycles to borrow.',
    address: { street_address: '1 Example Street', address_locality: 'Burlington', postal_code: '05401', address_country: 'US' },
    currency: 'USD',
    salesTax: { title: 'Rooms tax', rate: 0.09 },
    localTax: { title: 'Local occupancy tax', amount: 350 },
    colours: ['#f6e0c8', '#f7f4ee', '#8c3b32'],
    rooms: [
      { id: 'queen-room', title: 'Queen Room', about: 'A queen bed and a view of the garden.', sleeps: 2, nightly: 15900, count: 200 },
      { id: 'lake-cabin', title: 'Lake Cabin', about: 'Two bedrooms and a stove, on the shore.', sleeps: 5, nightly: 27900, count: 2 },
    ],
  },
  {
    id: 'cedar-ryokan',
    name: 'Cedar Ryokan',
    about: 'Tatami rooms around a moss garden, with a cedar bath.',
    address: { street_address: '1-1 Example-cho', address_locality: 'Kyoto', postal_code: '605-0001', address_country: 'JP' },
    currency: 'JPY',
    salesTax: { title: 'Consumption tax', rate: 0.1 },
    localTax: { title: 'Accommodation tax', amount: 500 },
    colours: ['#dfe9d8', '#d9bd94', '#46525c'],
    rooms: [
      { id: 'tatami-room', title: 'Tatami Room', about: 'Eight mats, with futons laid out each evening.', sleeps: 3, nightly: 24000, count: 200 },
      { id: 'garden-room', title: 'Garden Room', about: 'Twelve mats and a private outdoor bath.', sleeps: 4, nightly: 46000, count: 3 },
    ],
  },
];

export function findProperty(id: string): Property | undefined {
  return properties.find((property) => property.id === id);
}

export function propertyView({ id, name, address }: Property, pagesUrl: string): object {
  const media = [{ type: 'image', url: `${pagesUrl}/images/${id}.svg`, alt_text: `Drawing of ${name}` }];
  return { id, name, address, media };
}

export function formatMoney(amount: number, currency: string): string {
  const format = new Intl.NumberFormat('en', { style: 'currency', currency });
  return format.format(amount / 10 ** (format.resolvedOptions().maximumFractionDigits ?? 2));
}
