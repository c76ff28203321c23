import { type JsonObject, objectsIn } from '../../json.ts';
import { defineProbe, MADE_UP_ID } from '../../scenarios/scenario.ts';
import { clip, formatValue } from '../../text.ts';
import type { Money } from '../../ucp/money.ts';
import { type Product, readProducts, type Variant } from '../../ucp/products.ts';
import { readResource } from '../../ucp/resource.ts';
import { type Artifacts, mentions, type Reply, reasonGiven } from '../artifacts.ts';
import { type AuditRule, answersTo, defineRules, each, onSteps, report, together, whyNotTried } from '../audit-rule.ts';
import { cartProbe } from '../cart/cart.ts';
import { statesOf } from '../checkout/history.ts';
import { falselyAvailable, soldOutProbe } from '../checkout/stock.ts';
import { CART_WALKS } from '../checkout/walk.ts';
import type { Violation } from '../rule.ts';
import { choicesProbe } from './choices.ts';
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

/** Where a choice that some variant has did not lead to such a variant. A made-up one is there to be dropped. */
function lostChoice(reply: Reply): Violation | undefined {
  const choices = objectsIn(reply.sent.selected).filter(({ label }) => label !== MADE_UP_ID);
  const fits = ({ options }: Variant): boolean =>
    choices.every((choice) => options.some(({ name, label }) => name === choice.name && label === choice.label));
  const [first, ...others] = readProducts(reply.body)[0]?.variants ?? [];
  const gave = (variant: Variant | undefined, lead = 'gave'): Violation => {
    const message = `Choosing ${clip(combinationOf(choices))} ${lead} ${clip(combinationOf(variant?.options ?? [])) || 'nothing'}.`;
    return report(reply, message, 'product', 'variants', 0);
  };
  if (!first || !fits(first)) return gave(first);
  const stray = others.find((variant) => variant.options.length === first.options.length && !fits(variant));
  return stray && { ...gave(stray, 'also gave'), severity: 'warning' };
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

interface Quoted {
  tool: string;
  listed: number;
}

/** Each line of a new basket beside what the catalog first asked for it, and what `get_product` did. */
function pricesIn(audit: Artifacts): (Quoted & { reply: Reply; itemId: string; index: number; charged: number })[] {
  const keyOf = ({ transport }: Reply, id: string | null, { currency }: Money): string =>
    `${transport} ${id} ${currency?.toUpperCase()}`;
  const advertised = new Map<string, Quoted[]>();
  for (const { reply, product } of productsShown(audit))
    for (const { id, price } of product.variants) {
      const quotes = price ? (advertised.get(keyOf(reply, id, price)) ?? []) : [];
      if (
        price &&
        (quotes.length === 0 || (reply.kind === 'product' && !quotes.some(({ tool }) => tool === reply.tool)))
      )
        advertised.set(keyOf(reply, id, price), [...quotes, { tool: reply.tool, listed: Number(price.amount) }]);
    }
  // An address may put the buyer in another market.
  const isPlain = ({ scenario, operation, sent }: Reply): boolean =>
    scenario === 'journey' || (operation?.action === 'create' && !sent.fulfillment && !sent.cart_id);
  return statesOf(audit, 'cart', 'checkout')
    .filter(isPlain)
    .flatMap((reply) => {
      const isSingle =
        (reply.resource.lineItems ?? []).every(({ quantity }) => quantity === 1) && !reply.sent.discounts;
      return (reply.resource.lineItems ?? []).flatMap(({ itemId, price }, index) =>
        itemId && price
          ? (advertised.get(keyOf(reply, itemId, price)) ?? [])
              // Several units, or a code, may lower the price.
              .filter(({ listed }) => isSingle || listed <= Number(price.amount))
              .map((quote) => ({ ...quote, reply, itemId, index, charged: Number(price.amount) }))
          : [],
      );
    });
}

export const variantRules: AuditRule[] = defineRules({ severity: 'error', since: '2026-04-08', page: 'catalog' }, [
  {
    id: 'product-featured',
    title: 'A product fetched by variant lists that variant first',
    explains: ['product-selected'],
    fix: 'Accept a variant id in `get_product`, and put that variant first.',
    ...onSteps([variantsProbe, choicesProbe], 'variant', (reply) => {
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
    needs: [variantsProbe, choicesProbe],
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
    fix: "Give each variant `options`, with a name and label for each of the product's options, spelled the same. Otherwise an agent has to guess which id is the red one.",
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
    fix: 'Narrow `get_product` by `selected`, so that the first variant is the one with those options. To list others after it is a warning.',
    needs: [variantsProbe, choicesProbe],
    check(audit) {
      const relaxed = answersTo(audit, choicesProbe, 'relaxed').flatMap(
        (reply) => (reply.accepted && lostChoice(reply)) || [],
      );
      return together(onSteps([variantsProbe, choicesProbe], 'selection', lostChoice).check(audit), relaxed);
    },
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
    fix: 'Price the catalog and the cart from one source. The buyer agreed to what the agent read in the catalog. It is an error when `get_product`, which is meant to be current, asks less for some variants than they cost.',
    needs: [cartProbe, variantsProbe, soldOutProbe, choicesProbe, ...CART_WALKS],
    check(audit) {
      const pairs = pricesIn(audit);
      const someAgree = pairs.some(({ tool, listed, charged }) => tool === 'get_product' && listed === charged);
      return each(
        pairs,
        'No item was seen both in the catalog and in a basket, in one currency.',
        ({ reply, tool, itemId, index, listed, charged }) => {
          const message = `${clip(itemId, 80)} is advertised at ${listed}, but ${reply.tool} charges ${charged}.`;
          const violation = report(reply, message, 'line_items', index, 'item', 'price');
          // Where every price differs, the cart may be adding a tax that the catalog leaves out.
          const isMisleading = tool === 'get_product' && someAgree && listed < charged;
          return (
            listed !== charged && (isMisleading ? { ...violation, severity: 'error', impact: 'money' } : violation)
          );
        },
      );
    },
  },
]);
