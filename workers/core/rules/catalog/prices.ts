import { asObject, asString, type JsonObject, objectsIn } from '../../json.ts';
import { isNumber } from '../../numbers.ts';
import { clip, formatValue } from '../../text.ts';
import { readMoney } from '../../ucp/money.ts';
import type { Variant } from '../../ucp/products.ts';
import type { Artifacts } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report } from '../audit-rule.ts';
import type { Result } from '../rule.ts';
import { NO_PRODUCTS, nameOf, productsShown } from './products.ts';

/** Looks at each variant that has this member. `look` gives the rest of a sentence about it. */
function inVariants(member: string, look: (value: JsonObject, variant: Variant) => string | false) {
  return (audit: Artifacts): Result => {
    const found = productsShown(audit).flatMap(({ reply, product, path }) =>
      product.variants.flatMap((variant, index) => (variant.raw[member] ? { reply, variant, path, index } : [])),
    );
    return each(found, `No variant had a ${member}.`, ({ reply, variant, path, index }) => {
      const flaw = look(asObject(variant.raw[member]), variant);
      const message = `The ${member} of ${clip(variant.id ?? '', 80)} ${flaw}.`;
      return flaw !== false && report(reply, message, ...path, 'variants', index, member);
    });
  };
}

function unitPriceFlaw(unitPrice: JsonObject, { price }: Variant): string | false {
  const [measure, reference] = [asObject(unitPrice.measure), asObject(unitPrice.reference)];
  const stated = readMoney(unitPrice);
  if (!price || !stated) return false;
  if (stated.currency !== price.currency)
    return `is in ${clip(`${stated.currency}`, 8)}, but its price in ${clip(`${price.currency}`, 8)}`;
  if (measure.unit !== reference.unit)
    return `has a measure in ${formatValue(measure.unit, 20)}, but a reference in ${formatValue(reference.unit, 20)}`;
  const size = ({ value, scale = 0 }: JsonObject): number =>
    isNumber(value) && isNumber(scale) ? Number(value) / 10 ** Number(scale) : Number.NaN;
  const due = (Number(price.amount) * size(reference)) / size(measure);
  // The store chooses how to round.
  const isOff = Number.isFinite(due) && Math.abs(Number(stated.amount) - due) >= 1;
  return isOff && `is ${stated.amount}, but its price and measures make ${Math.round(due)}`;
}

export const priceRules: AuditRule[] = defineRules({ severity: 'warning', since: '2026-04-08', page: 'catalog' }, [
  {
    id: 'price-range',
    title: "A product's price range covers its variants",
    practical: true,
    fix: "Work out `price_range` from the variants' current prices. Agents quote it to the buyer.",
    check: (audit) =>
      each(productsShown(audit), NO_PRODUCTS, ({ reply, product, path }) => {
        const { minPrice: min, maxPrice: max, variants } = product;
        if (!min || !max) return undefined;
        const outside = variants.find(
          ({ price }) => price?.currency === min.currency && (price.amount < min.amount || price.amount > max.amount),
        );
        const message = `${nameOf(product)} ranges from ${min.amount} to ${max.amount}, but has a variant at ${outside?.price?.amount}.`;
        if (outside) return report(reply, message, ...path, 'price_range');
        // Only when a variant is listed for each combination of options are they known to be all.
        const combinations = product.options.reduce((count, { labels }) => count * labels.length, 1);
        const isWhole =
          combinations > 1 &&
          new Set(variants.map(({ id }) => id)).size === combinations &&
          variants.every(({ price }) => price?.currency === min.currency);
        const unmet = [min, max].find(({ amount }) => !variants.some(({ price }) => price?.amount === amount));
        const wide = `${nameOf(product)} ranges from ${min.amount} to ${max.amount}, but no variant costs ${unmet?.amount}.`;
        return isWhole && unmet && report(reply, wide, ...path, 'price_range');
      }),
  },
  {
    id: 'price-currency',
    title: "A product's prices are in one currency",
    practical: true,
    fix: 'Convert `price_range`, `price` and `list_price` together. An agent compares them as they are.',
    check: (audit) =>
      each(productsShown(audit), NO_PRODUCTS, ({ reply, product, path }) => {
        // Offers from several sellers may rightly be in several currencies.
        const own = product.variants.filter(({ raw }) => !raw.seller);
        const prices = [
          product.minPrice,
          product.maxPrice,
          ...own.flatMap(({ price, listPrice }) => [price, listPrice]),
        ];
        const currencies = new Set(
          objectsIn(prices).flatMap(({ currency }) => asString(currency)?.toUpperCase() ?? []),
        );
        const message = `${nameOf(product)} has prices in ${clip([...currencies].join(' and '), 60)}.`;
        return currencies.size > 1 && report(reply, message, ...path, 'price_range');
      }),
  },
  {
    id: 'unit-price',
    title: 'A unit price follows from the price',
    severity: 'error',
    since: '2026-08-25',
    fix: 'Divide `price.amount` by `measure` and multiply by `reference`, in one unit and one currency, and round once.',
    check: inVariants('unit_price', unitPriceFlaw),
  },
  {
    id: 'package-unit',
    title: 'A package is not a unit of sale',
    severity: 'error',
    since: '2026-08-25',
    page: 'overview',
    fix: 'Make the box or the bag a variant of its own, with no `quantity_unit`.',
    check: inVariants(
      'quantity_unit',
      ({ unit }) => /^X[A-Z\d]{2}$/.test(asString(unit) ?? '') && `is the package code ${unit}`,
    ),
  },
]);
