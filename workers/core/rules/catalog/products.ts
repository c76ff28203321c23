import { asArray, asObject, asString } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import type { Fixtures } from '../../scenarios/scenario.ts';
import { clip } from '../../text.ts';
import { LOOKUP, SEARCH } from '../../ucp/capabilities.ts';
import { type Product, readProducts } from '../../ucp/products.ts';
import { type Artifacts, ofKind, type Reply } from '../artifacts.ts';

export interface Shown {
  reply: Reply;
  product: Product;
  path: (string | number)[];
}

export const NO_PRODUCTS = 'No product was seen.';

const PRODUCTS_PER_REPLY = 1000;

const shownIn = new WeakMap<Artifacts, Shown[]>();

/** The products in every reply of the catalog. */
export function productsShown(audit: Artifacts): readonly Shown[] {
  const shown = shownIn.get(audit) ?? readShown(audit);
  shownIn.set(audit, shown);
  return shown;
}

function readShown(audit: Artifacts): Shown[] {
  return ofKind(audit, 'search', 'lookup', 'product').flatMap((reply) =>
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
  return toJson(clip(title || (id ?? ''), 60));
}

export function productIds({ body }: Reply): string[] {
  return readProducts(body).flatMap(({ id }) => id ?? []);
}

/** The product with the most variants, which has the most to get wrong. */
export function richest({ products }: Fixtures): Product | undefined {
  const usable = products.filter(({ id, variants }) => id && variants.some((variant) => variant.id));
  return usable.toSorted((one, other) => other.variants.length - one.variants.length)[0];
}

export function lacksSearch({ has, search }: Fixtures): string | false {
  return !(has(SEARCH) && search) && 'No search found anything.';
}

/** The search that the journey made over the same transport, and that the probes vary. */
export function journeySearch(audit: Artifacts, { transport }: Reply): Reply | undefined {
  return ofKind(audit, 'search').findLast((reply) => reply.scenario === 'journey' && reply.transport === transport);
}

export function hasMore(payload: unknown): boolean {
  return asObject(asObject(payload).pagination).has_next_page === true;
}

export function cursorIn(payload: unknown): string | undefined {
  return hasMore(payload) ? asString(asObject(asObject(payload).pagination).cursor) : undefined;
}

export function totalCountIn(payload: unknown): number | undefined {
  const count = asObject(asObject(payload).pagination).total_count;
  return typeof count === 'number' && Number.isSafeInteger(count) ? count : undefined;
}

export function lacksProduct(known: Fixtures): string | false {
  return known.has(LOOKUP) ? !richest(known) && NO_PRODUCTS : 'The store has no lookup capability.';
}
