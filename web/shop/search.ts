import { asObject, type JsonObject } from '../../workers/core/json.ts';
import { type Product, readProducts } from '../../workers/core/ucp/products.ts';
import type { ToolCall } from '../../workers/core/ucp/requests.ts';
import { wasMadeIn } from '../session/calls.ts';
import { type PastCall, type Plan, type StoreState, wasAnswered } from './store-state.ts';

const SEARCH = 'search_catalog';
const PAGE_SIZE = 12;

/** The latest search, with the further pages fetched for it. */
export interface Search {
  /** The call for its first page, and the `catalog` that it sent. */
  first: PastCall;
  request: JsonObject;
  /** None if it failed or was refused: what an earlier search found is no answer to this one. */
  pages: PastCall[];
  products: Product[];
  /** The last page's. */
  pagination: JsonObject;
  /** The buyer context has changed since. */
  isOutdated: boolean;
}

function requestOf(call: PastCall): JsonObject {
  return asObject(call.arguments.catalog);
}

/** Each product, with any further variants that were fetched for it. */
function withVariants(products: Product[], calls: readonly PastCall[]): Product[] {
  const details = calls.flatMap(({ tool, payload }) => (tool === 'get_product' ? readProducts(payload) : []));
  return products.map((product) => {
    const more = details
      .filter(({ id, minPrice }) => id === product.id && minPrice?.currency === product.minPrice?.currency)
      .flatMap(({ variants }) => variants);
    if (more.length === 0) return product;
    const byId = new Map([...product.variants, ...more].map((variant) => [variant.id, variant]));
    return { ...product, variants: [...byId.values()] };
  });
}

export function latestSearch({ history, context }: StoreState): Search | undefined {
  const searches = history.filter(({ tool }) => tool === SEARCH);
  const first = searches.findLast((call) => !asObject(requestOf(call).pagination).cursor) ?? searches[0];
  if (!first) return undefined;
  const since = history.slice(history.indexOf(first));
  const isPage = (call: PastCall): boolean =>
    call.tool === SEARCH && wasAnswered(call) && wasMadeIn(call, first.buyer_context);
  const pages = wasAnswered(first) ? since.filter(isPage) : [];
  const found = pages.flatMap(({ payload }) => readProducts(payload));
  return {
    first,
    request: requestOf(first),
    pages,
    products: withVariants(found, since),
    pagination: asObject(asObject(pages.at(-1)?.payload).pagination),
    isOutdated: pages.length > 0 && !wasMadeIn(first, context),
  };
}

export function searchCall(catalog: JsonObject, cursor?: unknown): ToolCall {
  return { tool: SEARCH, arguments: { catalog: { ...catalog, pagination: { limit: PAGE_SIZE, cursor } } } };
}

export const searchAgainIfOutdated: Plan = (state) => {
  const search = latestSearch(state);
  return search?.isOutdated ? searchCall({ ...search.request, context: undefined }) : undefined;
};

/** Under another buyer context the search starts over, so that one list never has two currencies. */
export const nextPage: Plan = (state) => {
  const search = latestSearch(state);
  if (search?.isOutdated) return searchAgainIfOutdated(state);
  return search?.pagination.has_next_page === true ? searchCall(search.request, search.pagination.cursor) : undefined;
};
