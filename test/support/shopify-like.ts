import { findTestStore, type TestStore } from '../../workers/test-stores/directory.ts';
import { hostTestStore } from '../../workers/test-stores/host.ts';
import { signedProfile } from './environment.ts';
import { serve } from './http-clients.ts';
import { asRequest, type Tamper } from './members.ts';

export const CLIENT = { client_id: 'test-agent', client_secret: 'test-agent-secret' };
export const BUYER_IP = '203.0.113.7';

/** The name of the endpoint's host. Only `publicHosts` resolves it, to the server on loopback. */
export const SHOP_HOST = 'flowers.myshopify.com';

/**
 * The Shopify-like store on loopback, with a clock that the test moves. It closes with the test.
 * `publicHosts` gives it a merchant's domain, an endpoint on another host, and Shopify's token endpoint.
 */
export async function serveShopifyLike(tamper: Tamper = () => undefined) {
  const clock = { aheadMs: 0, now: () => Date.now() + clock.aheadMs };
  const store = findTestStore('shopify-like.local') as TestStore;
  const readProfile = async (url: string) => {
    const profile = signedProfile(url.slice(url.lastIndexOf('/') + 1));
    if (!profile) throw new Error('it answered HTTP 404');
    return profile;
  };
  const shop = hostTestStore({ store, now: clock.now, readProfile });
  const server = await serve(async (seen) => {
    const own = () => shop(asRequest(seen, seen.headers.host === server.host ? undefined : `https://${SHOP_HOST}`));
    return (await tamper(seen, own)) ?? own();
  });
  const publicHosts = { 'www.example.com': server, [SHOP_HOST]: server, 'api.shopify.com': server };
  return { ...server, clock, publicHosts };
}
