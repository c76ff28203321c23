import type { Dealing } from '../kit/merchant.ts';
import { type Currency, priceIn } from './markets.ts';
import { type Choice, fullTitle, imageUrl, type Product, type Variant } from './products.ts';
import { stockOf } from './stock.ts';

interface Price {
  amount: number;
  currency: Currency;
}

interface VariantView {
  id: string;
  sku: string;
  title: string;
  description: { plain: string };
  price: Price;
  availability: { available: boolean };
  options?: Choice[];
  inputs?: { id: string; match: 'exact' | 'featured' }[];
}

export interface ProductView {
  id: string;
  handle: string;
  title: string;
  description: { plain: string };
  url: string;
  categories: { value: string; taxonomy: string }[];
  price_range: { min: Price; max: Price };
  media: { type: 'image'; url: string; alt_text: string }[];
  options?: { name: string; values: { label: string; available?: boolean; exists?: boolean }[] }[];
  selected?: Choice[];
  variants: VariantView[];
}

export function productView(product: Product, shown: Variant[], currency: Currency, dealing: Dealing): ProductView {
  const prices = product.variants.map(({ price }) => priceIn(currency, price));
  const options = Object.entries(product.options ?? {}).map(([name, values]) => ({
    name,
    values: Object.keys(values).map((label) => ({ label })),
  }));
  return {
    id: product.id,
    handle: product.id,
    title: product.title,
    description: { plain: product.about },
    url: `${dealing.pagesUrl}/products/${product.id}`,
    categories: [{ value: product.category, taxonomy: 'merchant' }],
    price_range: { min: { amount: Math.min(...prices), currency }, max: { amount: Math.max(...prices), currency } },
    media: [{ type: 'image', url: imageUrl(product, dealing.pagesUrl), alt_text: `Drawing of ${product.title}` }],
    options: options.length > 0 ? options : undefined,
    variants: shown.map((variant) => variantView(variant, currency, dealing)),
  };
}

function variantView(variant: Variant, currency: Currency, dealing: Dealing): VariantView {
  return {
    id: variant.id,
    sku: variant.sku,
    title: variant.title,
    description: { plain: fullTitle(variant) },
    price: { amount: priceIn(currency, variant.price), currency },
    availability: { available: stockOf(variant, dealing) > 0 },
    options: variant.choices.length > 0 ? variant.choices : undefined,
  };
}
