import { type Listing, range } from './range.ts';

const PLENTY = 10_000;

export interface Choice {
  name: string;
  label: string;
}

export interface Variant {
  id: string;
  sku: string;
  title: string;
  choices: Choice[];
  /** In US cents. */
  price: number;
  stock: number;
  product: Product;
}

export interface Product extends Listing {
  /** Also its handle in page addresses. */
  id: string;
  variants: Variant[];
}

export const products: Product[] = range.map((listing, index) => {
  const product: Product = { ...listing, id: slug(listing.title), variants: [] };
  product.variants = combinations(listing).map(({ choices, price }, position) => {
    const title = choices.map(({ label }) => label).join(' / ') || listing.title;
    const id = `${product.id}-${choices.length > 0 ? slug(title) : 'standard'}`;
    const sku = `FS-${101 + index}-${position + 1}`;
    return { id, sku, title, choices, price, stock: listing.scarce?.[title] ?? PLENTY, product };
  });
  return product;
});

const variants = products.flatMap((product) => product.variants);

export function findProduct(id: string): Product | undefined {
  return products.find((product) => product.id === id);
}

export function findVariant(idOrSku: string): Variant | undefined {
  return variants.find(({ id, sku }) => id === idOrSku || sku === idOrSku);
}

export function fullTitle({ product, title, choices }: Variant): string {
  return choices.length > 0 ? `${product.title} (${title})` : title;
}

export function imageUrl(product: Product, pagesUrl: string): string {
  return `${pagesUrl}/images/${product.id}.svg`;
}

function combinations({ options = {}, price }: Listing): { choices: Choice[]; price: number }[] {
  let found = [{ choices: [] as Choice[], price }];
  for (const [name, values] of Object.entries(options)) {
    found = found.flatMap((base) =>
      Object.entries(values).map(([label, extra]) => ({
        choices: [...base.choices, { name, label }],
        price: base.price + extra,
      })),
    );
  }
  return found;
}

function slug(title: string): string {
  return title.toLowerCase().replace(/[^a-z0-9]+/g, '-');
}
