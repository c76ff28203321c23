import type { Fault } from '../faults/fault.ts';
import { answering, offering } from '../faults/hooks.ts';
import type { Profile } from '../kit/documents.ts';
import type { Json } from '../kit/merchant.ts';
import { all, at, defect } from './defect.ts';

const ORDER = 'dev.ucp.shopping.order';

function inProfile(check: string, title: string, change: (profile: Profile) => unknown): Fault {
  return defect(`profile-${check}`, title, { profile: (profile) => void change(profile) });
}

function inServing(
  check: string,
  title: string,
  change: (response: Response, url: URL) => Response | Promise<Response>,
): Fault {
  return defect(`profile-${check}`, title, {
    async http(request, next, { area }): Promise<Response> {
      const response = await next();
      return area === 'profile' ? change(new Response(response.body, response), new URL(request.url)) : response;
    },
  });
}

function withHeader(name: string, value: string | null): (response: Response) => Response {
  return (response) => {
    if (value === null) response.headers.delete(name);
    else response.headers.set(name, value);
    return response;
  };
}

function movedTo(move: (url: URL) => string): (response: Response, url: URL) => Response {
  return (response, url) => (url.search ? response : Response.redirect(`${move(url)}?moved`, 301));
}

function order({ ucp }: Profile): Json {
  return at(ucp.capabilities, ORDER, 0);
}

function services({ ucp }: Profile): Json[] {
  return all(ucp.services, 'dev.ucp.shopping');
}

/** An entry that is listed and never contacted, so that the rest of the store goes on working. */
function withA2a(endpoint: string): (profile: Profile) => unknown {
  return (profile) => services(profile).push({ version: profile.ucp.version, transport: 'a2a', endpoint });
}

export const profileDefects: Fault[] = [
  defect(
    'profile-readable',
    'The profile answers 500',
    answering(['profile'], () => new Response('Server error', { status: 500 })),
  ),
  inProfile('ucp-object', 'The profile has no ucp object', (profile) =>
    Object.assign(profile, profile.ucp, { ucp: undefined }),
  ),
  inProfile('version-format', 'The version is 1.0', ({ ucp }) =>
    Object.assign(ucp, { version: '1.0', supported_versions: undefined }),
  ),
  inProfile('version-published', 'The version is a day off', ({ ucp }) =>
    Object.assign(ucp, { version: '2026-08-26', supported_versions: undefined }),
  ),
  inProfile('schema', "A capability's config is a string", (profile) =>
    Object.assign(order(profile), { config: 'none' }),
  ),
  inProfile('names', 'A capability has a bare name', (profile) =>
    Object.assign(profile.ucp.capabilities, { wishlist: [order(profile)] }),
  ),
  inProfile('supported-versions', 'A draft is listed as supported', ({ ucp }) =>
    Object.assign(at(ucp, 'supported_versions'), { draft: 'https://example.com/draft' }),
  ),
  defect('profile-usable-endpoint', 'Only embedded checkout is declared', offering('embedded')),
  inProfile('services', 'A service entry has no transport', (profile) =>
    services(profile).push({ version: profile.ucp.version }),
  ),
  inProfile('endpoint-urls', 'An endpoint is relative', withA2a('/a2a')),
  inProfile('endpoint-https', 'An endpoint is plain HTTP', withA2a('http://example.com/a2a')),
  inProfile('endpoint-public', 'An endpoint is on localhost', withA2a('https://localhost/a2a')),
  inProfile('endpoint-slash', 'An endpoint ends in a slash', withA2a('https://example.com/a2a/')),
  inProfile('capability-versions', 'A capability is at version 2.1', (profile) =>
    Object.assign(order(profile), { version: '2.1' }),
  ),
  inProfile('same-release', 'A capability is of an older release', (profile) =>
    Object.assign(order(profile), { version: '2026-01-23' }),
  ),
  inProfile('capability-known', 'The profile declares dev.ucp.shopping.catalog', (profile) =>
    Object.assign(profile.ucp.capabilities, { 'dev.ucp.shopping.catalog': [order(profile)] }),
  ),
  inProfile('capability-links', 'A capability has no schema', (profile) => delete order(profile).schema),
  inProfile('authority', "A capability's schema is on a CDN", (profile) =>
    Object.assign(order(profile), { schema: 'https://cdn.example.com/order.json' }),
  ),
  inProfile('extension-parents', 'An extension has no parent', ({ ucp }) => {
    ucp.capabilities['com.example.gift'] = [
      { version: ucp.version, schema: 'https://example.com/gift.json', extends: 'com.example.wishlist' },
    ];
  }),
  inProfile('payment-handlers', 'A payment handler has no id', ({ ucp }) =>
    Object.assign(ucp.payment_handlers, { 'com.example.wallet': [{ version: ucp.version }] }),
  ),
  inProfile('signing-keys', 'A key has no kid', (profile) => delete at(profile, 'keys', 0).kid),
  inProfile('private-keys', 'A private key is published', (profile) =>
    Object.assign(at(profile, 'keys', 0), { d: 'not-a-real-private-key' }),
  ),
  inServing(
    'served-https',
    'The profile redirects to plain HTTP',
    movedTo(({ host, pathname }) => `http://${host}${pathname}`),
  ),
  inServing(
    'no-redirect',
    'The profile redirects',
    movedTo(({ href }) => href),
  ),
  inServing('content-type', 'The profile is labeled as text', withHeader('content-type', 'text/plain')),
  inServing(
    'clean-json',
    'The profile starts with a PHP notice',
    async (response) => new Response(`Notice: Undefined index: lang\n${await response.text()}`, response),
  ),
  inServing('cache-control', 'The profile may not be cached', withHeader('cache-control', 'no-store')),
  inServing('cache-validator', 'The profile has no ETag', withHeader('etag', null)),
];
