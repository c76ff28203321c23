import { objectsIn } from '../json.ts';
import { clip } from '../text.ts';
import { formatMoney, type Money, readMoney } from '../ucp/money.ts';
import type { Product, Variant } from '../ucp/products.ts';
import { type Resource, totalOf } from '../ucp/resource.ts';
import type { Choice, Requirements, ShoppingTask } from './journey.ts';
import { COUNT, countOf, stemOf, wordsOf } from './words.ts';

const PACK = /\b(\d+)[ -]?(?:stems|pack|pcs|pieces|count|ct)\b|\b(?:pack|box|set|case) of (\d+)/i;
const COUNTS = new RegExp(`\\b${COUNT}\\b`, 'g');
/** What follows says more about a thing, as in "Case for phones" and "Tee - Black". */
const QUALIFIER = / [-–—|] |[,:(]| (?:for|with|in) /i;

/** What a search found that will do, best first, or why nothing will. */
export interface Matches<Found> {
  found: Found[];
  whyNot?: string;
  /** The thing was found but cannot be had, so another search could only find a substitute. */
  isFinal?: boolean;
}

interface Candidate {
  product: Product;
  variant: Variant;
  title: string;
  missing: string[];
  /** 2 when the task gives the product's whole name, 1 when it says what kind of thing it is, and otherwise 0. */
  fit: number;
}

function stemsOf(text: string): string[] {
  return wordsOf(text).map(stemOf);
}

/** The words that `text` lacks. */
export function missingFrom(text: string, words: string[]): string[] {
  const known = new Set(stemsOf(text));
  return words.filter((word) => !known.has(stemOf(word)));
}

export function noMatch(words: string[], nearest: { title: string; missing: string[] }[]): string | undefined {
  const [best] = nearest.toSorted((a, b) => a.missing.length - b.missing.length);
  if (!best) return undefined;
  const [asked, lacked] = [words, best.missing].map((list) => clip(list.join(' '), 80));
  const hint = words.includes('and') ? ' I shop for one item in a task.' : '';
  return `I found nothing on sale for “${asked}”. The nearest is ${best.title}, whose name does not say “${lacked}”.${hint}`;
}

/** Descriptions are left out: "blue flowers for a tall vase" is no vase. */
function candidatesIn(product: Product, words: string[]): Candidate[] {
  const asked = words.map(stemOf);
  const categories = objectsIn(product.raw.categories).map(({ value }) => (typeof value === 'string' ? value : ''));
  const names = [...(product.title.split(QUALIFIER)[0] ?? '').split(/ of /i), ...categories];
  const kinds = names.map((name) => stemsOf(name).findLast((stem) => !/\d/.test(stem)));
  const isKind = asked.length === 0 || kinds.some((kind) => kind !== undefined && asked.includes(kind));
  const isNamed = product.title !== '' && missingFrom(words.join(' '), wordsOf(product.title)).length === 0;
  return product.variants.map((variant) => {
    const isSame = [product.title, '', 'Default Title'].includes(variant.title);
    const title = isSame ? product.title : `${product.title} (${variant.title})`;
    const labels = variant.options.map(({ name, label }) => `${name} ${label}`);
    const missing = missingFrom([title, ...labels, ...categories].join(' '), words);
    return { product, variant, title: clip(title, 120), missing, fit: isNamed ? 2 : Number(isKind) };
  });
}

function packOf({ title }: Candidate): number | undefined {
  const [, before, after] = PACK.exec(title) ?? [];
  return countOf(before ?? after);
}

/** "24 roses" is one pack of 24, where there is one. "501 jeans" is no reason to buy 501. */
function choiceOf(candidate: Candidate, { quantity }: ShoppingTask, requirements: Requirements): Choice {
  const { product, variant, title, fit } = candidate;
  const mayCountPieces = quantity > 1 && !requirements.countsUnits;
  const isOnePack = mayCountPieces && packOf(candidate) === quantity;
  const described = `${title} ${product.description}`.toLowerCase().match(COUNTS) ?? [];
  const isPack = packOf(candidate) !== undefined || described.map(countOf).includes(quantity);
  const doubt =
    (fit === 0 && `${title} may not be the kind of thing that you asked for.`) ||
    (mayCountPieces && isPack && !isOnePack && `${quantity} may describe ${title}, and not say how many to buy.`);
  const currency = variant.price?.currency ?? null;
  return {
    id: variant.id ?? '',
    productId: product.id,
    title,
    currency,
    price: variant.price,
    quantity: isOnePack ? 1 : quantity,
    doubt: doubt || undefined,
  };
}

/** A limit with no currency was read with two decimals, and is taken to be in the store's. */
function exceeds(price: Money, limit: Money): boolean {
  const bound = limit.currency ? limit : readMoney((Number(limit.amount) / 100).toFixed(2), price.currency);
  return bound?.currency === price.currency && price.amount > bound.amount;
}

/** The variants that have every word of the task. When the best of them cannot be had, no lesser one stands in. */
export function matchProducts(products: Product[], task: ShoppingTask, requirements: Requirements): Matches<Choice> {
  const all = products
    .flatMap((product) => candidatesIn(product, requirements.words))
    .filter(({ variant }) => variant.id);
  const matching = all.filter(({ missing }) => missing.length === 0);
  const bestFit = matching.reduce((best, { fit }) => Math.max(best, fit), 0);
  const fitting = matching.filter(({ fit }) => fit === bestFit);
  const packs = fitting.filter((candidate) => !requirements.countsUnits && packOf(candidate) === task.quantity);
  const wanted = packs.length > 0 ? packs : fitting;
  if (!wanted[0]) return { found: [], whyNot: noMatch(requirements.words, all) };
  const onSale = wanted.filter(({ variant }) => variant.available !== false);
  if (!onSale[0]) return { found: [], whyNot: `${wanted[0].title} is sold out.`, isFinal: true };
  const found = onSale.flatMap((candidate) => {
    const choice = choiceOf(candidate, task, requirements);
    const { price } = candidate.variant;
    const cost = price && { ...price, amount: Number(price.amount) * (choice.quantity ?? 1) };
    return cost && requirements.limit && exceeds(cost, requirements.limit) ? [] : choice;
  });
  return {
    found,
    whyNot: `${onSale[0].title} costs more than your limit of ${formatMoney(requirements.limit)}.`,
    isFinal: true,
  };
}

/** Why a checkout or booking may not be what the task asked for. */
export function doubtAbout(
  held: Resource,
  { requirements, itemId, quantity }: ShoppingTask,
  item?: Choice,
): string | undefined {
  if (!requirements || requirements.confirmed) return undefined;
  if (requirements.doubt ?? item?.doubt) return requirements.doubt ?? item?.doubt;
  if (item && requirements.forLodging) return 'The task is about a booking, and this store sells goods.';
  const lines = held.lineItems ?? [];
  // A store may answer to a product's id or a SKU with its variant's id.
  const isOther = lines.some(
    (line) =>
      (line.quantity !== null && line.quantity !== (item?.quantity ?? quantity)) ||
      (item && !itemId && item.id !== item.productId && line.itemId !== null && line.itemId !== item.id),
  );
  if (isOther || lines.length > 1) return 'The store has changed the item or the quantity, or added to them.';
  const { limit } = requirements;
  if (!limit) return undefined;
  const total = readMoney(totalOf(held.totals), held.currency);
  if (!total || (limit.currency && limit.currency !== total.currency))
    return `I cannot compare the total with your limit of ${formatMoney(limit)}.`;
  return exceeds(total, limit) ? `The total is over your limit of ${formatMoney(limit)}.` : undefined;
}
