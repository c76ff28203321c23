import { defineProbe, type Fixtures } from '../../scenarios/scenario.ts';
import { formatValue } from '../../text.ts';
import { type Product, readProducts } from '../../ucp/products.ts';
import { type Reply, saysNo } from '../artifacts.ts';
import { type AuditRule, defineRules, isAccepted, onStep, report, type Sibling } from '../audit-rule.ts';
import { hasMore, lacksSearch, productIds } from './products.ts';

const NONSENSE = 'zqxjvkw';

const emptySearchProbe = defineProbe({
  id: 'empty-search',
  priority: 10,
  steps: ['empty-search'],
  skipIf: lacksSearch,
  run: ({ call }) => call('empty-search', 'search_catalog', { catalog: {} }),
});

/** The last, since a store that ignores the query gives the first; and in plain words, since marks may be operators. */
function titled({ products }: Fixtures): Product | undefined {
  return products.findLast(({ title }) => /^[\p{L}\d ]{3,80}$/u.test(title));
}

const queriesProbe = defineProbe({
  id: 'queries',
  priority: 36,
  steps: ['title', 'nonsense', 'filtered'],
  once: true,
  skipIf: lacksSearch,
  async run(context) {
    const title = titled(context)?.title.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
    if (!title) return context.skip('No product had a title in plain words.', 'title', 'nonsense');
    await Promise.all([
      context.call('title', 'search_catalog', { catalog: { query: title } }),
      context.call('nonsense', 'search_catalog', { catalog: { query: NONSENSE } }),
      context.call('filtered', 'search_catalog', { catalog: { query: NONSENSE, filters: { price: { min: 1 } } } }),
    ]);
  },
});

function isSameList(reply: Reply, sibling: Sibling<'title'>): boolean {
  const other = sibling('title');
  return other !== undefined && productIds(reply).join() === productIds(other).join();
}

export const searchRules: AuditRule[] = defineRules({ severity: 'warning', since: '2026-04-08', page: 'catalog' }, [
  {
    id: 'search-empty',
    title: 'Search requires a query or a filter',
    fix: 'Answer with an error when a search has neither a query nor a filter.',
    ...onStep(
      emptySearchProbe,
      'empty-search',
      (reply) => !saysNo(reply) && report(reply, 'A search with no query and no filter succeeded.'),
    ),
  },
  {
    id: 'search-query',
    title: 'The query decides what a search finds',
    practical: true,
    explains: ['search-title'],
    fix: 'Match products against `query`, and answer with an empty `products` when nothing matches.',
    ...onStep(
      queriesProbe,
      'nonsense',
      (reply, sibling) => {
        if (!reply.accepted) return report(reply, 'A search that matches nothing fails, in place of an empty list.');
        const filtered = sibling('filtered');
        if (filtered && productIds(reply).length === 0 && productIds(filtered).length > 0)
          return report(
            filtered,
            `The query "${NONSENSE}" finds nothing alone, but finds products beside a filter.`,
            'products',
          );
        // A search by meaning always finds something, but in another order.
        const isIgnored = productIds(reply).length > 1 && isSameList(reply, sibling);
        const message = `The queries "${formatValue(sibling('title')?.sent.query)}" and "${NONSENSE}" find the same products.`;
        return isIgnored && report(reply, message, 'products');
      },
      (_reply, sibling) => sibling('title') !== undefined,
    ),
  },
  {
    id: 'search-title',
    title: 'A product is found by its title, in any case',
    practical: true,
    fix: 'Search the titles word by word, whatever their case.',
    ...onStep(
      queriesProbe,
      'title',
      (reply) => {
        const query = String(reply.sent.query);
        const isFound = readProducts(reply.body).some(({ title }) => title.toLowerCase() === query.toLowerCase());
        const message = `A search for "${formatValue(query)}" does not find the product with that title.`;
        return !isFound && !hasMore(reply.body) && report(reply, message, 'products');
      },
      isAccepted,
    ),
  },
]);
