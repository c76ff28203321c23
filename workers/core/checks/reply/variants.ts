import { objectsIn } from '../../json.ts';
import { clip } from '../../text.ts';
import { describeMessages } from '../../ucp/messages.ts';
import { readProducts, type Variant } from '../../ucp/products.ts';
import { readResource } from '../../ucp/resource.ts';
import { NO_PRODUCTS, nameOf, productsShown, type Shown } from './catalog.ts';
import { each, isAccepted, probed, type Rule, type RuleInfo, seen } from './rule.ts';
import { sentBody, type Trail } from './trail.ts';

const COMMON = { practical: true, since: '2026-04-08', page: 'catalog' } satisfies Partial<RuleInfo>;
const NO_OPTIONS = 'No product with options was seen.';

function combinationOf(options: { name?: unknown; label?: unknown }[]): string {
  return options
    .map(({ name, label }) => `${name}: ${label}`)
    .sort()
    .join(', ');
}

function withOptions(trail: Trail): Shown[] {
  return productsShown(trail).filter(({ product }) => product.options.length > 0);
}

/** The first variant that has the same key as an earlier one. */
function repeated(variants: Variant[], keyOf: (variant: Variant) => string | null): Variant | undefined {
  const keys = new Set<string>();
  return variants.find((variant) => {
    const key = keyOf(variant);
    return key && keys.size === keys.add(key).size;
  });
}

export const variantRules: Rule[] = [
  {
    id: 'variant-ids',
    title: 'Each variant has an id of its own',
    severity: 'error',
    ...COMMON,
    fix: 'Give each variant the id by which a cart takes that variant and no other.',
    check: (trail) =>
      each(productsShown(trail), NO_PRODUCTS, ({ reply, product, path }) => {
        const twin = repeated(product.variants, ({ id }) => id);
        return (
          twin &&
          seen(reply, `Two variants of ${nameOf(product)} have the id ${clip(twin.id ?? '', 80)}.`, ...path, 'variants')
        );
      }),
  },
  {
    id: 'variant-combinations',
    title: 'Each combination of options is one variant',
    severity: 'error',
    ...COMMON,
    fix: 'Add the option in which the variants differ, so that a choice of options leads to one id.',
    check: (trail) =>
      each(withOptions(trail), NO_OPTIONS, ({ reply, product, path }) => {
        // Offers from several sellers may rightly be of the same thing.
        const twin = repeated(product.variants, ({ options, raw }) => (raw.seller ? null : combinationOf(options)));
        return (
          twin &&
          seen(
            reply,
            `Two variants of ${nameOf(product)} are both ${clip(combinationOf(twin.options))}.`,
            ...path,
            'variants',
          )
        );
      }),
  },
  {
    id: 'variant-labels',
    title: "Each variant's id has its option labels beside it",
    severity: 'warning',
    ...COMMON,
    fix: "Give each variant `options`, with a name and label for each of the product's options, spelt the same. Otherwise an agent has to guess which id is the red one.",
    check: (trail) =>
      each(withOptions(trail), NO_OPTIONS, ({ reply, product, path }) => {
        const offered = new Set(
          product.options.flatMap(({ name, labels }) => labels.map((label) => `${name}: ${label}`)),
        );
        const index = product.variants.findIndex(
          ({ options }) =>
            options.filter(({ name, label }) => offered.has(`${name}: ${label}`)).length < product.options.length,
        );
        const message = `The variant ${clip(product.variants[index]?.id ?? '', 80)} of ${nameOf(product)} does not say which of the product's options it has.`;
        return index >= 0 && seen(reply, message, ...path, 'variants', index, 'options');
      }),
  },
  {
    id: 'variant-selection',
    title: 'Choosing options leads to their variant',
    severity: 'error',
    ...COMMON,
    fix: 'Narrow `get_product` by `selected`, so that the first variant is the one with those options.',
    check: (trail) =>
      probed(trail, 'selection', (reply) => {
        const asked = combinationOf(objectsIn(sentBody(reply).selected));
        const got = combinationOf(readProducts(reply.body)[0]?.variants[0]?.options ?? []);
        return (
          asked !== got &&
          seen(reply, `Choosing ${clip(asked)} gave ${clip(got) || 'nothing'}.`, 'product', 'variants', 0)
        );
      }),
  },
  {
    id: 'variant-accepted',
    title: "The cart takes the catalogue's variant ids",
    severity: 'error',
    ...COMMON,
    fix: 'Use the same ids in the catalogue and in `line_items[].item.id`, and mark what cannot be bought as unavailable.',
    check: (trail) =>
      probed(trail, 'sample', (reply) => {
        if (reply.resource.messages.some(({ code }) => code?.includes('stock'))) return undefined;
        if (!isAccepted(reply)) {
          const said = reply.failure?.message ?? describeMessages(reply.resource.messages);
          return seen(
            reply,
            `${reply.tool} turned down variants that the catalogue offers: ${clip(said, 300)}`,
            'line_items',
          );
        }
        const held = new Set(reply.resource.lineItems?.map(({ itemId }) => itemId));
        const lost = readResource(sentBody(reply)).lineItems?.find(({ itemId }) => !held.has(itemId));
        return (
          lost &&
          seen(
            reply,
            `The catalogue offers ${clip(lost.itemId ?? '', 80)}, but ${reply.tool} dropped or swapped it.`,
            'line_items',
          )
        );
      }),
  },
  {
    id: 'variant-price',
    title: 'The cart charges the advertised price',
    severity: 'warning',
    since: '2026-04-08',
    page: 'checkout',
    fix: 'Price the catalogue and the cart from one source. The buyer agreed to what the agent read in the catalogue.',
    check(trail) {
      const shown = productsShown(trail).flatMap(({ reply, product }) =>
        product.variants.map(({ id, price }) => [`${reply.transport} ${id}`, price] as const),
      );
      const advertised = new Map(shown.reverse());
      const pairs = trail.replies
        .filter((reply) => isAccepted(reply) && (reply.purpose === 'sample' || reply.purpose === 'journey'))
        .flatMap((reply) =>
          (reply.resource.lineItems ?? []).flatMap(({ itemId, price }, index) => {
            const listed = advertised.get(`${reply.transport} ${itemId}`);
            const isComparable = listed && price && listed.currency?.toUpperCase() === price.currency?.toUpperCase();
            return isComparable ? [{ reply, itemId, index, listed: listed.amount, charged: price.amount }] : [];
          }),
        );
      return each(
        pairs,
        'No item was seen both in the catalogue and in a basket, in one currency.',
        ({ reply, itemId, index, listed, charged }) =>
          listed !== charged &&
          seen(
            reply,
            `${clip(itemId ?? '', 80)} is advertised at ${listed}, but ${reply.tool} charges ${charged}.`,
            'line_items',
            index,
            'item',
            'price',
          ),
      );
    },
  },
];
