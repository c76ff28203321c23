import type { Fault } from '../faults/fault.ts';
import type { Call, Json } from '../kit/merchant.ts';
import { all, at, BASKETS, CHECKOUTS, defect, instead, onArguments, onReply, raise, totalIn } from './defect.ts';

/** Changes the replies that have a discount, given the first. */
function inDiscount(rule: string, title: string, change: (entry: Json, payload: Json, call: Call) => unknown): Fault {
  const changeFirst = (payload: Json, call: Call): unknown =>
    all(payload, 'discounts', 'applied')
      .slice(0, 1)
      .map((entry) => change(entry, payload, call));
  return defect(rule, title, onReply(BASKETS, changeFirst));
}

/** Changes what a discount is worth, and keeps the sums right. */
function revalue(entry: Json, payload: Json, amount: number): void {
  for (const total of [totalIn(payload, 'discount'), totalIn(payload)]) raise(total, Number(entry.amount) - amount);
  entry.amount = amount;
}

function codesIn(args: Json): string[] {
  const { codes } = at(args.checkout ?? args.cart, 'discounts');
  return Array.isArray(codes) ? codes : [];
}

function recoding(rule: string, title: string, recode: (code: string) => string): Fault {
  const change = (args: Json): unknown => codesIn(args).splice(0, Infinity, ...codesIn(args).map(recode));
  return defect(rule, title, onArguments(BASKETS, change));
}

export const discountDefects: Fault[] = [
  recoding('discount-case', 'Codes work only in capitals', (code) => code.replace(/[a-z]/g, '?')),
  defect('discount-made-up', 'Any code takes a dollar off', {
    ...onReply(CHECKOUTS, (payload) => {
      const refusal = all(payload, 'messages').find(({ code }) => code === 'discount_code_invalid');
      if (!refusal) return;
      const code = all(payload, 'discounts', 'codes')[Number(/\d+/.exec(String(refusal.path)))];
      all(payload, 'discounts', 'applied').push({ code, title: 'Voucher', amount: 100 });
      all(payload, 'totals').splice(-1, 0, { type: 'discount', amount: -100 });
      raise(totalIn(payload), -100);
    }),
  }),
  inDiscount('discount-resent', 'A code counts each time that it is in the list', (entry, payload) =>
    revalue(entry, payload, Number(entry.amount) * all(payload, 'discounts', 'codes').length),
  ),
  defect(
    'discount-recomputed',
    'A discount keeps its first amount while its code stays',
    onReply(CHECKOUTS, (payload, { visit: { storage } }) => {
      const [entry] = all(payload, 'discounts', 'applied');
      const key = `worth/${payload.id}`;
      if (!entry) return storage.delete(key);
      revalue(entry, payload, storage.get<number>(key) ?? Number(entry.amount));
      storage.put(key, entry.amount);
    }),
  ),
  defect('discount-carried', "A cart's codes are left behind", {
    async call(call, next): Promise<Json> {
      const payload = await next();
      const isCarried =
        call.tool === 'create_checkout' &&
        at(call.args, 'checkout').cart_id &&
        all(payload, 'discounts', 'applied').length > 0;
      const checkout = { line_items: payload.line_items, buyer: payload.buyer };
      return isCarried ? next(instead(call, { id: payload.id, checkout }, 'update_checkout')) : payload;
    },
  }),
  inDiscount('discount-totals', 'A discount is listed at more than is taken off', (entry) => raise(entry, 50)),
  inDiscount('discount-allocations', 'Allocations lose a cent', (entry) =>
    Object.assign(entry, { allocations: [{ path: '$.line_items[0]', amount: Number(entry.amount) - 1 }] }),
  ),
  inDiscount('discount-lines', 'No line shows its share of an item discount', (_entry, payload) =>
    Object.assign(totalIn(payload, 'discount'), { type: 'items_discount' }),
  ),
  inDiscount('discount-bounded', 'A voucher is worth more than the order', (entry, payload) =>
    revalue(entry, payload, 50_000),
  ),
  inDiscount(
    'discount-once',
    'An update lists a discount again',
    (entry, payload, { tool }) => tool === 'update_checkout' && all(payload, 'discounts', 'applied').push({ ...entry }),
  ),
  inDiscount('discount-automatic', "A code's discount is marked automatic", (entry) =>
    Object.assign(entry, { automatic: true }),
  ),
  inDiscount('discount-provisional', 'A claim is never verified', (entry) =>
    Object.assign(entry, { provisional: true, eligibility: 'com.example.member' }),
  ),
  defect(
    'discount-listed',
    'Only the codes that were refused are echoed',
    onReply(/_cart$/, (payload) => {
      if (all(payload, 'discounts', 'applied').length > 0) at(payload, 'discounts').codes = [];
    }),
  ),
  defect(
    'discount-percent',
    'A discount of 10% is called one of 5%',
    onReply(/_(cart|checkout)$/, (payload) => {
      for (const entry of all(payload, 'discounts', 'applied')) entry.title = String(entry.title).replace('10%', '5%');
    }),
  ),
];
