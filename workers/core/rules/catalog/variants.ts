import { type JsonObject, objectsIn } from '../../json.ts';
import { defineProbe } from '../../scenarios/scenario.ts';
import { clip, formatValue } from '../../text.ts';
import { type Product, readProducts, type Variant } from '../../ucp/products.ts';
import { readResource } from '../../ucp/resource.ts';
import { type Artifacts, mentions, type Reply, reasonGiven } from '../artifacts.ts';
import {
  type AuditRule,
  answersTo,
  defineRules,
  each,
  isStep,
  onStep,
  report,
  together,
  whyNotTried,
} from '../audit-rule.ts';
import { cartProbe } from '../cart/cart.ts';
import { falselyAvailable, soldOutProbe } from '../checkout/stock.ts';
import type { Violation } from '../rule.ts';
import { lacksProduct, NO_PRODUCTS, nameOf, productsShown, richest, type Shown } from './products.ts';

export const variantsProbe = defineProbe({
  id: 'variants',
  priority: 30,
  steps: ['variant', 'selection'],
  skipIf: lacksProduct,
  run(context) {
    const { id, variants = [], options = [] } = richest(context) ?? {};
    // The last variant, since a store that ignores the question gives the first.
    const last = variants.findLast((variant) => variant.id);
    const selected = variants.findLast(
      (variant) => variant.available !== false && options.length > 0 && variant.options.length === options.length,
    )?.options;
    if (!selected) context.skip(NO_OPTIONS, 'selection');
    return Promise.all([
      context.call('variant', 'get_product', { catalog: { id: last?.id } }),
      selected && context.call('selection', 'get_product', { catalog: { id, selected } }),
    ]);
  },
});

const NO_OPTIONS = 'No product with options was seen.';

export function combinationOf(options: { name?: unknown; label?: unknown }[]): string {
  return options
    .map(({ name, label }) => `${formatValue(name, 200)}: ${formatValue(label, 200)}`)
    .sort()
    .join(', ');
}

function withOptions(audit: Artifacts): Shown[] {
  return productsShown(audit).filter(({ product }) => product.options.length > 0);
}

function selectionFlaw({ raw, variants: [first] }: Product, sent: JsonObject): string | undefined {
  const selected = objectsIn(raw.selected);
  // When no choice could be kept, none is in effect.
  if (selected.length === 0) return raw.selected && sent.selected ? undefined : 'has options, but no selected';
  if (new Set(selected.map(({ name }) => name)).size < selected.length) return 'has one option selected twice';
  const own = first?.options ?? [];
  const differs = selected.some(({ name, label }) => own.some((each) => each.name === name && each.label !== label));
  return differs
    ? `has ${clip(combinationOf(selected))} selected, but its first variant is ${clip(combinationOf(own))}`
    : undefined;
}

/** The first variant that has the same key as an earlier one. */
function repeated(variants: Variant[], keyOf: (variant: Variant) => string | null): Variant | undefined {
  const keys = new Set<string>();
  return variants.find((variant) => {
    const key = keyOf(variant);
    return key && keys.size === keys.add(key).size;
  });
}

/** A refusal is about the variants only if it says so, or if the same call has worked with others. */
function samplesIn(audit: Artifacts): Reply[] {
  return answersTo(audit, cartProbe, 'sample').filter(
    (reply) =>
      /item|product|variant|merchandise/i.test(reply.failure?.store_message ?? '') ||
      mentions(reply, /item|product|variant|merchandise/i) ||
      audit.replies.some(
        ({ accepted, tool, transport }) => accepted && tool === reply.tool && transport === reply.transport,
      ),
  );
}

