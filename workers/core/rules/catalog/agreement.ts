import { objectsIn } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { clip } from '../../text.ts';
import type { Product, Variant } from '../../ucp/products.ts';
import { type Artifacts, ofKind, saysNo } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report } from '../audit-rule.ts';
import { linesIn } from '../checkout/contents.ts';
import { choicesProbe } from './choices.ts';
import { filtersProbe } from './filters.ts';
import { lookupProbe } from './lookup.ts';
import { NO_PRODUCTS, nameOf, productsShown, type Shown } from './products.ts';
import { combinationOf, variantsProbe } from './variants.ts';

interface Sighting extends Shown {
  variant: Variant;
  index: number;
}

/** Each later sight of a variant beside the first, where `keyOf` gives them the same key. */
function pairsIn(audit: Artifacts, keyOf: (sighting: Sighting) => unknown): { first: Sighting; later: Sighting }[] {
  const firsts = new Map<string, Sighting>();
  return productsShown(audit).flatMap((shown) =>
    shown.product.variants.flatMap((variant, index) => {
      const later = { ...shown, variant, index };
      const key = toJson([shown.reply.transport, variant.id, keyOf(later)]);
      const first = firsts.get(key);
      if (!first && variant.id) firsts.set(key, later);
      return first ? { first, later } : [];
    }),
  );
}

function stockOf({ available }: Variant): string {
  return available ? 'available' : 'unavailable';
}

/** The member in which two sights of a variant differ, and what each says. */
function difference(one: Variant, other: Variant, mayHaveSold: boolean): [string, string, string] | undefined {
  const isComparable = one.price && other.price && one.price.currency === other.price.currency;
  const [was, is] = [`at ${one.price?.amount}`, `at ${other.price?.amount}`];
  if (isComparable && was !== is) return ['price', was, is];
  const isStated = one.available !== null && other.available !== null;
  if (isStated && one.available !== other.available && !mayHaveSold)
    return ['availability', stockOf(one), stockOf(other)];
  const isRelabelled = one.options.some(({ name, label }) =>
    other.options.some((option) => option.name === name && option.label !== label),
  );
  return isRelabelled ? ['options', combinationOf(one.options), combinationOf(other.options)] : undefined;
}

/** A product's variants as searches showed them. The stock of one that we ordered, or that changed, is left unsaid. */
function steadyVariants(audit: Artifacts, { id }: Product): Variant[] {
  const asked = new Set(audit.replies.flatMap(({ sent }) => linesIn(sent).map(({ itemId }) => itemId)));
  const seen = productsShown(audit).flatMap(({ reply, product }) =>
    reply.kind === 'search' && product.id === id ? product.variants : [],
  );
  return [...new Map(seen.map((variant) => [variant.id, variant])).values()].map((variant) => {
    const isSteady = seen.every((other) => other.id !== variant.id || other.available === variant.available);
    return isSteady && !(variant.available && asked.has(variant.id)) ? variant : { ...variant, available: null };
  });
}

/** An option value whose signals deny the variant that it would lead to. */
function deniedValue({ raw, options, variants: listed }: Product, elsewhere: Variant[]): string | undefined {
  const selected = objectsIn(raw.selected);
  if (selected.length !== options.length) return undefined;
  const variants = [...listed, ...elsewhere.filter(({ id }) => !listed.some((each) => each.id === id))];
  for (const { name, values } of objectsIn(raw.options))
    for (const { label, available, exists } of objectsIn(values)) {
      const choice = combinationOf([...selected.filter((each) => each.name !== name), { name, label }]);
      const [variant, twin] = variants.filter((each) => combinationOf(each.options) === choice);
      if (!variant || twin) continue;
      const value = combinationOf([{ name, label }]);
      if (exists === false) return `says that ${value} does not exist, but lists its variant`;
      if (typeof available === 'boolean' && variant.available === !available)
        return `has ${value} ${available ? 'available' : 'unavailable'}, but its variant is ${stockOf(variant)}`;
    }
  return undefined;
}

export const agreementRules: AuditRule[] = defineRules(
  { severity: 'warning', practical: true, since: '2026-04-08', page: 'catalog' },
  [
    {
      id: 'catalog-agrees',
      title: 'Search, lookup and `get_product` agree',
      fix: 'Serve all three from one source, or refresh the search index when a price or the stock changes.',
      needs: [lookupProbe, variantsProbe, filtersProbe, choicesProbe],
      check(audit) {
        // What the audit put in a basket may be held or sold, and free again later.
        const held = new Set(
          ofKind(audit, 'cart', 'checkout')
            .filter(
              (reply) => !saysNo(reply) || !reply.resource.messages.some(({ code }) => /stock|avail/i.test(`${code}`)),
            )
            .flatMap(({ resource }) => resource.lineItems?.map(({ itemId }) => itemId) ?? []),
        );
        const pairs = pairsIn(audit, ({ reply, product }) => [product.id, reply.sent.context]);
        return each(
          pairs.filter(({ first, later }) => first.reply.tool !== later.reply.tool),
          'No variant was seen through two operations.',
          ({ first, later: { reply, variant, path, index } }) => {
            const mayHaveSold = held.has(variant.id) && first.variant.available === true;
            const [member, was, is] = difference(first.variant, variant, mayHaveSold) ?? [];
            const message = `${clip(variant.id ?? '', 80)} is ${clip(`${was}`)} in ${first.reply.tool}, but ${clip(`${is}`)} in ${reply.tool}.`;
            return (
              member !== undefined && { ...report(reply, message, ...path, 'variants', index, member), cause: member }
            );
          },
        );
      },
    },
    {
      id: 'variant-owner',
      title: 'A variant id belongs to one product',
      severity: 'error',
      impact: 'money',
      fix: 'Make variant ids unique across the catalog. A cart is given the id alone, and may take the wrong product.',
      check(audit) {
        if (productsShown(audit).length === 0) return NO_PRODUCTS;
        // A product's id may differ between operations, so only another title shows another product.
        const isOther = (one: Product, other: Product): boolean => one.id !== other.id && one.title !== other.title;
        return pairsIn(audit, () => null)
          .filter(({ first, later }) => isOther(first.product, later.product))
          .map(({ first, later: { reply, product, variant, path, index } }) => {
            const message = `${nameOf(first.product)} and ${nameOf(product)} both have the variant id ${clip(variant.id ?? '', 80)}.`;
            return report(reply, message, ...path, 'variants', index, 'id');
          });
      },
    },
    {
      id: 'option-signals',
      title: "An option's `available` and `exists` agree with its variant",
      fix: 'Work them out for each value with the other selections kept, from the same stock as the variants.',
      needs: [variantsProbe, choicesProbe],
      check: (audit) =>
        each(
          productsShown(audit).filter(
            ({ reply, product }) =>
              reply.kind === 'product' && /"(?:available|exists)":/.test(toJson(product.raw.options ?? [])),
          ),
          'No option value said whether it is available.',
          ({ reply, product }) => {
            const flaw = deniedValue(product, steadyVariants(audit, product));
            return flaw !== undefined && report(reply, `${nameOf(product)} ${flaw}.`, 'product', 'options');
          },
        ),
    },
  ],
);
