import type { StoreContext } from './context.ts';
import { allowAnyOrigin, pageNotFound, preflight } from './kit/http.ts';
import type { Merchant, StoreName, StoreVisit, TestStore } from './kit/merchant.ts';
import { serveProfile } from './kit/profile.ts';
import { locate } from './kit/routes.ts';
import { withPrefix } from './storage.ts';

const merchants: Record<StoreName, () => Promise<Merchant>> = {
  'flower-shop': async () => (await import('./flower-shop/merchant.ts')).flowerShop,
  hotel: async () => (await import('./hotel/merchant.ts')).hotel,
  'shopify-like': async () => (await import('./shopify-like/merchant.ts')).shopifyLike,
};

/** Answers one request, whose path is relative to the store's root. A network fault rejects with a `NetworkFault`. */
export async function serveTestStore(store: TestStore, request: Request, context: StoreContext): Promise<Response> {
  const merchant = await merchants[store.name]();
  const visit: StoreVisit = {
    ...context,
    ...locate(new URL(request.url).pathname, merchant.versions),
    storage: withPrefix(context.storage, `${store.domain}/`),
    store,
    merchant,
  };
  if (context.pagesOnly && visit.area !== 'page') return pageNotFound();
  const next = (passed: Request = request): Promise<Response> => (merchant.serve ?? route)(passed, visit);
  return store.hooks.http ? store.hooks.http(request, next, visit) : next();
}

async function route(request: Request, visit: StoreVisit): Promise<Response> {
  if (visit.area === 'page') return visit.merchant.page(request, visit);
  const signer = request.headers.has('signature') ? await signerOf(request.clone(), visit) : undefined;
  return allowAnyOrigin(await serveProtocol(request, { ...visit, signer }));
}

async function signerOf(request: Request, visit: StoreVisit): Promise<StoreVisit['signer']> {
  const [{ signatureError }, { profileIn }] = await Promise.all([import('./kit/signing.ts'), import('./kit/rest.ts')]);
  return (await signatureError(request, visit)) ?? new URL(profileIn(request.headers.get('ucp-agent')) ?? '').origin;
}

async function serveProtocol(request: Request, visit: StoreVisit): Promise<Response> {
  if (request.method === 'OPTIONS') return preflight(request);
  if (visit.area === 'mcp') return (await import('./kit/mcp.ts')).serveMcp(request, visit);
  if (visit.area === 'rest') return (await import('./kit/rest.ts')).serveRest(request, visit);
  return serveProfile(request, visit);
}
