import { describe, expect, it } from 'vitest';
import { kindOfTool, profileErrors, replyErrors } from '../support/oracle.ts';
import { ADDRESS, type Loose, lines, paymentWith, readyCheckout, storeClient } from '../support/store-client.ts';

const VERSIONS = [
  { version: '2026-08-25', prefix: '' },
  { version: '2026-04-08', prefix: '/2026-04-08' },
];

describe.each(VERSIONS)('the flower shop at $version', ({ version, prefix }) => {
  it('serves a profile that the official schema accepts', async () => {
    const profile: Loose = await (await storeClient().fetch(`/.well-known/ucp${prefix}`)).json();
    expect(profile.ucp.version).toBe(version);
    expect(profileErrors(version, profile)).toEqual([]);
  });

  it.each(['mcp', 'rest'] as const)(
    'gives only replies that the official schemas accept, over %s',
    async (transport) => {
      const seen = new Set<string>();
      let now = Date.now();
      const { call } = storeClient({
        prefix,
        transport,
        now: () => now,
        onPayload(tool, payload) {
          const kind = payload.ucp.status === 'error' ? 'error' : kindOfTool(tool);
          expect(payload.ucp.version).toBe(version);
          expect(replyErrors(version, kind, payload), `${tool}: ${JSON.stringify(payload)}`).toEqual([]);
          seen.add(kind === 'error' ? kind : tool).add(payload.status);
        },
      });

      const { products } = await call('search_catalog', { catalog: { query: '*', pagination: { limit: 50 } } });
      await call('search_catalog', {
        catalog: { query: 'rose', context: { currency: 'JPY' }, pagination: { limit: 1 } },
      });
      await call('lookup_catalog', {
        catalog: { ids: [...products.map(({ id }: Loose) => id), 'FS-101-2', 'nothing'] },
      });
      for (const id of [...products.map(({ id }: Loose) => id), 'nothing'])
        await call('get_product', { catalog: { id } });

      const discounts = { codes: ['welcome10', 'BLOOM5', 'nothing'] };
      const cart = await call('create_cart', { cart: { line_items: [], context: { address_country: 'DE' } } });
      await call('update_cart', { id: cart.id, cart: { line_items: lines('peonies-standard', 4), discounts } });
      await call('get_cart', { id: cart.id });
      const { id } = await call('create_checkout', { checkout: { cart_id: cart.id, line_items: [] } });
      await call('cancel_cart', { id: cart.id });

      for (const destinations of [[], [ADDRESS], [{ ...ADDRESS, address_country: 'AQ' }], [ADDRESS, ADDRESS]]) {
        await call('update_checkout', {
          id,
          checkout: { line_items: lines(), fulfillment: { methods: [{ destinations }] } },
        });
      }
      await call('update_checkout', { id, checkout: readyCheckout(lines('sunflowers-classic', 99)) });
      await call('update_checkout', { id, checkout: { ...readyCheckout(), discounts } });
      await call('complete_checkout', { id, checkout: paymentWith('tok_decline') });
      const { order } = await call('complete_checkout', { id, checkout: paymentWith('tok_visa') });
      await call('get_order', { id: order.id });
      await call('cancel_checkout', { id });
      await call('cancel_checkout', { id: (await call('create_checkout', { checkout: readyCheckout() })).id });
      const lapsing = await call('create_checkout', { checkout: readyCheckout() });
      now = Date.parse(lapsing.expires_at);
      await call('get_checkout', { id: lapsing.id });

      const statuses = ['incomplete', 'requires_escalation', 'ready_for_complete', 'completed', 'canceled'];
      expect([...seen]).toEqual(expect.arrayContaining([...statuses, 'error', 'get_order', 'cancel_cart']));
    },
  );
});
