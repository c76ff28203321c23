// What is true of every store that Shopify hosts.

export const BUYER_IP_HEADER = 'Shopify-Buyer-IP';

/** The built-in store that imitates Shopify, and issues tokens of its own. */
const TEST_STORE = 'shopify-like.local';

/** Shopify runs the server at this address. A merchant's own domain may point anywhere. */
export function isShopifyHost({ protocol, hostname }: URL): boolean {
  return protocol === 'https:' && (/\.(?:my)?shopify\.com$/.test(hostname) || hostname === TEST_STORE);
}

/** Other paths on its hosts, such as an app's proxy under /apps/, lead to servers that are not Shopify's. */
export function isShopifyEndpoint(url: URL): boolean {
  return isShopifyHost(url) && /^\/api\/(?:ucp\/)?mcp$/.test(url.pathname);
}

/** Who issues the tokens for one of Shopify's hosts. No store's document has a say in it. */
export function shopifyTokenUrl(hostname: string): string {
  return `https://${hostname === TEST_STORE ? TEST_STORE : 'api.shopify.com'}/auth/access_token`;
}
