import { SHOPS } from '../flower-shop/shipping.ts';
import type { Dealing } from '../kit/merchant.ts';
import { policyLinks } from '../kit/records.ts';

const ANSWERS = [
  { about: /return|refund/i, link: 'refund_policy', plain: 'Flowers that arrive damaged are refunded within a week.' },
  {
    about: /ship|deliver/i,
    link: 'terms_of_service',
    plain: 'Standard delivery takes 3 to 5 days. Express takes one.',
  },
];

const locations = SHOPS.map(({ name, address }, index) => ({
  id: `gid://shopify/Location/${index + 1}`,
  name,
  address,
}));

export function askBusiness(query: string, dealing: Dealing): object {
  const { plain = 'The shop can answer questions about delivery and refunds.', link } =
    ANSWERS.find(({ about }) => about.test(query)) ?? {};
  return { answer: { plain }, links: policyLinks(dealing).filter(({ type }) => type === link) };
}

export function searchLocations(query = ''): object {
  const wanted = query.trim().toLowerCase();
  const found = locations.filter(({ name, address }) =>
    [name, ...Object.values(address)].join(' ').toLowerCase().includes(wanted),
  );
  return { locations: found, pagination: { has_next_page: false } };
}

export function lookupLocations(ids: string[]): object {
  const found = locations.filter(({ id }) => ids.includes(id));
  return { locations: found.map((location) => ({ ...location, inputs: [{ id: location.id }] })) };
}
