import { asObject, asString } from '../../json.ts';
import { defineProbe, type Fixtures } from '../../scenarios/scenario.ts';
import { SEARCH } from '../../ucp/capabilities.ts';
import { saysNo } from '../artifacts.ts';
import { type AuditRule, defineRules, each, isAccepted, onStep, report } from '../audit-rule.ts';
import { NO_PRODUCTS, nameOf, productIds, productsShown } from './products.ts';

const lacksSearch = ({ has, search }: Fixtures): string | false =>
  !(has(SEARCH) && search) && 'No search found anything.';

export const pagingProbe = defineProbe({
  id: 'paging',
  priority: 20,
  steps: ['first-page', 'next-page'],
  skipIf: lacksSearch,
  async run({ search, call, skip }) {
    const first = await call('first-page', 'search_catalog', { catalog: { ...search, pagination: { limit: 1 } } });
    const page = asObject(asObject(first.payload).pagination);
    const cursor = page.has_next_page === true && asString(page.cursor);
    if (!cursor) return skip('No search gave a cursor.', 'next-page');
    return call('next-page', 'search_catalog', { catalog: { ...search, pagination: { limit: 1, cursor } } });
  },
});

const emptySearchProbe = defineProbe({
  id: 'empty-search',
  priority: 10,
  steps: ['empty-search'],
  skipIf: lacksSearch,
  run: ({ call }) => call('empty-search', 'search_catalog', { catalog: {} }),
});

export const searchRules: AuditRule[] = defineRules({ severity: 'error', since: '2026-04-08', page: 'catalog' }, [
  {
    id: 'search-empty',
    title: 'Search requires a query or a filter',
    severity: 'warning',
    fix: 'Answer with an error when a search has neither a query nor a filter.',
    ...onStep(
      emptySearchProbe,
      'empty-search',
      (reply) => !saysNo(reply) && report(reply, 'A search with no query and no filter succeeded.'),
    ),
  },
  {
    id: 'page-limit',
    title: 'A page is no longer than was asked',
    severity: 'warning',
    practical: true,
    fix: "Return at most `pagination.limit` products. An agent sets it to spare its model's context.",
    ...onStep(
      pagingProbe,
      'first-page',
      (reply) => {
        const [count, limit] = [productIds(reply).length, Number(asObject(reply.sent.pagination).limit)];
        return count > limit && report(reply, `A limit of ${limit} gave ${count} products.`, 'products');
      },
      isAccepted,
    ),
  },
  {
    id: 'page-next',
    title: 'A cursor leads to the next page',
    practical: true,
    fix: 'Continue after the last product of the page that gave the cursor, in a stable order.',
    ...onStep(pagingProbe, 'next-page', (reply, sibling) => {
      if (!reply.accepted) return report(reply, "The store's own cursor was turned down.", 'pagination', 'cursor');
      const first = sibling('first-page');
      const earlier = new Set(first ? productIds(first) : []);
      return (
        productIds(reply).some((id) => earlier.has(id)) &&
        report(reply, 'The second page repeats a product from the first.', 'products')
      );
    }),
  },
  {
    id: 'price-range',
    title: "A product's price range covers its variants",
    severity: 'warning',
    practical: true,
    fix: "Work out `price_range` from the variants' current prices. Agents quote it to the buyer.",
    check: (audit) =>
      each(productsShown(audit), NO_PRODUCTS, ({ reply, product, path }) => {
        const { minPrice: min, maxPrice: max, variants } = product;
        const outside = variants.find(
          ({ price }) => price && min && max && (price.amount < min.amount || price.amount > max.amount),
        );
        const message = `${nameOf(product)} ranges from ${min?.amount} to ${max?.amount}, but has a variant at ${outside?.price?.amount}.`;
        return outside && report(reply, message, ...path, 'price_range');
      }),
  },
]);
