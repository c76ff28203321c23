import type { Json, StoreVisit } from '../kit/merchant.ts';
import { APRIL, AUGUST, declareCapabilities, paymentHandlers } from './capabilities.ts';

/** One endpoint serves every version and service. There is no REST. */
export const MCP_PATH = '/api/ucp/mcp';

export function serveProfile({ version, origin }: StoreVisit): Response {
  const entry = (service: string, transport: string, date = version): Json => ({
    version: date,
    spec: `https://ucp.dev/${date}/specification/overview/`,
    transport,
    ...(transport === 'mcp' && { endpoint: origin + MCP_PATH }),
    schema: `https://ucp.dev/${date}/services/${service}/${transport}.openrpc.json`,
  });
  const isCurrent = version === AUGUST;
  const ucp = {
    version,
    ...(isCurrent && { supported_versions: { [APRIL]: `${origin}/.well-known/ucp/${APRIL}` } }),
    services: {
      // Recorded stores keep their embedded checkout a release behind.
      'dev.ucp.shopping': [entry('shopping', 'mcp'), entry('shopping', 'embedded', APRIL)],
      ...(isCurrent && { 'dev.ucp.common': [entry('common', 'mcp')] }),
    },
    capabilities: declareCapabilities(version),
    payment_handlers: paymentHandlers(),
  };
  const headers = {
    'content-type': 'application/json; charset=utf-8',
    'cache-control': 'public, max-age=60',
    'access-control-allow-origin': '*',
    etag: `W/"${version}"`,
  };
  return new Response(JSON.stringify({ ucp }).replaceAll('/', '\\/'), { headers });
}
