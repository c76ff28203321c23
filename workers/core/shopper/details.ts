import { BUYER } from './buyer.ts';
import type { ShoppingTask } from './journey.ts';

const EMAIL = /^e-?mail: *([^\s@]+@[^\s@]+)$/i;
/** Name, street, city, region and postal code, country. */
const SHIP_TO = /^ship to: *([^\s,]+) ([^,]+), ([^,]+), ([^,]+), ([^\s,]+) ([^,]+), ([a-z]{2})$/i;

/** Takes a task's "Email:" and "Ship to:" lines out of it. One in another form stays, and so is not understood. */
export function readDetails(text: string): { rest: string } & Pick<ShoppingTask, 'contents' | 'address'> {
  const lines = text.split(/[\r\n]+/).map((line) => line.trim().replace(/\s+/g, ' '));
  const take = (pattern: RegExp): string[] | undefined => {
    const index = lines.findIndex((line) => pattern.test(line));
    return index < 0 ? undefined : pattern.exec(lines.splice(index, 1).join())?.slice(1);
  };
  const [email] = take(EMAIL) ?? [];
  const [first_name, last_name, street_address, address_locality, address_region, postal_code, country] =
    take(SHIP_TO) ?? [];
  const name = country && { first_name, last_name };
  const place = { street_address, address_locality, address_region, postal_code };
  return {
    rest: lines.join('\n'),
    ...((email || name) && { contents: { buyer: { ...BUYER, ...name, ...(email && { email }) } } }),
    ...(name && { address: { ...name, ...place, address_country: country.toUpperCase() } }),
  };
}
