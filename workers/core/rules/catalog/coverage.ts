import { asObject } from '../../json.ts';
import type { Artifacts } from '../artifacts.ts';
import { productsShown } from './products.ts';

interface Coverage {
  products_checked: number;
  /** Null when the store does not say, and its catalog was not read to the end. */
  products_total: number | null;
}

export function productsCovered(audit: Artifacts): Coverage {
  const shown = new Set(productsShown(audit).map(({ product }) => product.id));
  const counts = audit.replies.map(({ body }) => Number(asObject(body.pagination).total_count) || 0);
  const stated = Math.max(0, ...counts);
  return { products_checked: shown.size, products_total: stated > shown.size ? stated : null };
}
