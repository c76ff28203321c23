import { type Artifacts, ofKind } from '../artifacts.ts';
import { productsShown, totalCountIn } from './products.ts';
import { scanIn } from './scan.ts';

interface Coverage {
  products_checked: number;
  /** Null when the catalog was not read to its end, and no search said that it has more than we saw. */
  products_total: number | null;
}

export function productsCovered(audit: Artifacts): Coverage {
  const { read, stated = 0, isComplete } = scanIn(audit);
  const checked = Math.max(read, new Set(productsShown(audit).map(({ product }) => product.id)).size);
  const total = Math.max(stated, ...ofKind(audit, 'search').map(({ body }) => totalCountIn(body) ?? 0));
  return { products_checked: checked, products_total: total > checked ? total : isComplete ? checked : null };
}
