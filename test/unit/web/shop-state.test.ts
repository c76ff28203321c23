import { describe, expect, it } from 'vitest';
import { merchantAnswer } from '../../../web/rail/merchant-answer.ts';
import { addToCart, changeQuantity, checkOut, currencyGap, lostLines, repriceCart } from '../../../web/shop/cart.ts';
import { latestSearch, nextPage, searchCall } from '../../../web/shop/search.ts';
import { change, type Plan, storeState, wasAnswered } from '../../../web/shop/store-state.ts';
import type { Hold } from '../../../workers/contract/holds.ts';
import { heldAfter } from '../../../workers/core/session/held.ts';
import { holdAfter, holdAfterMessage, markStale } from '../../../workers/core/session/holds.ts';
import { callOn, completeCall, lineFor } from '../../../workers/core/ucp/requests.ts';
import { type Loose, paymentWith, storeClient } from '../../support/store-client.ts';

const [ROSES, SUNFLOWERS] = ['red-roses-12-stems-paper', 'sunflowers-classic'];
const store = { merchant: 'flower-shop.local', version: '2026-08-25' };
const address = {
  street_address: '1 Main St',
  address_locality: 'Springfield',
  postal_code: '62701',
  address_country: 'US',
};

/** A session at the flower shop in process, whose events carry the holds that the server would give them. */
function shopping() {
  const client = storeClient();
  const holds = new Map<string, Hold>();
  const events: Loose[] = [];
  const record = (event: Loose) => {
    if (event.hold) holds.set(event.hold.kind, event.hold);
    events.push({ seq: events.length + 1, exchanges: [], ...event });
  };
  const session = {
    events,
    client,
    context: {} as Record<string, string>,
    state: (): Loose => storeState(store, events, heldAfter(events), session.context),
    answer: () => merchantAnswer(events, heldAfter(events), session.context),
    items: (kind: string) => session.state()[kind].lineItems.map((line: Loose) => `${line.quantity} ${line.itemId}`),
    add: (id: string) => session.run(addToCart([lineFor(id, 1)])),

    /** `reply` stands in for the store's. */
    async run(plan: Plan, reply?: object) {
      const call: Loose = plan(session.state());
      if (!call) return undefined;
      const { catalog } = call.arguments;
      const sent = catalog ? { catalog: { ...catalog, context: session.context } } : call.arguments;
      const outcome: Loose = reply ?? { ok: true, payload: (await client.send(call.tool, sent)).payload };
      const hold = holdAfter({ ...store, ...call, reply: outcome }, [...holds.values()], Date.now());
      const exchanges = [{ request: { body: JSON.stringify(sent) } }];
      record({ type: 'call', ...store, ...call, ...outcome, hold, exchanges, buyer_context: session.context });
      return call.tool;
    },
    end(kind: string, change: 'expired' | 'forgotten') {
      const hold = holds.get(kind) as Hold;
      record({ type: 'hold', change, hold: change === 'expired' ? markStale(hold, change) : hold });
      if (change === 'forgotten') holds.delete(kind);
    },
    hear(method: string, checkout: object, direction = 'from_store') {
      const posted: Loose = { url: 'https://example.com', direction, message: { method, params: { checkout } } };
      record({ type: 'embedded_message', ...posted, hold: holdAfterMessage(posted, [...holds.values()]) });
    },
    async toPayment() {
      await session.add(ROSES);
      await session.run(checkOut);
      await session.run(change(session.state().checkout, () => ({ buyer: { email: 'a@example.com' }, address })));
      await session.run(change(session.state().checkout, () => ({ selectFirst: true })));
    },
    pay: (reply?: object) =>
      session.run(({ checkout }: Loose) => completeCall('checkout', checkout, paymentWith('tok_visa').payment), reply),
  };
  return session;
}

describe('a cart', () => {
  it.each(['forgotten', 'expired'] as const)('that is %s is not revived by the next add', async (how) => {
    const session = shopping();
    await session.add(ROSES);
    session.end('cart', how);
    expect(lostLines(session.state())).toHaveLength(how === 'expired' ? 1 : 0);
    expect(await session.add(SUNFLOWERS)).toBe('create_cart');
    expect(session.items('cart')).toEqual([`1 ${SUNFLOWERS}`]);
  });

  it('stands after a failed or refused call, and is gone once the store does not know it', async () => {
    const session = shopping();
    await session.add(ROSES);
    await session.add('no-such-item');
    await session.run(addToCart([lineFor(ROSES, 1)]), { ok: false, payload: null, failure: { code: 'timeout' } });
    expect(session.state().cart.state).toBe('unconfirmed');
    expect(await session.add(ROSES)).toBe('update_cart');
    expect(session.items('cart')).toEqual([`2 ${ROSES}`]);

    await session.client.send('cancel_cart', { id: session.state().cart.id });
    await session.add(SUNFLOWERS);
    expect(session.state().cart.state).toBe('gone');
    expect(await session.add(SUNFLOWERS)).toBe('create_cart');
  });

  it('counts clicks that were all made on one drawing of it', async () => {
    const session = shopping();
    await session.add(ROSES);
    const { cart } = session.state();
    const plans = [1, 1, -1, 1].map((by) => changeQuantity(cart, cart.lineItems[0], by));
    for (const plan of plans) await session.run(plan);
    expect(session.items('cart')).toEqual([`3 ${ROSES}`]);
    session.end('cart', 'forgotten');
    await expect(session.run(plans[0])).rejects.toThrow('The cart ended before this change could be sent.');
  });

  it('is not taken for answered when the store rejects an update with an empty id', () => {
    const payload = { id: '', line_items: [], messages: [{ type: 'error', content: 'No such variant.' }] };
    expect(wasAnswered({ ok: true, payload })).toBe(false);
  });
});

