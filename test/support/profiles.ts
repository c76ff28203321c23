// biome-ignore lint/suspicious/noExplicitAny: tests break these documents at will
export type AnyProfile = any;

export function specCapability(version: string, more: object = {}) {
  return [{ version, spec: 'https://ucp.dev/specification/', schema: 'https://ucp.dev/schemas/any.json', ...more }];
}

/** The least that a store with a checkout can publish, in the shape of 2026-01-23 and later. */
export function soundProfile(origin = 'https://shop.example.com', version = '2026-08-25'): AnyProfile {
  return {
    ucp: {
      version,
      services: { 'dev.ucp.shopping': [{ version, transport: 'mcp', endpoint: `${origin}/mcp` }] },
      capabilities: { 'dev.ucp.shopping.checkout': specCapability(version) },
      payment_handlers: {},
    },
  };
}

export function servedWell(profile: unknown, headers: Record<string, string> = {}) {
  const sound = { 'cache-control': 'public, max-age=300', etag: '"1"', 'access-control-allow-origin': '*' };
  const body = typeof profile === 'string' ? profile : JSON.stringify(profile);
  return new Response(body, { headers: { 'content-type': 'application/json', ...sound, ...headers } });
}
