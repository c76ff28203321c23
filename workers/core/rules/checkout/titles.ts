import { formatValue } from '../../text.ts';
import type { Product } from '../../ucp/products.ts';
import { type AuditRule, each, report } from '../audit-rule.ts';
import { cartProbe } from '../cart/cart.ts';
import { productsShown } from '../catalog/products.ts';
import { BASKET_PROBES } from './baskets.ts';
import { statesOf } from './history.ts';

function has(title: string, words: string): boolean {
  return title.toLowerCase().includes(words.toLowerCase());
}

/** A store words its lines as it likes, so a title is wrong only if it names another variant or product and not its own. */
function namesAnother(title: string, itemId: string, own: Product, all: Product[]): boolean {
  if (!has(title, own.title))
    return all.some((other) => other.title.length > 5 && !has(own.title, other.title) && title.startsWith(other.title));
  const { options = [] } = own.variants.find(({ id }) => id === itemId) ?? {};
  return options.some(({ name, label }) => {
    const labels = own.options.find((option) => option.name === name)?.labels ?? [];
    const isNamed = (other: string): boolean =>
      other.length > 2 && has(title, other) && !has(`${own.title} ${options.map((each) => each.label)}`, other);
    return !has(title, label) && labels.some(isNamed);
  });
}

export const lineTitleRule: AuditRule = {
  id: 'line-title',
  title: "A line's title is that of its own item",
  severity: 'error',
  practical: true,
  since: '2026-04-08',
  page: 'checkout',
  explainedBy: ['variant-ids', 'variant-owner', 'variant-combinations', 'items-as-asked', 'order-matches'],
  fix: 'Take the title from the variant that `item.id` names, each time that the line is written. It is what the buyer reviews.',
  needs: [cartProbe, ...BASKET_PROBES],
  check(audit) {
    // Search may be the only operation that lists every variant.
    const products = productsShown(audit).flatMap(({ reply, product }) => (reply.kind === 'search' ? product : []));
    const owners = new Map(products.flatMap((product) => product.variants.map(({ id }) => [id, product] as const)));
    const all = [...new Set(owners.values())];
    const lines = statesOf(audit, 'cart', 'checkout', 'order').flatMap((reply) =>
      (reply.resource.lineItems ?? []).flatMap(({ itemId, title }, index) => {
        const product = owners.get(itemId);
        return itemId && title && product ? { reply, itemId, title, product, index } : [];
      }),
    );
    return each(
      lines,
      'No item was seen both in the catalog and in a basket.',
      ({ reply, itemId, title, product, index }) => {
        if (!namesAnother(title, itemId, product, all)) return undefined;
        const message = `${reply.tool} calls ${formatValue(itemId)} "${formatValue(title)}", which is another item.`;
        return report(reply, message, 'line_items', index, 'item', 'title');
      },
    );
  },
};
