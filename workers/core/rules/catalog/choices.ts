import { defineProbe, MADE_UP_ID } from '../../scenarios/scenario.ts';
import type { Product } from '../../ucp/products.ts';
import { browse } from './browse.ts';
import { lacksProduct } from './products.ts';

function isFullyLabelled({ id, options, variants }: Product): boolean {
  return (
    id !== null && variants.length > 1 && variants.every((each) => each.id && each.options.length === options.length)
  );
}

/** Looks beyond the journey's search for a product with several options and one with a sold-out variant, and chooses among them. */
export const choicesProbe = defineProbe({
  id: 'choices',
  priority: 24,
  once: true,
  steps: ['browse', 'selection', 'relaxed', 'variant', 'sold-out', 'lookup'],
  requests: 8,
  skipIf: lacksProduct,
  async run(context) {
    const products = (await browse(context)).filter(isFullyLabelled);
    const product = products.toSorted((one, other) => other.options.length - one.options.length)[0];
    const onSale = product?.variants.filter(({ available }) => available !== false) ?? [];
    const [first, last] = [onSale[0], onSale.at(-1)];
    if (!product || !first || !last || first === last) return;
    const get = (step: 'selection' | 'relaxed' | 'variant' | 'sold-out', catalog: object): Promise<unknown> =>
      context.call(step, 'get_product', { catalog: { id: product.id, ...catalog } });
    const [kept, ...others] = last.options.toReversed();
    const scarce = products.find(({ variants }) => variants.some(({ available }) => available === false));
    const ids = [...(scarce?.variants.slice(0, 4) ?? []), last, first].map(({ id }) => id);
    await Promise.all([
      ...(others[0]
        ? [
            get('selection', { selected: last.options }),
            get('selection', { selected: [kept] }),
            get('relaxed', {
              selected: [{ ...others[0], label: MADE_UP_ID }, kept],
              preferences: [kept?.name, others[0].name],
            }),
          ]
        : []),
      // A variant's id wins over the options beside it.
      get('variant', { id: last.id, selected: first.options }),
      scarce && get('sold-out', { id: scarce.id }),
      context.call('lookup', 'lookup_catalog', { catalog: { ids: [...new Set(ids)] } }),
    ]);
  },
});
