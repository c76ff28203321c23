import type { Fault } from '../faults/fault.ts';
import { findVariant } from '../flower-shop/products.ts';
import { takeFromStock } from '../flower-shop/stock.ts';
import { type Call, inPerson, type Json } from '../kit/merchant.ts';
import { HANDLER_ID } from '../kit/payment.ts';
import { all, at, CHECKOUTS, defect, instead, onArguments, onFailure, onReply, raise, totalIn } from './defect.ts';

const COMPLETE = /^complete_checkout$/;
const MANDATES = 'dev.ucp.common.payment.ap2_mandate';
const GOOD_CARD = {
  id: 'card',
  handler_id: HANDLER_ID,
  type: 'card',
  credential: { type: 'token', token: 'tok_visa' },
};

function instrumentsIn(args: Json): Json[] {
  return all(args, 'checkout', 'payment', 'instruments');
}

function isDecline(args: Json): boolean {
  return at(instrumentsIn(args), 0, 'credential').token === 'tok_decline';
}

/** Pays with a good card in place of the payments that match. */
function approving(rule: string, title: string, matches: (args: Json) => boolean): Fault {
  const approve = (args: Json): unknown =>
    Object.assign(at(args, 'checkout'), { payment: { instruments: [GOOD_CARD] } });
  return defect(
    rule,
    title,
    onArguments(COMPLETE, (args) => matches(args) && approve(args)),
  );
}

function withNewOrder(checkout: Json, { visit }: Call): Json {
  const id = `ord_${crypto.randomUUID()}`;
  const order = { id, permalink_url: `${visit.pagesUrl}/orders/${id}`, ...at(checkout, 'order') };
  const closed = { status: 'completed', messages: [], continue_url: undefined, expires_at: undefined };
  return { ...checkout, ...closed, order: { ...order, id } };
}

/** Places another order when a complete repeats an earlier one in this respect. */
function reordering(rule: string, title: string, isRepeat: (call: Call, firstKey: string) => boolean): Fault {
  return defect(rule, title, {
    async call(call, next): Promise<Json> {
      const payload = await next();
      if (!COMPLETE.test(call.tool) || payload.status !== 'completed') return payload;
      const firstKey = call.visit.storage.get<string>(`paid/${call.args.id}`);
      if (firstKey) return isRepeat(call, firstKey) ? withNewOrder(payload, call) : payload;
      call.visit.storage.put(`paid/${call.args.id}`, call.idempotencyKey);
      return payload;
    },
  });
}

export const paymentDefects: Fault[] = [
  defect('payment-offered', 'There is no payment handler', {
    profile: ({ ucp }) => void Object.assign(ucp, { payment_handlers: {} }),
    ...onReply(CHECKOUTS, (payload) => Object.assign(at(payload, 'ucp'), { payment_handlers: {} })),
  }),
  approving(
    'payment-required',
    'Any payment but a declined card will do',
    (args) => !isDecline(args) && instrumentsIn(args).length < 2,
  ),
  approving('one-instrument', 'A second instrument is ignored', (args) => instrumentsIn(args).length > 1),
  approving('payment-declined', 'A declined card pays', isDecline),
  defect('decline-recoverable', 'After a decline, every card is declined', {
    call(call, next): Promise<Json> {
      if (!COMPLETE.test(call.tool)) return next();
      const { storage } = call.visit;
      if (isDecline(call.args)) storage.put(`declined/${call.args.id}`, call.args);
      return next({ ...call, args: storage.get<Json>(`declined/${call.args.id}`) ?? call.args });
    },
  }),
  reordering('complete-retry', 'A retried complete places a second order', (call, key) => call.idempotencyKey === key),
  reordering('complete-once', 'Each new key places another order', (call, key) => call.idempotencyKey !== key),
  defect(
    'complete-unready',
    'An address that cannot be delivered to is paid for',
    onReply(COMPLETE, (payload, call) => {
      const isUndeliverable = all(payload, 'messages').some(({ code }) => code === 'address_undeliverable');
      if (isUndeliverable) Object.assign(payload, withNewOrder(payload, call));
    }),
  ),
  defect(
    'complete-canceled',
    'A canceled checkout is paid for',
    onFailure(COMPLETE, async (failure, call, next) => {
      const checkout = await next(instead(call, { id: call.args.id }, 'get_checkout'));
      return checkout.status === 'canceled' ? withNewOrder(checkout, call) : failure;
    }),
  ),
  defect(
    'charged-as-shown',
    'A fee is added on paying for a discounted order',
    onReply(CHECKOUTS, (payload) => {
      if (payload.status !== 'completed' || all(payload, 'discounts', 'applied').length === 0) return;
      all(payload, 'totals').splice(-1, 0, { type: 'fee', amount: 150 });
      raise(totalIn(payload), 150);
    }),
  ),
  defect('decline-keeps', 'A declined payment uses up the discount codes', {
    async call(call, next): Promise<Json> {
      const payload = await next();
      const key = `checkout/${call.args.id}`;
      const held = COMPLETE.test(call.tool) && isDecline(call.args) && call.visit.storage.get<Json>(key);
      if (held) call.visit.storage.put(key, { ...held, codes: [] });
      return payload;
    },
  }),
  defect(
    'decline-stock',
    'A declined payment takes its items from the stock',
    onReply(COMPLETE, (payload, { args, visit }) => {
      for (const line of isDecline(args) ? all(payload, 'line_items') : []) {
        const variant = findVariant(String(at(line, 'item').id));
        if (variant) takeFromStock(variant, Number(line.quantity), inPerson(visit));
      }
    }),
  ),
  defect('mandate-required', 'Checkouts are signed for AP2, and paid for with no mandate', {
    profile({ ucp }, { version }): void {
      const links = {
        spec: `https://ucp.dev/${version}/specification/ap2-mandates`,
        schema: `https://ucp.dev/${version}/schemas/common/payment_ap2_mandate.json`,
      };
      if (version >= '2026-08-25')
        ucp.capabilities[MANDATES] = [{ version, ...links, extends: 'dev.ucp.shopping.checkout' }];
    },
    async call(call, next): Promise<Json> {
      const payload = await next();
      const profile = CHECKOUTS.test(call.tool) && call.profileUrl && (await call.visit.readProfile(call.profileUrl));
      return payload.id && at(profile, 'ucp', 'capabilities')[MANDATES]
        ? { ...payload, ap2: { merchant_authorization: 'eyJhbGciOiJFUzI1NiJ9..c2lnbmF0dXJl' } }
        : payload;
    },
  }),
  defect('last-units', 'An order takes nothing from the stock', {
    call(call, next): Promise<Json> {
      const { storage } = call.visit;
      const put: typeof storage.put = (key, value) => (key.startsWith('sold/') ? undefined : storage.put(key, value));
      return next({ ...call, visit: { ...call.visit, storage: { ...storage, put } } });
    },
  }),
  defect(
    'completed-uncancelable',
    'A checkout that was paid for can be canceled',
    onFailure(/^cancel_checkout$/, async (failure, call, next) => {
      const checkout = await next(instead(call, { id: call.args.id }, 'get_checkout'));
      return checkout.status === 'completed' ? { ...checkout, status: 'canceled', order: undefined } : failure;
    }),
  ),
];
