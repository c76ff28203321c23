import { applyCodes } from '../../../workers/test-stores/flower-shop/discounts.ts';
import { sum, totalOf } from '../../../workers/test-stores/kit/records.ts';
import type { Loose } from './bug.ts';

function amountOf({ totals }: Loose, type: string): number {
  return sum(totals.filter((each: Loose) => each.type === type).map((each: Loose) => each.amount));
}

export function addUp({ totals }: Loose): void {
  totals.at(-1).amount = sum(totals.slice(0, -1).map((each: Loose) => each.amount));
}

/** Makes a change to the goods, then works out the tax and total again, so that the sums still agree. */
export function retaxed(view: Loose, change: () => void): void {
  const goods = () => amountOf(view, 'subtotal') + amountOf(view, 'discount');
  const percent = Math.round((100 * amountOf(view, 'tax')) / goods());
  change();
  const tax = view.totals.find((each: Loose) => each.type === 'tax');
  if (tax) tax.amount = Math.round((goods() * percent) / 100);
  addUp(view);
}

export function setDiscounts(view: Loose, applied: Loose[]): void {
  if (view.discounts) view.discounts.applied = applied;
  const [subtotal, ...rest] = view.totals.filter((each: Loose) => each.type !== 'discount');
  const reductions = applied.map(({ title, amount }) => ({ type: 'discount', display_text: title, amount: -amount }));
  view.totals = [subtotal, ...reductions, ...rest];
}

export function setLineAmount(view: Loose, line: Loose, amount: number): void {
  if (totalOf(line.totals) === amount) return;
  retaxed(view, () => {
    for (const total of line.totals) total.amount = amount;
    const subtotal = sum(view.line_items.map((each: Loose) => totalOf(each.totals)));
    view.totals[0].amount = subtotal;
    if (view.discounts) setDiscounts(view, applyCodes(view.discounts.codes, subtotal, view.currency).applied);
  });
}