export const variantRules: AuditRule[] = defineRules({ severity: 'error', since: '2026-04-08', page: 'catalog' }, [
  {
    id: 'product-featured',
    title: 'A product fetched by variant lists that variant first',
    explains: ['product-selected'],
    fix: 'Accept a variant id in `get_product`, and put that variant first.',
    ...onStep(variantsProbe, 'variant', (reply) => {
      const [asked, first] = [String(reply.sent.id), readProducts(reply.body)[0]?.variants[0]?.id];
      return (
        first !== asked &&
        report(
          reply,
          `Asking for ${clip(asked, 80)} put ${clip(first ?? 'nothing', 80)} first.`,
          'product',
          'variants',
          0,
        )
      );
    }),
  },
  {
    id: 'product-selected',
    title: 'A product with options says which are selected',
    fix: "Send `product.selected`: the buyer's effective choices, or else the featured variant's.",
    needs: [variantsProbe],
    check: (audit) =>
      each(
        productsShown(audit).filter(({ reply, product }) => reply.kind === 'product' && product.options.length > 0),
        'No product with options was fetched.',
        ({ reply, product }) => {
          const flaw = selectionFlaw(product, reply.sent);
          return flaw !== undefined && report(reply, `${nameOf(product)} ${flaw}.`, 'product', 'selected');
        },
      ),
  },
  {
    id: 'variant-ids',
    title: 'Each variant has an id of its own',
    practical: true,
    impact: 'money',
    fix: 'Give each variant the id by which a cart takes that variant and no other.',
    check: (audit) =>
      each(productsShown(audit), NO_PRODUCTS, ({ reply, product, path }) => {
        const twin = repeated(product.variants, ({ id }) => id);
        return (
          twin &&
          report(
            reply,
            `Two variants of ${nameOf(product)} have the id ${clip(twin.id ?? '', 80)}.`,
            ...path,
            'variants',
          )
        );
      }),
  },
  {
    id: 'variant-combinations',
    title: 'Each combination of options is one variant',
    practical: true,
    explains: ['catalog-agrees'],
    fix: 'Add the option in which the variants differ, so that a choice of options leads to one id.',
    check: (audit) =>
      each(withOptions(audit), NO_OPTIONS, ({ reply, product, path }) => {
        // Offers from several sellers may rightly be of the same thing.
        const twin = repeated(product.variants, ({ options, raw }) => (raw.seller ? null : combinationOf(options)));
        return (
          twin &&
          report(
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
    practical: true,
    fix: "Give each variant `options`, with a name and label for each of the product's options, spelt the same. Otherwise an agent has to guess which id is the red one.",
    check: (audit) =>
      each(withOptions(audit), NO_OPTIONS, ({ reply, product, path }) => {
        const offered = new Set(
          product.options.flatMap(({ name, labels }) => labels.map((label) => `${name}: ${label}`)),
        );
        const index = product.variants.findIndex(
          ({ options }) =>
            options.filter(({ name, label }) => offered.has(`${name}: ${label}`)).length < product.options.length,
        );
        const message = `The variant ${clip(product.variants[index]?.id ?? '', 80)} of ${nameOf(product)} does not say which of the product's options it has.`;
        return index >= 0 && report(reply, message, ...path, 'variants', index, 'options');
      }),
  },
  {
    id: 'variant-selection',
    title: 'Choosing options leads to their variant',
    practical: true,
    fix: 'Narrow `get_product` by `selected`, so that the first variant is the one with those options.',
    ...onStep(variantsProbe, 'selection', (reply) => {
      const asked = combinationOf(objectsIn(reply.sent.selected));
      const got = combinationOf(readProducts(reply.body)[0]?.variants[0]?.options ?? []);
      return (
        asked !== got &&
        report(reply, `Choosing ${clip(asked)} gave ${clip(got) || 'nothing'}.`, 'product', 'variants', 0)
      );
    }),
  },
  {
    id: 'variant-accepted',
    title: "The cart takes the catalog's variant ids",
    practical: true,
    impact: 'blocks',
    fix: 'Use the same ids in the catalog and in `line_items[].item.id`, and mark what cannot be bought as unavailable.',
    needs: [cartProbe, soldOutProbe],
    check(audit) {
      const refused = each(samplesIn(audit), whyNotTried(audit, cartProbe, 'sample'), (reply) => {
        if (reply.resource.messages.some(({ code }) => code?.includes('stock'))) return undefined;
        const found = (message: string): Violation => ({ ...report(reply, message, 'line_items'), partial: true });
        if (!reply.accepted)
          return found(`${reply.tool} turned down variants that the catalog offers: ${reasonGiven(reply)}`);
        const held = new Set(reply.resource.lineItems?.map(({ itemId }) => itemId));
        const lost = readResource(reply.sent).lineItems?.find(({ itemId }) => !held.has(itemId));
        return (
          lost && found(`The catalog offers ${clip(lost.itemId ?? '', 80)}, but ${reply.tool} dropped or swapped it.`)
        );
      });
      return together(refused, falselyAvailable(audit));
    },
  },
  {
    id: 'variant-price',
    title: 'The cart charges the advertised price',
    severity: 'warning',
    page: 'checkout',
    explains: ['filter-price'],
    fix: 'Price the catalog and the cart from one source. The buyer agreed to what the agent read in the catalog.',
    needs: [cartProbe],
    check(audit) {
      const shown = productsShown(audit).flatMap(({ reply, product }) =>
        product.variants.map(({ id, price }) => [`${reply.transport} ${id}`, price] as const),
      );
      const advertised = new Map(shown.reverse());
      const pairs = audit.replies
        .filter((reply) => reply.accepted && (isStep(reply, cartProbe, 'sample') || reply.scenario === 'journey'))
        .flatMap((reply) =>
          (reply.resource.lineItems ?? []).flatMap(({ itemId, price }, index) => {
            const listed = advertised.get(`${reply.transport} ${itemId}`);
            const isComparable = listed && price && listed.currency?.toUpperCase() === price.currency?.toUpperCase();
            return isComparable ? [{ reply, itemId, index, listed: listed.amount, charged: price.amount }] : [];
          }),
        );
      return each(
        pairs,
        'No item was seen both in the catalog and in a basket, in one currency.',
        ({ reply, itemId, index, listed, charged }) =>
          listed !== charged &&
          report(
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
]);
