import type { VNode } from 'preact';
import { asString } from '../../workers/core/json.ts';
import { readMessages } from '../../workers/core/ucp/messages.ts';
import type { Product } from '../../workers/core/ucp/products.ts';
import { Button } from '../ui/button.tsx';
import { Form, TextField } from '../ui/field.tsx';
import { Empty } from '../ui/states.tsx';
import { repriceCart } from './cart.ts';
import { type Journey, useStoreDraft } from './journey.ts';
import { type Buy, ProductCard } from './product-card.tsx';
import { latestSearch, nextPage, searchCall } from './search.ts';
import { FailedSearch, StoreMessages } from './store-messages.tsx';
import type { Selection } from './variant-picker.tsx';

/** A store may ignore the page size, and the page must stay quick when it does. */
const MOST_CARDS = 240;

export function Catalog({ journey, buy }: { journey: Journey; buy?: Buy }): VNode {
  const search = latestSearch(journey);
  const { pages = [], products = [], pagination = {} } = search ?? {};
  const searched = asString(search?.request.query) ?? '';
  const [typed, setTyped] = useStoreDraft<string | null>(journey, 'search', null);
  const words = typed ?? searched;

  function searchFor(query: string): void {
    setTyped(query);
    const after = (): void => setTyped((now) => (now === query ? undefined : now));
    journey.act(['search', query], () => searchCall({ query }), { after });
    journey.act(['reprice', query], repriceCart);
  }

  function showMore(): void {
    journey.act(['more'], nextPage);
    journey.act(['reprice'], repriceCart);
  }

  function fetchVariant({ id, minPrice }: Product, selected: Selection): void {
    const context = minPrice?.currency ? { currency: minPrice.currency } : undefined;
    const call = { tool: 'get_product', arguments: { catalog: { id, selected, context } } };
    if (journey.has(call.tool)) journey.act(['variant', call], () => call);
  }

  return (
    <section class="stack" aria-label="Products">
      <Form class="row bottom nowrap" label="Search the catalog" onSubmit={() => searchFor(words)}>
        <div class="grow">
          <TextField type="search" label="Search for products" value={words} onValue={setTyped} />
        </div>
        <Button type="submit" icon="search" busy={journey.isBusy('search')}>
          Search
        </Button>
      </Form>
      <StoreMessages messages={readMessages(pages.at(-1)?.payload)} />
      {!search && (
        <Empty
          title="Nothing searched for yet"
          action={journey.store.testStore && <Button onClick={() => searchFor('roses')}>Search for roses</Button>}
        >
          Search as an agent would, and buy what you find.
        </Empty>
      )}
      {search && pages.length === 0 && <FailedSearch journey={journey} search={search.first} />}
      {pages.length > 0 && products.length === 0 && <Empty title="No products match">Try other words.</Empty>}
      <div class="offer-grid">
        {products.slice(0, MOST_CARDS).map((product, index) => (
          <ProductCard
            key={`${index} ${product.id}`}
            product={product}
            buy={buy}
            place={`${journey.sessionId} ${journey.merchant} ${searched}`}
            onUnlisted={(selected) => fetchVariant(product, selected)}
          />
        ))}
      </div>
      {products.length > 0 && (
        <p class="row between muted small">
          <span role="status">
            Showing {Math.min(products.length, MOST_CARDS)}
            {typeof pagination.total_count === 'number' && ` of ${pagination.total_count}`}
          </span>
          {pagination.has_next_page === true && products.length < MOST_CARDS && (
            <Button small busy={journey.isBusy('more')} onClick={showMore}>
              Show more
            </Button>
          )}
        </p>
      )}
    </section>
  );
}
