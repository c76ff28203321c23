import { errorMessage, type Message, Rejection } from '../kit/errors.ts';
import type { Person } from '../kit/inputs.ts';
import type { Dealing } from '../kit/merchant.ts';
import { sum, type Total, totalled } from '../kit/records.ts';
import { DISCOUNT } from './capabilities.ts';
import { type AppliedDiscount, applyCodes } from './discounts.ts';
import type { BuyerContext, CartInput } from './inputs.ts';
import { type Currency, currencyFor, currencyNotes, priceIn } from './markets.ts';
import { findVariant, fullTitle, imageUrl, type Variant } from './products.ts';
import { stockOf } from './stock.ts';

export interface Line {
  id: string;
  variantId: string;
  quantity: number;
}

/** What a cart and a checkout have in common, as it is stored. */
export interface Basket {
  lines: Line[];
  currency: Currency;
  codes: string[];
  buyer?: Person;
  context?: BuyerContext;
  /** Why lines of the last request were not taken. */
  rejected?: Message[];
}

export interface LineView {
  id: string;
  item: { id: string; title: string; price: number; image_url: string };
  quantity: number;
  totals: Total[];
}

export interface BasketView {
  currency: Currency;
  line_items: LineView[];
  buyer?: Person;
  context?: BuyerContext;
  discounts?: { codes: string[]; applied: AppliedDiscount[] };
  totals: Total[];
  messages: Message[];
}

/** Replaces everything but the currency, which lasts until a context asks for another. */
export function basketFrom(input: CartInput, dealing: Dealing, earlier?: Basket): Basket {
  const wrong = input.line_items.filter(hasWrongUnit);
  const rejected = wrong.map(({ item }) =>
    errorMessage('quantity_unit_mismatch', `"${item.id}" is sold by the piece (C62).`, '$.line_items'),
  );
  // A line in the wrong unit stays as it was, or is not made.
  const taken = input.line_items.flatMap((line) => {
    if (!wrong.includes(line)) return line;
    const held = earlier?.lines.find(({ id }) => id === line.id);
    return held ? { id: held.id, item: { id: held.variantId }, quantity: held.quantity } : [];
  });
  if (rejected[0] && taken.length === 0) throw new Rejection(rejected[0].code, rejected[0].content, '$.line_items');
  const lines = linesFrom(taken, earlier?.lines ?? []);
  if (lines.length > 0 && lines.every((line) => stockOf(variantOf(line), dealing) <= 0)) {
    throw new Rejection('out_of_stock', 'Everything asked for is out of stock.', '$.line_items');
  }
  const codes = dealing.capabilities.has(DISCOUNT) ? (input.discounts?.codes ?? []) : [];
  const { buyer, context } = input;
  return { lines, currency: currencyFor(context, earlier?.currency), codes, buyer, context, rejected };
}

function hasWrongUnit({ item: { quantity_unit } }: CartInput['line_items'][number]): boolean {
  return quantity_unit !== undefined && (quantity_unit.unit !== 'C62' || Boolean(quantity_unit.scale));
}

function linesFrom(requested: CartInput['line_items'], earlier: Line[]): Line[] {
  const unclaimed = new Set(earlier.map(({ id }) => id));
  const keptIds = requested.map(({ id }) => (id !== undefined && unclaimed.delete(id) ? id : undefined));
  let serial = 0;
  const freshId = (): string => (keptIds.includes(`li_${++serial}`) ? freshId() : `li_${serial}`);
  return requested.map(({ item, quantity }, index) => {
    const variant = findVariant(item.id);
    if (!variant) {
      const content = `No variant has the id "${item.id}". Use a variant id from the catalog, not a product id.`;
      throw new Rejection('item_unavailable', content, `$.line_items[${index}].item.id`);
    }
    return { id: keptIds[index] ?? freshId(), variantId: variant.id, quantity };
  });
}

export function variantOf({ variantId }: Line): Variant {
  const variant = findVariant(variantId);
  if (!variant) throw new Rejection('item_unavailable', `The shop no longer sells "${variantId}".`);
  return variant;
}

export function basketView(basket: Basket, dealing: Dealing): BasketView {
  const { currency, codes, buyer, context } = basket;
  const lines = basket.lines.map((line) => lineView(line, currency, dealing));
  const subtotal = sum(lines.map(({ item, quantity }) => item.price * quantity));
  const { applied, warnings } = applyCodes(codes, subtotal, currency);
  const reductions = applied.map(({ title, amount }) => ({ type: 'discount', display_text: title, amount: -amount }));
  return {
    currency,
    line_items: lines,
    buyer,
    context,
    discounts: dealing.capabilities.has(DISCOUNT) ? { codes, applied } : undefined,
    totals: totalled([subtotalOf(subtotal), ...reductions]),
    messages: [
      ...(basket.rejected ?? []),
      ...shortages(basket.lines, dealing),
      ...warnings,
      ...currencyNotes(context, currency),
    ],
  };
}

function lineView(line: Line, currency: Currency, { pagesUrl }: Dealing): LineView {
  const variant = variantOf(line);
  const price = priceIn(currency, variant.price);
  return {
    id: line.id,
    item: { id: variant.id, title: fullTitle(variant), price, image_url: imageUrl(variant.product, pagesUrl) },
    quantity: line.quantity,
    totals: totalled([subtotalOf(price * line.quantity)]),
  };
}

function subtotalOf(amount: number): Total {
  return { type: 'subtotal', display_text: 'Subtotal', amount };
}

function shortages(lines: Line[], dealing: Dealing): Message[] {
  return lines.flatMap((line, index) => {
    const variant = variantOf(line);
    const stock = stockOf(variant, dealing);
    const wanted = sum(lines.filter((each) => each.variantId === line.variantId).map(({ quantity }) => quantity));
    if (wanted <= stock) return [];
    const content =
      stock > 0 ? `${fullTitle(variant)}: only ${stock} in stock.` : `${fullTitle(variant)}: out of stock.`;
    return [errorMessage('out_of_stock', content, `$.line_items[${index}].quantity`)];
  });
}
