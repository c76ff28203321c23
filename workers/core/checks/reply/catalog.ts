import { asArray, asObject, objectsIn } from '../../json.ts';
import { clip } from '../../text.ts';
import { type Product, readProducts } from '../../ucp/products.ts';
import { each, isAccepted, probed, type Rule, seen, told } from './rule.ts';
import { ofKind, partner, type Reply, saysNo, sentBody, type Trail } from './trail.ts';

export interface Shown {
  reply: Reply;
  product: Product;
  path: (string | number)[];
}

export const NO_PRODUCTS = 'No product was seen.';

const PRODUCTS_PER_REPLY = 1000;

/** The products in every reply of the catalogue. */
export function productsShown(trail: Trail): Shown[] {
  return ofKind(trail, 'search', 'lookup', 'product').flatMap((reply) =>
    readProducts(reply.kind === 'product' ? reply.body : asArray(reply.body.products).slice(0, PRODUCTS_PER_REPLY)).map(
      (product, index) => ({
        reply,
        product,
        path: reply.kind === 'product' ? ['product'] : ['products', index],
      }),
    ),
  );
}

export function nameOf({ title, id }: Product): string {
  return JSON.stringify(clip(title || (id ?? ''), 60));
}

function productIds({ body }: Reply): string[] {
  return readProducts(body).flatMap(({ id }) => id ?? []);
}

export const catalogRules: Rule[] = [
  {
    id: 'search-empty',
    title: 'A search for nothing is refused',
    severity: 'warning',
    since: '2026-04-08',
    page: 'catalog',
    fix: 'Answer with an error when a search has neither a query nor a filter.',
    check: (trail) =>
      probed(
        trail,
        'empty-search',
        (reply) => !saysNo(reply) && seen(reply, 'A search with no query and no filter succeeded.'),
      ),
  },
  {
    id: 'page-limit',
    title: 'A page is no longer than was asked',
    severity: 'warning',
    practical: true,
    since: '2026-04-08',
    page: 'catalog',
    fix: "Return at most `pagination.limit` products. An agent sets it to spare its model's context.",
    check: (trail) =>
      probed(
        trail,
        'first-page',
        (reply) => {
          const [count, limit] = [productIds(reply).length, Number(asObject(sentBody(reply).pagination).limit)];
          return count > limit && seen(reply, `A limit of ${limit} gave ${count} products.`, 'products');
        },
        isAccepted,
      ),
  },
  {
    id: 'page-next',
    title: 'A cursor leads to the next page',
    severity: 'error',
    practical: true,
    since: '2026-04-08',
    page: 'catalog',
    fix: 'Continue after the last product of the page that gave the cursor, in a stable order.',
    check: (trail) =>
      probed(trail, 'next-page', (reply) => {
        if (!isAccepted(reply)) return seen(reply, "The store's own cursor was turned down.", 'pagination', 'cursor');
        const first = partner(trail, reply, 'first-page');
        const earlier = new Set(first ? productIds(first) : []);
        return (
          productIds(reply).some((id) => earlier.has(id)) &&
          seen(reply, 'The second page repeats a product from the first.', 'products')
        );
      }),
  },
  {
    id: 'lookup-ids',
    title: 'Lookup takes product ids and variant ids',
    severity: 'error',
    since: '2026-04-08',
    page: 'catalog',
    fix: 'Resolve both kinds of id that search returns.',
    check: (trail) =>
      probed(trail, 'lookup', (reply) => {
        const found = new Set<unknown>(
          readProducts(reply.body).flatMap(({ id, variants }) => [id, ...variants.map((variant) => variant.id)]),
        );
        const lost = asArray(sentBody(reply).ids).find((id) => !found.has(id));
        return (
          lost !== undefined &&
          seen(reply, `Search gave the id ${told(lost)}, but lookup does not find it.`, 'products')
        );
      }),
  },
  {
    id: 'lookup-once',
    title: 'Lookup returns each product once',
    severity: 'error',
    since: '2026-04-08',
    page: 'catalog',
    fix: 'Merge the ids that lead to one product, and list them in the `inputs` of its variants.',
    check: (trail) =>
      probed(
        trail,
        'lookup',
        (reply) =>
          new Set(productIds(reply)).size < productIds(reply).length &&
          seen(reply, 'Two ids of one product gave it twice.', 'products'),
        isAccepted,
      ),
  },
  {
    id: 'lookup-unknown',
    title: 'An unknown id shortens a lookup, and does not fail it',
    severity: 'error',
    since: '2026-04-08',
    page: 'catalog',
    fix: 'Return the products that were found, and mention the rest in an info message.',
    check: (trail) =>
      probed(
        trail,
        'lookup-unknown',
        (reply) =>
          productIds(reply).length === 0 && seen(reply, 'One made-up id lost the real product beside it.', 'products'),
        (reply) => readProducts(partner(trail, reply, 'lookup')?.body).length > 0,
      ),
  },
  {
    id: 'product-featured',
    title: 'A product fetched by variant lists that variant first',
    severity: 'error',
    since: '2026-04-08',
    page: 'catalog',
    fix: 'Accept a variant id in `get_product`, and put that variant first.',
    check: (trail) =>
      probed(trail, 'variant', (reply) => {
        const [asked, first] = [String(sentBody(reply).id), readProducts(reply.body)[0]?.variants[0]?.id];
        return (
          first !== asked &&
          seen(
            reply,
            `Asking for ${clip(asked, 80)} put ${clip(first ?? 'nothing', 80)} first.`,
            'product',
            'variants',
            0,
          )
        );
      }),
  },
  {
    id: 'product-selected',
    title: 'A product with options says which are selected',
    severity: 'error',
    since: '2026-04-08',
    page: 'catalog',
    fix: "Send `product.selected`: the buyer's effective choices, or else the featured variant's.",
    check: (trail) =>
      each(
        productsShown(trail).filter(({ reply, product }) => reply.kind === 'product' && product.options.length > 0),
        'No product with options was fetched.',
        ({ reply, product }) =>
          objectsIn(product.raw.selected).length === 0 &&
          seen(reply, `${nameOf(product)} has options, but no selected.`, 'product', 'selected'),
      ),
  },
  {
    id: 'unknown-product',
    title: 'An unknown product id is an error',
    severity: 'error',
    since: '2026-04-08',
    page: 'catalog',
    fix: 'Answer `get_product` with the error `not_found`.',
    check: (trail) =>
      probed(
        trail,
        'unknown-product',
        (reply) => !saysNo(reply) && seen(reply, 'A made-up product id got no error.', 'product'),
      ),
  },
  {
    id: 'price-range',
    title: "A product's price range covers its variants",
    severity: 'warning',
    practical: true,
    since: '2026-04-08',
    page: 'catalog',
    fix: "Work out `price_range` from the variants' current prices. Agents quote it to the buyer.",
    check: (trail) =>
      each(productsShown(trail), NO_PRODUCTS, ({ reply, product, path }) => {
        const { minPrice: min, maxPrice: max, variants } = product;
        const outside = variants.find(
          ({ price }) => price && min && max && (price.amount < min.amount || price.amount > max.amount),
        );
        const message = `${nameOf(product)} ranges from ${min?.amount} to ${max?.amount}, but has a variant at ${outside?.price?.amount}.`;
        return outside && seen(reply, message, ...path, 'price_range');
      }),
  },
];
