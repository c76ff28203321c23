import { asArray, asObject, asString, type JsonObject, objectsIn } from '../../json.ts';
import { defineProbe, MADE_UP_ID } from '../../scenarios/scenario.ts';
import { formatValue } from '../../text.ts';
import { LOOKUP } from '../../ucp/capabilities.ts';
import { type Product, readProducts } from '../../ucp/products.ts';
import { type Artifacts, mentions, ofKind, type Reply } from '../artifacts.ts';
import { type AuditRule, answersTo, defineRules, each, report } from '../audit-rule.ts';
import type { Result } from '../rule.ts';
import { cursorIn, hasMore, journeySearch, lacksSearch, nameOf, productIds } from './products.ts';

/** From the cheapest to the dearest that the product is said to cost. */
function pricesOf({ minPrice, maxPrice, variants }: Product): { low: number; high: number } {
  const amounts = [minPrice, maxPrice, ...variants.slice(0, 1000).map(({ price }) => price)].flatMap((price) =>
    price ? Number(price.amount) : [],
  );
  return { low: Math.min(...amounts), high: Math.max(...amounts) };
}

function categoriesOf({ raw, variants }: Product): string[] {
  return [raw, ...variants.map((variant) => variant.raw)]
    .flatMap(({ categories }) => objectsIn(categories))
    .flatMap(({ value }) => asString(value) ?? []);
}

/** Bounds around the product whose prices differ least, with room for a store that converts them and rounds. */
function boundsAround(products: Product[]): JsonObject | undefined {
  const [narrowest] = products
    .map(pricesOf)
    .filter(({ low, high }) => low > 0 && Number.isFinite(high))
    .sort((one, other) => one.high / one.low - other.high / other.low);
  return narrowest && { min: Math.floor(narrowest.low * 0.97), max: Math.ceil(narrowest.high * 1.03) };
}

/** Narrows the journey's search so that some of what it found must stay, on the very bound, and some must go. */
export const filtersProbe = defineProbe({
  id: 'filters',
  priority: 35,
  steps: [
    'max-price',
    'min-price',
    'both-bounds',
    'one-at-a-time',
    'category',
    'either-category',
    'category-and-price',
    'lookup-price',
    'first-page',
    'next-page',
    'other-currency',
    'other-price',
    'other-lookup',
    'other-product',
  ],
  once: true,
  skipIf: lacksSearch,
  run({ search, products, has, call }) {
    const currency = products[0]?.minPrice?.currency;
    const prices = products.map(pricesOf).filter(({ low }) => Number.isFinite(low));
    const [lows, highs] = [prices.map(({ low }) => low), prices.map(({ high }) => high)];
    const areApart = Math.min(...highs) < Math.max(...lows);
    const max = areApart ? Math.min(...highs) : Math.max(Math.min(...lows) - 1, 0);
    const min = areApart ? Math.max(...lows) : Math.max(...highs) + 1;
    const all = products.map(categoriesOf);
    const category = all.flat().find((value) => all.some((own) => own.length > 0 && !own.includes(value)));
    const narrowed = (filters: JsonObject, base = search): JsonObject => ({
      catalog: {
        ...base,
        filters: { ...asObject(base?.filters), ...filters },
        ...(currency && { context: { currency } }),
      },
    });
    const isPriced = prices.length > 0 && currency;
    const ids = products.slice(0, 10).map(({ id }) => id);
    // With no query, so that the catalog has other products for a second page to fall back on.
    const turnPage = async (filters: JsonObject): Promise<void> => {
      const page = (cursor?: string): JsonObject => narrowed(filters, { pagination: { limit: 1, cursor } });
      const cursor = cursorIn((await call('first-page', 'search_catalog', page())).payload);
      if (cursor) await call('next-page', 'search_catalog', page(cursor));
    };
    const inOtherCurrency = async (): Promise<void> => {
      const context = { currency: currency === 'EUR' ? 'USD' : 'EUR' };
      const { payload } = await call('other-currency', 'search_catalog', { catalog: { ...search, context } });
      const converted = readProducts(payload).filter(({ minPrice }) => minPrice?.currency === context.currency);
      const price = boundsAround(converted);
      const filters = { ...asObject(search?.filters), price };
      if (price) await call('other-price', 'search_catalog', { catalog: { ...search, filters, context } });
      const id = converted[0]?.id;
      if (!id || !has(LOOKUP)) return;
      await call('other-lookup', 'lookup_catalog', { catalog: { ids: [id], context } });
      await call('other-product', 'get_product', { catalog: { id, context } });
    };
    const [shown] = all.flat();
    // Not a product's lowest price, which is all that some stores filter by.
    const dearest = Math.max(
      ...products.flatMap(({ variants }) => variants.slice(0, 1000).map(({ price }) => Number(price?.amount) || 0)),
    );
    return Promise.all([
      shown ? turnPage({ categories: [shown] }) : isPriced && turnPage({ price: { max } }),
      isPriced && call('max-price', 'search_catalog', narrowed({ price: { max } })),
      isPriced && call('min-price', 'search_catalog', narrowed({ price: { min } })),
      isPriced &&
        dearest > 0 &&
        call('both-bounds', 'search_catalog', narrowed({ price: { min: dearest, max: dearest } })),
      // A store that filters a page after cutting it may find nothing on the first.
      isPriced &&
        call('one-at-a-time', 'search_catalog', narrowed({ price: { min } }, { ...search, pagination: { limit: 1 } })),
      shown && call('either-category', 'search_catalog', narrowed({ categories: [MADE_UP_ID, shown] })),
      shown &&
        isPriced &&
        call('category-and-price', 'search_catalog', narrowed({ categories: [shown], price: { max } })),
      isPriced && has(LOOKUP) && call('lookup-price', 'lookup_catalog', narrowed({ price: { max } }, { ids })),
      isPriced && inOtherCurrency(),
      all.flat().length > 0 && call('category', 'search_catalog', narrowed({ categories: [category ?? MADE_UP_ID] })),
    ]);
  },
});

