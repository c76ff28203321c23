import type { ProductView } from '../flower-shop/product-view.ts';
import type { Dealing, Json } from '../kit/merchant.ts';
import { OWN_CATALOG } from './capabilities.ts';
import { globalId } from './ids.ts';

const ON_SALE = 'single-rose';

/** Descriptions are HTML, a list price of 0 means none, and a product with no options has one called Title. */
export function productOf(view: ProductView, { capabilities, pagesUrl }: Dealing): Json {
  const description = { html: `<p>${view.description.plain}</p>` };
  const none = { amount: 0, currency: view.price_range.min.currency };
  const sole = view.options ? undefined : { name: 'Title', label: 'Default Title' };
  const isExtended = capabilities.has(OWN_CATALOG);
  const variants = view.variants.map((variant) => ({
    ...variant,
    id: globalId(variant.id),
    description,
    ...(view.id === ON_SALE && { list_price: { ...variant.price, amount: variant.price.amount + 1000 } }),
    ...(sole && { title: sole.label, options: [sole] }),
    inputs: variant.inputs?.map((input) => ({ ...input, id: globalId(input.id) })),
    ...(isExtended && { requires: { shipping: true }, checkout_url: view.url }),
  }));
  const listed = variants[0]?.list_price ?? none;
  const collections = view.categories.map(({ value }) => ({
    id: `gid://shopify/Collection/${value}`,
    handle: value,
    title: value,
    description: { html: '' },
    url: `${pagesUrl}/`,
  }));
  return {
    ...view,
    id: globalId(view.id),
    description,
    list_price_range: { min: listed, max: listed },
    tags: view.categories.map(({ value }) => value),
    ...(sole && { options: [{ name: sole.name, values: [{ label: sole.label }] }] }),
    ...(sole && 'selected' in view && { selected: [sole] }),
    variants,
    ...(isExtended && { gift_card: false, collections }),
  };
}
