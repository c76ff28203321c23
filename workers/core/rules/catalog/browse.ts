import type { ProbeContext } from '../../scenarios/scenario.ts';
import { SEARCH } from '../../ucp/capabilities.ts';
import { type Product, readProducts } from '../../ucp/products.ts';

const browsed = new WeakMap<Product[], Promise<Product[]>>();

/** More of the catalog than the journey saw. It is asked for once over each transport, whichever probes want it. */
export function browse({
  products,
  has,
  call,
}: Pick<ProbeContext<'browse'>, 'products' | 'has' | 'call'>): Promise<Product[]> {
  if (!has(SEARCH)) return Promise.resolve(products);
  const catalog = { filters: { price: { min: 1 } }, pagination: { limit: 50 } };
  const asked =
    browsed.get(products) ?? call('browse', 'search_catalog', { catalog }).then(({ payload }) => readProducts(payload));
  browsed.set(products, asked);
  return asked;
}
