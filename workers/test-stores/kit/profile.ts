import type { Profile } from './documents.ts';
import type { Capability, Json, Merchant, StoreVisit } from './merchant.ts';
import { paymentHandlers } from './payment.ts';
import { pathsOf } from './routes.ts';

/** Its private half is in signing.ts. */
export const PUBLIC_KEY = {
  kid: 'test-store',
  kty: 'EC',
  crv: 'P-256',
  x: 'LKKmcHNoz-TShtZW0wK14HfXdwtADJCfFlpHw1QFJ-U',
  y: 'ZwCC7RpyAd-ddaNn_ycLlRCF8DgJHwjO-gx3cSCY_qM',
  use: 'sig',
  alg: 'ES256',
};

export async function serveProfile(request: Request, visit: StoreVisit): Promise<Response> {
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    return new Response(null, { status: 405, headers: { allow: 'GET, HEAD' } });
  }
  const profile = profileOf(visit);
  await visit.store.hooks.profile?.(profile, visit);
  const body = JSON.stringify(profile, null, 2);
  const etag = await etagOf(body);
  const headers = { 'content-type': 'application/json', 'cache-control': 'public, max-age=300', etag };
  if (request.headers.get('if-none-match') === etag) return new Response(null, { status: 304, headers });
  return new Response(body, { headers });
}

async function etagOf(body: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(body));
  return `"${new DataView(digest).getBigUint64(0).toString(36)}"`;
}

function profileOf(visit: StoreVisit): Profile {
  const { merchant, version, origin } = visit;
  const older = version === merchant.versions[0] ? merchant.versions.slice(1) : [];
  const olderProfiles = older.map((date) => [date, origin + pathsOf(date, merchant.versions).profile]);
  return {
    ucp: {
      version,
      supported_versions: older.length > 0 ? Object.fromEntries(olderProfiles) : undefined,
      services: { [`dev.ucp.${merchant.service}`]: servicesOf(visit) },
      capabilities: Object.fromEntries(merchant.capabilities.map((each) => [each.name, [declare(each, version)]])),
      payment_handlers: paymentHandlers(version),
    },
    [version < '2026-08-25' ? 'signing_keys' : 'keys']: [{ ...PUBLIC_KEY }],
  };
}

function servicesOf({ merchant, version, origin }: StoreVisit): Json[] {
  const paths = pathsOf(version, merchant.versions);
  const entry = (transport: string, file: string): Json => ({
    version,
    transport,
    spec: `https://ucp.dev/${version}/specification/overview`,
    schema: `https://ucp.dev/${version}/services/${merchant.service}/${file}`,
  });
  const embedded = embeddedService(merchant, version);
  return [
    { ...entry('mcp', 'mcp.openrpc.json'), endpoint: origin + paths.mcp },
    { ...entry('rest', 'rest.openapi.json'), endpoint: origin + paths.rest },
    ...(embedded ? [{ ...entry('embedded', 'embedded.openrpc.json'), ...embedded }] : []),
  ];
}

export function embeddedService({ delegations }: Merchant, version: string): Json | undefined {
  if (!delegations) return undefined;
  return { version, transport: 'embedded', config: { delegate: [...delegations], color_scheme: ['light', 'dark'] } };
}

function declare(capability: Capability, version: string): Json {
  const parents = capability.extends;
  return {
    version,
    spec: `https://ucp.dev/${version}/specification/${capability.spec}`,
    schema: `https://ucp.dev/${version}/schemas/${capability.schema}.json`,
    extends: parents?.length === 1 ? parents[0] : parents?.slice(),
  };
}
