import { asArray, asObject, asString, isObject, type JsonObject, objectsIn } from '../json.ts';
import { compareNumbers } from '../numbers.ts';
import { decodeEntities } from '../text.ts';
import { type Money, readMoney } from './money.ts';
import { firstText, readId } from './payload.ts';

export interface Variant {
  id: string | null;
  title: string;
  price: Money | null;
  /** Only when it is above the price: stores send 0 for "none". */
  listPrice: Money | null;
  /** Null when the store does not say. */
  available: boolean | null;
  options: { name: string; label: string }[];
  raw: JsonObject;
}

export interface Product {
  id: string | null;
  title: string;
  /** Plain text, with any HTML tags taken out. Still untrusted. */
  description: string;
  url: string | null;
  imageUrl: string | null;
  minPrice: Money | null;
  maxPrice: Money | null;
  options: { name: string; labels: string[] }[];
  /** The first is the featured one. */
  variants: Variant[];
  raw: JsonObject;
}

/** A description as text, from a string or from `{plain, markdown, html}`. */
export function readDescription(value: unknown): string {
  const forms = isObject(value) ? value : { html: value };
  const text = firstText(forms, 'plain', 'markdown');
  if (text) return text;
  const untagged = (asString(forms.html) ?? '').replace(/<[a-z/!][^<>]*>/gi, ' ');
  return decodeEntities(untagged).replace(/\s+/g, ' ').trim();
}

function readVariant(raw: JsonObject, productCurrency: string | null): Variant {
  const currency = firstText(raw, 'currency') ?? productCurrency;
  const price = readMoney(raw.price, currency);
  const listPrice = readMoney(raw.list_price, currency);
  const available = asObject(raw.availability).available ?? raw.available;
  return {
    id: readId(raw.id ?? raw.variant_id),
    title: firstText(raw, 'title', 'name') ?? '',
    price,
    listPrice: price && listPrice && compareNumbers(listPrice.amount, price.amount) > 0 ? listPrice : null,
    available: typeof available === 'boolean' ? available : null,
    options: objectsIn(raw.options ?? raw.selected_options).map((option) => ({
      name: firstText(option, 'name') ?? '',
      label: firstText(option, 'label', 'value') ?? '',
    })),
    raw,
  };
}

function readProduct(raw: JsonObject): Product {
  const range = asObject(raw.price_range);
  const currency = firstText(range, 'currency') ?? firstText(raw, 'currency');
  const listed = objectsIn(raw.variants ?? [raw.selectedOrFirstAvailableVariant]);
  const variants = listed.map((variant) => readVariant(variant, currency));
  const minPrice = readMoney(range.min ?? raw.price, currency) ?? variants[0]?.price ?? null;
  const image = objectsIn(raw.media ?? raw.images).find((medium) => (medium.type ?? 'image') === 'image');
  return {
    id: readId(raw.id ?? raw.product_id),
    title: firstText(raw, 'title', 'name') ?? '',
    description: readDescription(raw.description),
    url: firstText(raw, 'url'),
    imageUrl: firstText(raw, 'image_url') ?? firstText(image ?? {}, 'url'),
    minPrice,
    maxPrice: readMoney(range.max, currency) ?? minPrice,
    options: objectsIn(raw.options).map((option) => ({
      name: firstText(option, 'name') ?? '',
      labels: asArray(option.values).flatMap((value) => asString(isObject(value) ? value.label : value) ?? []),
    })),
    variants,
    raw,
  };
}

/** The products of a search, a lookup or a single product's reply, in the protocol's shape or an older storefront's. */
export function readProducts(payload: unknown): Product[] {
  const body = asObject(payload);
  const bare = Array.isArray(body.variants) ? body : undefined;
  const found = Array.isArray(payload) ? payload : (body.products ?? body.results ?? [body.product ?? bare]);
  return objectsIn(found).map(readProduct);
}
