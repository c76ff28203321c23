import { z } from 'zod';
import { amount, description, links, media, notices, unitPricing } from './common.ts';
import { envelope } from './envelope.ts';
import {
  allText,
  anyObject,
  currencyCode,
  depending,
  type Era,
  flag,
  integer,
  list,
  object,
  type Shape,
  text,
  texts,
  uri,
} from './parts.ts';

export const availability = object({}, { available: flag, status: text });

const selections = list(object({ name: text, label: text }, { id: text }));

/** What products and variants both may have. */
const listing: Shape = {
  handle: text,
  url: uri,
  categories: list(object({ value: text }, { taxonomy: text })),
  media,
  rating: object(
    { value: z.number().min(0), scale_max: z.number().min(1) },
    { scale_min: z.number().min(0), count: integer(0) },
  ),
  tags: texts,
  metadata: anyObject,
};

function price(era: Era): z.ZodType {
  return object({ amount: amount(era), currency: currencyCode });
}

function variant(era: Era, required: Shape = {}): z.ZodType {
  const unit_price = object({
    amount: amount(era),
    currency: currencyCode,
    measure: object({ value: z.number(), unit: text }),
    reference: object({ value: integer(), unit: text }),
  });
  return object(
    { id: text, title: text, description, price: price(era), ...required },
    {
      ...listing,
      sku: text,
      barcodes: list(object(allText('type', 'value'))),
      list_price: price(era),
      availability,
      options: selections,
      seller: object({}, { name: text, links }),
      unit_price,
      ...unitPricing(era),
    },
  );
}

function options(signals: Shape = {}): z.ZodType {
  return list(object({ name: text, values: list(object({ label: text }, { id: text, ...signals }), 1) }));
}

function product(era: Era, variantModel: z.ZodType, optional: Shape = {}): z.ZodType {
  const range = object({ min: price(era), max: price(era) });
  return object(
    { id: text, title: text, description, price_range: range, variants: list(variantModel, 1) },
    { ...listing, list_price_range: range, options: options(), ...optional },
  );
}

export function searchResult(era: Era): z.ZodType {
  const continued = object({ cursor: text });
  const page = object({ has_next_page: flag }, { cursor: text, total_count: integer(0) });
  return object(
    { ucp: envelope(era, 'reply'), products: list(product(era, variant(era))) },
    { pagination: depending(page, ({ has_next_page }) => has_next_page === true && continued), ...notices(era) },
  );
}

export function lookupResult(era: Era): z.ZodType {
  const matched = variant(era, { inputs: list(object({ id: text }, { match: text }), 1) });
  return object({ ucp: envelope(era, 'reply'), products: list(product(era, matched)) }, notices(era));
}

export function productResult(era: Era): z.ZodType {
  const detail = product(era, variant(era), {
    selected: selections,
    options: options({ available: flag, exists: flag }),
  });
  return object({ ucp: envelope(era, 'reply'), product: detail }, notices(era));
}
