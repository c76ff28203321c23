import { products } from '../flower-shop/products.ts';

// Between the flower shop's ids and Shopify's, which have slashes, and secrets in their queries.

const KINDS = { cart: 'Cart', chk: 'Checkout' } as const;

const globalIds = new Map<string, string>([
  ...products.map(({ id }, index) => [id, `gid://shopify/Product/${7_000_000_000_001 + index}`] as const),
  ...products
    .flatMap(({ variants }) => variants)
    .map(({ id }, index) => [id, `gid://shopify/ProductVariant/${42_000_000_000_001 + index}`] as const),
  ...['standard', 'express'].map((id, index) => [id, `${index + 1}`.padStart(32, 'e')] as const),
  ['shipping_1', btoa('shipping')],
]);
const ownIds = new Map([...globalIds].map(([own, global]) => [global, own]));

/** For a product, a variant, a method or a shipping option. */
export function globalId(id: string): string {
  return globalIds.get(id) ?? id;
}

function tokenOf(basketId: string): string {
  return basketId.replace(/^\w+_/, '');
}

/** Nothing here is worth stealing, so a key need only differ from its token. */
function keyOf(token: string): string {
  return [...token].reverse().join('').repeat(2);
}

export function basketId(id: string): string {
  const token = tokenOf(id);
  return `gid://shopify/${id.startsWith('cart_') ? KINDS.cart : KINDS.chk}/${token}?key=${keyOf(token)}`;
}

export function lineId(id: string, basket: string): string {
  const serial = id.replace('li_', '').padStart(12, '0');
  return `gid://shopify/CartLine/00000000-0000-4000-8000-${serial}?cart=${tokenOf(basket)}`;
}

export function groupId(basket: string): string {
  return `gid://shopify/CartDeliveryGroup/${'1'.padStart(32, '0')}?cart=${tokenOf(basket)}`;
}

/** The flower shop's id for one of ours. Anything else, a basket's id with the wrong key included, stays as it is. */
export function ownId(id: string): string {
  const [, kind, token = '', key] = /^gid:\/\/shopify\/(Cart|Checkout)\/(\w+)\?key=(\w+)$/.exec(id) ?? [];
  if (key === keyOf(token)) return `${kind === KINDS.cart ? 'cart' : 'chk'}_${token}`;
  const serial = /^gid:\/\/shopify\/CartLine\/[\d-]+-(\d{12})\?/.exec(id)?.[1];
  if (serial) return `li_${Number(serial)}`;
  return ownIds.get(id) ?? id;
}

/** A link has a key of its own, which is not the one in the id. */
export function linkTo(id: string): string {
  return `/cart/c/${tokenOf(id)}?key=${encodeURIComponent(btoa(id))}`;
}

/** The query is kept, since a host that embeds the checkout has added to it. */
export function pageOfLink({ pathname, search, searchParams }: URL): string | undefined {
  const token = /^\/cart\/c\/(\w+)$/.exec(pathname)?.[1];
  const id = token && [`cart_${token}`, `chk_${token}`].find((each) => btoa(each) === searchParams.get('key'));
  return id && `/${id.startsWith('cart_') ? 'cart' : 'checkout'}/${id}${search}`;
}