/** Whether a filter surely keeps a product, or surely drops it. Undefined where a store may do either. */
type Fit = (product: Product, reply: Reply) => boolean | undefined;

function byFilter(name: 'price' | 'categories', fits: Fit, describe: (product: Product) => string) {
  return (audit: Artifacts): Result => {
    const filtered = ofKind(audit, 'search', 'lookup').filter(
      (reply) => asObject(reply.sent.filters)[name] !== undefined && !mentions(reply, /filter|price|currenc|categor/i),
    );
    const cases = filtered.flatMap((reply) => {
      const shown = readProducts(reply.body);
      const isConverted = reply.step === 'other-price';
      const unfiltered = isConverted
        ? answersTo(audit, filtersProbe, 'other-currency')[0]
        : journeySearch(audit, reply);
      const known = reply.scenario === filtersProbe.id ? readProducts(unfiltered?.body) : [];
      return isConverted ||
        reply.step === 'either-category' ||
        [...shown, ...known].some((product) => fits(product, reply) === false)
        ? { reply, shown, known }
        : [];
    });
    return each(cases, `No search could be narrowed by ${name}.`, ({ reply, shown, known }) => {
      const filter = `filters.${name} ${formatValue(asObject(reply.sent.filters)[name])}`;
      const stray = shown.find((product) => fits(product, reply) === false);
      if (stray) return report(reply, `With ${filter}, ${reply.tool} gives ${describe(stray)}.`, 'products');
      const isWhole = reply.kind === 'search' && !hasMore(reply.body) && !/-page$/.test(reply.step ?? '');
      const passes = (product: Product): boolean =>
        Object.keys(asObject(reply.sent.filters)).every((each) => FITS[each]?.(product, reply));
      const lost = known.find((product) => passes(product) && !productIds(reply).includes(product.id ?? ''));
      return isWhole && lost && report(reply, `With ${filter}, ${reply.tool} loses ${describe(lost)}.`, 'products');
    });
  };
}

const fitsPrice: Fit = (product, { sent }) => {
  // A store may ignore bounds that are not in its own currency.
  if (asObject(sent.context).currency !== product.minPrice?.currency) return undefined;
  const { min = 0, max = Number.POSITIVE_INFINITY } = asObject(asObject(sent.filters).price);
  const { low, high } = pricesOf(product);
  if (high < Number(min) || low > Number(max)) return false;
  const isWithin = (amount: unknown): boolean => Number(amount) >= Number(min) && Number(amount) <= Number(max);
  return (
    (isWithin(low) && isWithin(high)) ||
    product.variants.some(({ price, available }) => available !== false && isWithin(price?.amount)) ||
    undefined
  );
};

const fitsCategory: Fit = (product, { sent }) => {
  const [wanted, own] = [asArray(asObject(sent.filters).categories).map(String), categoriesOf(product)];
  if (own.some((value) => wanted.includes(value))) return true;
  // A category takes in those below it, whose paths begin with its own.
  const isBelow = own.some((value) => wanted.some((each) => value.toLowerCase().includes(each.toLowerCase())));
  return own.length === 0 || wanted.length === 0 || isBelow ? undefined : false;
};

const FITS: Record<string, Fit> = { price: fitsPrice, categories: fitsCategory };

export const filterRules: AuditRule[] = defineRules(
  { severity: 'warning', practical: true, since: '2026-04-08', page: 'catalog' },
  [
    {
      id: 'filter-price',
      title: 'A price filter narrows the results',
      fix: 'Keep the variants from `filters.price.min` to `max`, both included, in minor units of `context.currency`. If you cannot, say so in a message.',
      needs: [filtersProbe],
      check: byFilter('price', fitsPrice, (product) => `${nameOf(product)}, from ${pricesOf(product).low}`),
    },
    {
      id: 'filter-category',
      title: 'A category filter narrows the results',
      fix: "Keep the products that have any of `filters.categories` among their categories' values.",
      needs: [filtersProbe],
      check: byFilter(
        'categories',
        fitsCategory,
        (product) => `${nameOf(product)}, in ${formatValue(categoriesOf(product)[0])}`,
      ),
    },
  ],
);
