import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { asObject, asString, type JsonObject } from '../../workers/core/json.ts';
import { isErrorOutcome, readMessages } from '../../workers/core/ucp/messages.ts';
import { type Product, readProducts, type Variant } from '../../workers/core/ucp/products.ts';
import { Button } from '../ui/button.tsx';
import { Form, TextField } from '../ui/field.tsx';
import { Empty } from '../ui/states.tsx';
import type { Journey, PastCall } from './journey.ts';
import { ProductCard } from './product-card.tsx';
import { StoreMessages } from './store-messages.tsx';
import type { Selection } from './variant-picker.tsx';

const SEARCH = 'search_catalog';
const PAGE_SIZE = 12;
/** A store may ignore the page size, and the page must stay quick when it does. */
const MOST_CARDS = 240;

function requestOf(call: PastCall | undefined): JsonObject {
  return asObject(call?.arguments.catalog);
}

/** The latest search, with the further pages fetched for it. */
function latestPages(history: readonly PastCall[]): PastCall[] {
  const searches = history.filter(({ tool, ok, payload }) => tool === SEARCH && ok && !isErrorOutcome(payload));
  return searches.slice(
    Math.max(
      0,
      searches.findLastIndex((call) => !asObject(requestOf(call).pagination).cursor),
    ),
  );
}

/** The products found, each with any further variants that were fetched for it since. */
function productsIn(pages: PastCall[], history: readonly PastCall[]): Product[] {
  const since = pages[0] ? history.slice(history.indexOf(pages[0])) : [];
  const details = since.flatMap(({ tool, payload }) => (tool === 'get_product' ? readProducts(payload) : []));
  return pages
    .flatMap(({ payload }) => readProducts(payload))
    .map((product) => {
      const more = details.filter(({ id }) => id === product.id).flatMap(({ variants }) => variants);
      if (more.length === 0) return product;
      const byId = new Map([...product.variants, ...more].map((variant) => [variant.id, variant]));
      return { ...product, variants: [...byId.values()] };
    });
}

interface CatalogProps {
  journey: Journey;
  buy?: { label: string; onBuy: (variant: Variant) => void };
}

export function Catalog({ journey, buy }: CatalogProps): VNode {
  const pages = latestPages(journey.history);
  const searched = asString(requestOf(pages[0]).query) ?? '';
  const [typed, setTyped] = useState<string>();
  const products = productsIn(pages, journey.history);
  const paging = asObject(asObject(pages.at(-1)?.payload).pagination);
  const busy = journey.waitingFor === SEARCH;

  function search(catalog: JsonObject, cursor?: unknown): void {
    journey.send({ tool: SEARCH, arguments: { catalog: { ...catalog, pagination: { limit: PAGE_SIZE, cursor } } } });
  }

  function fetchVariant({ id, minPrice }: Product, selected: Selection): void {
    const context = minPrice?.currency ? { currency: minPrice.currency } : undefined;
    if (journey.has('get_product'))
      journey.send({ tool: 'get_product', arguments: { catalog: { id, selected, context } } });
  }

  return (
    <section class="stack" aria-label="Products">
      <Form class="row bottom nowrap" label="Search the catalog" onSubmit={() => search({ query: typed ?? searched })}>
        <div class="grow">
          <TextField type="search" label="Search for products" value={typed ?? searched} onValue={setTyped} />
        </div>
        <Button type="submit" icon="search" busy={busy}>
          Search
        </Button>
      </Form>
      <StoreMessages messages={readMessages(pages.at(-1)?.payload)} />
      {pages.length === 0 && (
        <Empty
          title="Nothing searched for yet"
          action={
            journey.store.testStore && <Button onClick={() => search({ query: 'roses' })}>Search for roses</Button>
          }
        >
          Search as an agent would, and buy what you find.
        </Empty>
      )}
      {pages.length > 0 && products.length === 0 && <Empty title="No products match">Try other words.</Empty>}
      <div class="offer-grid">
        {products.slice(0, MOST_CARDS).map((product, index) => (
          <ProductCard
            key={`${index} ${product.id}`}
            product={product}
            buy={buy}
            onUnlisted={(selected) => fetchVariant(product, selected)}
          />
        ))}
      </div>
      {products.length > 0 && (
        <p class="row between muted small">
          <span role="status">
            Showing {Math.min(products.length, MOST_CARDS)}
            {typeof paging.total_count === 'number' && ` of ${paging.total_count}`}
          </span>
          {paging.has_next_page === true && products.length < MOST_CARDS && (
            <Button small onClick={() => search(requestOf(pages[0]), paging.cursor)}>
              Show more
            </Button>
          )}
        </p>
      )}
    </section>
  );
}
