import { flowerShop } from '../flower-shop/merchant.ts';
import { pageNotFound } from '../kit/http.ts';
import type { Merchant, StoreVisit } from '../kit/merchant.ts';
import { APRIL, AUGUST, capabilities } from './capabilities.ts';
import { pageOfLink } from './ids.ts';
import { MCP_PATH, serveProfile } from './profile.ts';
import { issueToken } from './tiers.ts';

/** The flower shop's goods and pages, behind the routes, ids, tiers and reply shapes that Shopify gives every store. */
export const shopifyLike: Merchant = {
  title: 'Flower shop',
  service: 'shopping',
  versions: [AUGUST, APRIL],
  capabilities,
  delegations: flowerShop.delegations,
  operations: async () => (await import('./operations.ts')).operations,
  async page(request, visit) {
    const page = pageOfLink(new URL(request.url));
    if (page) return new Response(null, { status: 302, headers: { location: visit.pagesUrl + page } });
    return flowerShop.page(request, visit);
  },
  async serve(request, visit) {
    const response = await route(request, visit);
    response.headers.set('powered-by', 'Shopify');
    return response;
  },
};

async function route(request: Request, visit: StoreVisit): Promise<Response> {
  if (visit.area === 'profile') return serveProfile(visit);
  if (request.method === 'POST' && !visit.pagesOnly) {
    if (visit.path === MCP_PATH) return (await import('./mcp.ts')).serveMcp(request, visit);
    if (visit.path === '/auth/access_token') return issueToken(request, visit);
  }
  return visit.area === 'page' ? shopifyLike.page(request, visit) : pageNotFound();
}
