import { describe, expect, it } from 'vitest';
import type { Hold } from '../../../workers/contract/holds.ts';
import { holdAfter } from '../../../workers/core/session/holds.ts';

const NOW = Date.parse('2026-12-01T00:00:00Z');
const LATER = '2026-12-01T06:00:00Z';
const totals = [
  { type: 'subtotal', amount: 700 },
  { type: 'total', amount: 1, display_text: 'Wrong on purpose' },
];
const cart = { id: 'c1', currency: 'USD', line_items: [{ id: 'l1', quantity: 2 }], totals, expires_at: LATER };

function after(tool: string, payload: unknown, held: Hold[] = [], args = {}, ok = true) {
  return holdAfter({ merchant: 'shop.example.com', tool, arguments: args, reply: { ok, payload } }, held, NOW);
}
const held = after('create_cart', cart) as Hold;

describe('a reply with a resource', () => {
  it('is copied without correcting its sums', () => {
    expect(held).toMatchObject({
      kind: 'cart',
      resource_id: 'c1',
      status: 'live',
      totals,
      line_items: cart.line_items,
    });
  });

  it('keeps the row id for the same resource, and takes a new one for another', () => {
    expect(after('get_cart', cart, [held])?.id).toBe(held.id);
    expect(after('create_cart', { ...cart, id: 'c2' }, [held])?.id).not.toBe(held.id);
  });

  it('does not borrow the items or the link from an earlier reply', () => {
    const linked = { ...held, continue_url: 'https://shop.example.com/c1' };
    expect(after('get_cart', { id: 'c1' }, [linked])).toMatchObject({
      line_items: null,
      continue_url: null,
      totals: [],
    });
  });

  it('has its warnings and errors as the note', () => {
    const messages = [
      { type: 'info', content: 'Free wrapping.' },
      { type: 'warning', content: 'Only two left.' },
      { type: 'error', code: 'missing_email' },
    ];
    expect(after('create_checkout', { ...cart, messages })?.note).toBe('Only two left.\nmissing_email');
  });

  it.each([
    ['complete_checkout', { status: 'completed' }, 'closed'],
    ['cancel_booking_session', { status: 'canceled' }, 'closed'],
    ['cancel_cart', {}, 'closed'],
    ['cancel_checkout', { status: 'complete_in_progress' }, 'live'],
    ['complete_checkout', { status: 'requires_escalation' }, 'live'],
    ['get_cart', { expires_at: '2026-11-30T00:00:00Z' }, 'stale'],
    ['get_cart', { expires_at: 'soon' }, 'live'],
  ])('%s answering %j is %s', (tool, change, status) => {
    expect(after(tool, { ...cart, ...change })?.status).toBe(status);
  });

  it('says so when the items are too many to copy', () => {
    const hold = after('get_cart', { ...cart, line_items: Array(5000).fill({ title: 'x'.repeat(100) }) });
    expect(hold).toMatchObject({ line_items: null, note: expect.stringContaining('too many') });
  });

  it('makes no row for an order or a product', () => {
    expect(after('get_order', cart)).toBeNull();
    expect(after('get_product', cart)).toBeNull();
  });
});

describe("a vendor's tool", () => {
  it('makes an offer of an id with an expiry, wrapped or not', () => {
    const quote = { id: 'q1', expires_at: LATER };
    expect(after('get_quote', quote)).toMatchObject({ kind: 'offer', resource_id: 'q1', line_items: null });
    expect(after('get_quote', { quote })).toMatchObject({ kind: 'offer', resource_id: 'q1' });
    expect(after('get_quote', { id: 'q1' })).toBeNull();
  });

  it('takes an id named after what is held, and no other', () => {
    const hold = { product_id: 'p1', hold_id: 'h1', expires_at: LATER };
    expect(after('hold_seat', hold)).toMatchObject({ kind: 'offer', resource_id: 'h1' });
    expect(after('hold_seat', { hold })).toMatchObject({ kind: 'offer', resource_id: 'h1' });
    expect(after('get_promotion', { product_id: 'p1', expires_at: LATER })).toBeNull();
  });

  it('updates the cart that it returns', () => {
    expect(after('apply_gift_wrap', cart, [held])).toMatchObject({ kind: 'cart', id: held.id });
  });
});

describe('a call with no resource in its reply', () => {
  const fail = (tool: string, args: object, rows = [held]) => after(tool, null, rows, args, false);

  it('turns the row stale when it fails, until a later one works', () => {
    const stale = fail('update_cart', { id: 'c1' }) as Hold;
    expect(stale).toEqual({ ...held, status: 'stale', stale_reason: 'call_failed' });
    expect(after('get_cart', cart, [stale])).toEqual(held);
  });

  it('leaves alone a row that it was not about, or that is closed', () => {
    expect(fail('update_cart', { id: 'other' })).toBeNull();
    expect(fail('search_catalog', {})).toBeNull();
    expect(fail('create_checkout', { checkout: { cart_id: 'c1' } })).toBeNull();
    expect(fail('get_cart', { id: 'c1' }, [{ ...held, status: 'closed' }])?.status).toBe('closed');
  });

  it('keeps the last good state when a rejected update has an empty id', () => {
    const rejected = { id: '', line_items: [], messages: [{ type: 'error', content: 'No such variant.' }] };
    expect(after('update_cart', rejected, [held], { id: 'c1' })).toEqual({ ...held, note: 'No such variant.' });
  });

  it('turns the row stale when the merchant no longer knows it', () => {
    const gone = { ucp: { status: 'error' }, messages: [{ type: 'error', code: 'not_found', content: 'Gone.' }] };
    expect(after('get_cart', gone, [held], { id: 'c1' })).toMatchObject({ status: 'stale', note: 'Gone.' });
    expect(after('create_cart', gone, [held])).toBeNull();
  });
});
