import { type Message, protocolError, Rejection } from '../kit/errors.ts';
import type { Dealing } from '../kit/merchant.ts';
import type { Filters, LookupInput, ProductInput, SearchInput } from './inputs.ts';
import { type Currency, currencyFor, currencyNotes, priceIn } from './markets.ts';
import { type ProductView, productView } from './product-view.ts';
import { type Choice, findProduct, findVariant, type Product, products, type Variant } from './products.ts';
import { stockOf } from './stock.ts';

const PAGE_SIZE = 10;
const MAX_PAGE_SIZE = 50;
const MAX_IDS = 100;
const FILLER_WORDS = new Set(['a', 'an', 'and', 'for', 'in', 'me', 'of', 'some', 'the', 'to', 'with']);

interface Found {
  products: ProductView[];
  messages: Message[];
}

interface Page extends Found {
  pagination: { has_next_page: boolean; cursor?: string; total_count: number };
}

export function searchCatalog(
  { query = '', filters, context, pagination }: SearchInput,
  dealing: Dealing,
  { inStock = false } = {},
): Page {
  if (query.trim() === '' && !filters?.categories?.length && !filters?.price) {
    throw protocolError('invalid_request', 'Invalid arguments. catalog.query: Give a query or a filter.');
  }
  const currency = currencyFor(context);
  const matches = ranked(query)
    .map((product) => ({ product, shown: product.variants.filter((each) => passes(each, filters, currency)) }))
    .filter(({ shown }) => shown.some((each) => !inStock || stockOf(each, dealing) > 0));
  const start = offsetOf(pagination?.cursor);
  const end = start + Math.min(pagination?.limit ?? PAGE_SIZE, MAX_PAGE_SIZE);
  const more = end < matches.length;
  return {
    products: matches.slice(start, end).map(({ product, shown }) => productView(product, shown, currency, dealing)),
    pagination: { has_next_page: more, cursor: more ? `after-${end}` : undefined, total_count: matches.length },
    messages: currencyNotes(context, currency),
  };
}

function offsetOf(cursor: string | undefined): number {
  if (!cursor) return 0;
  const offset = /^after-(\d{1,4})$/.exec(cursor)?.[1];
  if (offset) return Number(offset);
  throw protocolError('invalid_request', 'Invalid arguments. catalog.pagination.cursor: Not a cursor from this shop.');
}

/** Products that have any of the words, best first. A word in the title counts for more. */
function ranked(query: string): Product[] {
  if (['', '*'].includes(query.trim())) return products;
  const wanted = wordsOf(query);
  const scored = products.map((product) => {
    const title = wordsOf(product.title);
    const labels = product.variants.map((variant) => variant.title).join(' ');
    const rest = wordsOf(
      `${product.about} ${product.category} ${labels} ${product.category === 'gifts' ? '' : 'flower'}`,
    );
    const score = [...wanted].reduce((sum, word) => sum + (title.has(word) ? 3 : Number(rest.has(word))), 0);
    return { product, score };
  });
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ product }) => product);
}

function wordsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\d]+/gu) ?? [];
  const telling = words.filter((word) => !FILLER_WORDS.has(word));
  return new Set(telling.map((word) => word.replace(/ies$/, 'y').replace(/s$/, '')));
}

function passes(variant: Variant, filters: Filters, currency: Currency): boolean {
  const { categories = [], price: { min = 0, max = Number.POSITIVE_INFINITY } = {} } = filters ?? {};
  const price = priceIn(currency, variant.price);
  const inCategory =
    categories.length === 0 || categories.some((each) => each.toLowerCase() === variant.product.category);
  return inCategory && price >= min && price <= max;
}

export function lookupCatalog({ ids, filters, context }: LookupInput, dealing: Dealing): Found {
  if (ids.length > MAX_IDS) throw protocolError('request_too_large', `Give at most ${MAX_IDS} ids.`);
  const currency = currencyFor(context);
  const asked = [...new Set(ids)].map((id) => ({ id, variant: resolve(id) }));
  const hits = asked.flatMap(({ id, variant }) =>
    variant && passes(variant, filters, currency) ? [{ id, variant }] : [],
  );
  const variants = [...new Set(hits.map(({ variant }) => variant))];
  const views = [...new Set(variants.map(({ product }) => product))].map((product) =>
    productView(
      product,
      variants.filter((each) => each.product === product),
      currency,
      dealing,
    ),
  );
  for (const view of views.flatMap((product) => product.variants)) {
    const own = hits.filter(({ variant }) => variant.id === view.id);
    view.inputs = own.map(({ id }) => ({ id, match: findProduct(id) ? 'featured' : 'exact' }));
  }
  const unknown = asked.filter(({ variant }) => !variant);
  const notes = unknown.map(({ id }): Message => ({ type: 'info', code: 'not_found', content: id }));
  return { products: views, messages: [...notes, ...currencyNotes(context, currency)] };
}

/** A product's id stands for its featured variant. */
function resolve(id: string): Variant | undefined {
  return findVariant(id) ?? findProduct(id)?.variants[0];
}

export function getProduct(input: ProductInput, dealing: Dealing): { product: ProductView; messages: Message[] } {
  const featured = resolve(input.id);
  if (!featured) throw new Rejection('not_found', 'No product or variant has this id.', '$.id');
  const { product } = featured;
  const exact = findVariant(input.id) !== undefined;
  const narrowing = exact ? [] : relaxed(product, input);
  const fitting = product.variants.filter((variant) => has(variant, narrowing));
  const shown = exact ? [featured, ...fitting.filter((variant) => variant !== featured)] : fitting;
  const selected = narrowing.length > 0 ? narrowing : featured.choices;
  const currency = currencyFor(input.context);
  const view = productView(product, shown, currency, dealing);
  for (const { name, values } of view.options ?? []) {
    for (const value of values) {
      const choices = [...selected.filter((choice) => choice.name !== name), { name, label: value.label }];
      const variants = product.variants.filter((variant) => has(variant, choices));
      value.exists = variants.length > 0;
      value.available = variants.some((variant) => stockOf(variant, dealing) > 0);
    }
  }
  return { product: { ...view, selected: view.options && selected }, messages: currencyNotes(input.context, currency) };
}

/** As many of the buyer's choices as some variant has, the preferred options first. */
function relaxed(product: Product, { selected = [], preferences = [] }: ProductInput): Choice[] {
  const rank = ({ name }: Choice): number =>
    preferences.includes(name) ? preferences.indexOf(name) : preferences.length;
  const kept: Choice[] = [];
  for (const choice of selected.toSorted((a, b) => rank(a) - rank(b))) {
    if (product.variants.some((variant) => has(variant, [...kept, choice]))) kept.push(choice);
  }
  return kept;
}

function has(variant: Variant, choices: Choice[]): boolean {
  return choices.every(({ name, label }) => variant.choices.some((own) => own.name === name && own.label === label));
}