describe('a checkout', () => {
  it('takes what was added after it began, and keeps its buyer', async () => {
    const session = shopping();
    await session.toPayment();
    expect(await session.run(checkOut)).toBeUndefined();
    await session.add(SUNFLOWERS);
    await session.run(({ checkout }) => callOn('checkout', 'get', checkout?.id));
    expect(session.state().checkout.behindCart).toBe(true);
    expect(await session.run(checkOut)).toBe('update_checkout');
    await session.pay();
    expect(session.items('checkout')).toEqual([`1 ${ROSES}`, `1 ${SUNFLOWERS}`]);
    expect(session.state()).toMatchObject({
      checkout: { status: 'completed' },
      cart: { state: 'ordered', leftOut: [] },
    });
  });

  it('that is paid without them leaves the late items on offer', async () => {
    const session = shopping();
    await session.toPayment();
    await session.add(ROSES);
    await session.add(SUNFLOWERS);
    await session.pay();
    expect(lostLines(session.state())).toMatchObject([ROSES, SUNFLOWERS].map((itemId) => ({ itemId, quantity: 1 })));
  });

  it('is not behind its cart for a change of its own, and does not end a cart that it did not come from', async () => {
    const session = shopping();
    await session.toPayment();
    await session.run(change(session.state().checkout, () => ({ lines: [lineFor(ROSES, 2)] })));
    expect(session.state().checkout.behindCart).toBeUndefined();
    session.end('cart', 'forgotten');
    await session.add(SUNFLOWERS);
    await session.pay();
    expect(session.state()).toMatchObject({ checkout: { status: 'completed' }, cart: { state: 'open' } });
  });

  it('is unsettled from an unknown outcome until it is read', async () => {
    const session = shopping();
    await session.toPayment();
    await session.pay({ ok: false, payload: null, failure: { code: 'outcome_unknown' } });
    await session.add(SUNFLOWERS);
    expect(await session.run(checkOut)).toBeUndefined();
    expect(session.state().checkout.unsettled).toBe(true);
    await session.run(({ checkout }) => callOn('checkout', 'get', checkout?.id));
    expect(session.state().checkout.unsettled).toBe(false);
  });

  it('follows what its frame says of it, and nothing else', async () => {
    const session = shopping();
    await session.toPayment();
    const { id } = session.state().checkout;
    session.hear('ec.complete', { id: 'another' });
    session.hear('ec.complete', { id }, 'to_store');
    session.hear('ec.totals.change', { id, totals: [{ type: 'total', amount: 1 }] });
    expect(session.state().checkout).toMatchObject({ state: 'open', totals: [{ amount: 1 }] });
    session.hear('ec.complete', { id, order: { id: 'ord_1' } });
    session.hear('ec.start', { id, status: 'incomplete' });
    expect(session.items('checkout')).toEqual([`1 ${ROSES}`]);
    expect(session.state()).toMatchObject({
      checkout: { state: 'closed', order: { id: 'ord_1' }, hold: { status: 'closed' } },
      cart: { state: 'ordered' },
    });
  });
});

describe('prices', () => {
  const currencies = (state: Loose) => [
    ...new Set(latestSearch(state)?.products.map((each) => each.minPrice?.currency)),
  ];

  it.each([{ currency: 'EUR' }, { address_country: 'DE' }])('all follow a change to %j', async (context) => {
    const session = shopping();
    await session.run(() => searchCall({ query: 'flowers' }));
    await session.toPayment();
    session.context = context;
    expect(session.answer()?.sentence).toContain('in USD, under another buyer context');
    await session.run(nextPage);
    expect(currencies(session.state())).toEqual(['EUR']);
    expect(session.answer()).toMatchObject({ tone: 'warn', sentence: expect.stringContaining('Its cart is in USD.') });
    await session.run(repriceCart);
    expect(session.state().checkout.behindCart).toBe(true);
    await session.run(checkOut);
    await session.run(nextPage);
    expect(latestSearch(session.state())?.pages).toHaveLength(2);
    expect(session.state()).toMatchObject({ cart: { currency: 'EUR' }, checkout: { currency: 'EUR' } });
    expect(session.state().checkout.behindCart).toBeUndefined();
    expect(session.answer()?.tone).toBe('pass');
  });

  it('are asked for once in a currency that the store does not have', async () => {
    const session = shopping();
    await session.add(ROSES);
    session.context = { currency: 'JPY' };
    expect([await session.run(repriceCart), await session.run(repriceCart)]).toEqual(['update_cart', undefined]);
    expect(currencyGap(session.state())).toEqual({ wanted: 'JPY', wasAsked: true });
    expect(session.answer()?.sentence).toContain('in USD, not the JPY asked for');
  });

  it('stay after a page that failed, and go with a search that failed', async () => {
    const session = shopping();
    await session.run(() => searchCall({ query: 'flowers' }));
    await session.run(nextPage, { ok: false, payload: null });
    expect(latestSearch(session.state())?.products).toHaveLength(12);
    await session.run(() => searchCall({ query: 'vases' }), { ok: false, payload: null });
    expect(latestSearch(session.state())?.products).toEqual([]);
  });
});
