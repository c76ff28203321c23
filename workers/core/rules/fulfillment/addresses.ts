import { MASK } from '../../http/secrets.ts';
import { asString, type JsonObject } from '../../json.ts';

/** Where an address departs from the one that it should repeat. */
interface Departure {
  member: string;
  /** It is not there at all, which is less grave than another value. */
  isLost: boolean;
}

/** Without what a store may tidy: case, accents, their German spellings, spaces and marks. */
export function folded(value: unknown): string {
  return (asString(value) ?? '')
    .normalize('NFD')
    .toLowerCase()
    .replace(/[^\p{L}\d]/gu, '')
    .replace(/([aou])e/g, '$1');
}

/** The numbers of the house and the apartment, on whichever line the store puts them. */
export function numbersIn({ street_address = '', extended_address = '' }: JsonObject): string[] {
  return `${street_address} ${extended_address}`.match(/\d+/g) ?? [];
}

type Check = (given: string, shown: JsonObject, member: string) => boolean;

const beginsAlike: Check = (given, shown, member) => {
  const [one, other] = [folded(given), folded(shown[member])];
  return other !== '' && (one.startsWith(other) || other.startsWith(one));
};

/** A code may come back as a name, so only two codes can be told apart. */
const isSameCode: Check = (given, shown, member) => {
  const other = folded(shown[member]);
  const isName = given.length !== 2 || other.length > 2;
  return isName ? other !== '' : other === folded(given);
};

/** A store may shorten "Street", reword "Suite", and move either to the other line. */
const hasNumberAndName: Check = (given, shown, member) => {
  const [number, name] = [/\d+/.exec(given)?.[0], /\p{L}{4,}/u.exec(given)?.[0]];
  const hasName =
    member === 'extended_address' || folded(`${shown[member]}${shown.extended_address}`).includes(folded(name));
  return hasName && (number === undefined || numbersIn(shown).includes(number));
};

const hasName: Check = (given, shown, member) =>
  folded(shown[member] ?? shown.full_name ?? shown.name).includes(folded(given));

const CHECKS: Record<string, Check> = {
  address_country: isSameCode,
  postal_code: beginsAlike,
  address_locality: beginsAlike,
  street_address: hasNumberAndName,
  extended_address: hasNumberAndName,
  address_region: isSameCode,
  first_name: hasName,
  last_name: hasName,
  phone_number: (given, shown, member) => folded(shown[member]).endsWith(folded(given).slice(-7)),
};

/** The members that `shown` has changed, then those that it has lost. What it withholds behind a mask is neither. */
export function departuresFrom(given: JsonObject, shown: JsonObject): Departure[] {
  const isMasked = (value: unknown): boolean => /[*•]/.test(`${value}`) || `${value}`.includes(MASK);
  return Object.entries(CHECKS)
    .flatMap(([member, isKept]) => {
      const value = asString(given[member]);
      const lines = member === 'extended_address' ? [shown.street_address] : [];
      if (!value || [value, shown[member], ...lines].some(isMasked) || isKept(value, shown, member)) return [];
      // Few other countries need the region, and none needs a second line without a first.
      if (member === 'address_region' && given.address_country !== 'US') return [];
      if (member === 'extended_address' && !shown.street_address) return [];
      return { member, isLost: !shown[member] };
    })
    .sort((one, other) => Number(one.isLost) - Number(other.isLost));
}
