import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createNodeSend } from '../../cli/node/send.ts';
import { findTestStore, type TestStore } from '../../workers/test-stores/directory.ts';
import { hostTestStore } from '../../workers/test-stores/host.ts';
import { type App, startApp } from '../support/app.ts';
import { cartwright } from '../support/command.ts';
import { serve } from '../support/http-clients.ts';
import { asRequest, serveShop } from '../support/members.ts';
import { startServer } from '../support/server.ts';

const folder = mkdtempSync(join(tmpdir(), 'cartwright-certificates-'));
const CA_FILE = join(folder, 'authority.pem');
afterAll(() => rmSync(folder, { recursive: true }));

/** Signed by the test's own authority, as mkcert does, or else by itself. */
function certificate(name: string, ...signedBy: string[]) {
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${name}.key`];
  const subject = ['-subj', `/CN=${name}`, '-addext', 'subjectAltName=DNS:shop.localhost,IP:127.0.0.1'];
  execFileSync('openssl', ['req', '-x509', ...key, ...subject, ...signedBy, '-out', `${name}.pem`], {
    cwd: folder,
    stdio: 'pipe',
  });
  return {
    key: readFileSync(join(folder, `${name}.key`), 'utf8'),
    cert: readFileSync(join(folder, `${name}.pem`), 'utf8'),
  };
}
certificate('authority');
const issued = certificate('issued', '-CA', 'authority.pem', '-CAkey', 'authority.key');
const selfSigned = certificate('self-signed');

function serveSecurely(tls: typeof issued) {
  const shop = hostTestStore({ store: findTestStore('flower-shop.local') as TestStore });
  return serve((request) => shop(asRequest(request, `https://${request.headers.host}`)), tls);
}

async function freePort() {
  const server = await startServer(() => ({}));
  await server.close();
  return server.port;
}

const SEARCH = { tool: 'search_catalog', arguments: { catalog: { query: 'rose' } } };
type Input = { domain?: string; endpoint?: string; headers?: Record<string, string> };
type Settings = Record<string, string>;

let app: App;
let appSettings = '{}';
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

async function throughApi(input: Input, settings: Settings = {}) {
  if (appSettings !== JSON.stringify(settings)) await app.restart(settings);
  appSettings = JSON.stringify(settings);
  return (await app.api('POST', '/inspect/call', { ...input, ...SEARCH })).body;
}

async function throughCommand({ domain, endpoint, headers = {} }: Input, settings: Settings = {}) {
  const flags = [
    ...Object.entries(headers).flatMap(([name, value]) => ['--header', `${name}: ${value}`]),
    ...Object.entries(settings).map(
      ([name, value]) => `--${name.slice(11).toLowerCase().replace('_', '-')}${value === '1' ? '' : `=${value}`}`,
    ),
  ];
  const args = [domain ?? `--endpoint=${endpoint}`, SEARCH.tool, '--args', JSON.stringify(SEARCH.arguments)];
  return (await cartwright(['call', ...args, ...flags, '--json'])).json;
}

const FOUND = { ok: true, payload: { products: expect.arrayContaining([expect.anything()]) } };

describe.each([
  ['the command', throughCommand],
  ['npm start', throughApi],
])('%s reaches', (_, search) => {
  test('a development name over plain HTTP, with no scheme typed', async () => {
    expect(await search({ domain: `shop.localhost:${(await serveShop(null)).port}` })).toMatchObject(FOUND);
  });

  test('a store behind basic auth, by address or by header', async () => {
    const authorization = `Basic ${btoa('staff:planted pass')}`;
    const shop = await serveShop(null, ({ headers }) =>
      headers.authorization === authorization ? undefined : new Response(null, { status: 401 }),
    );
    expect(await search({ domain: shop.host })).toMatchObject({ failure: { status: 401 } });
    const replies = [
      await search({ domain: `staff:planted pass@${shop.host}` }),
      await search({ domain: shop.host, headers: { authorization } }),
    ];
    expect(replies).toMatchObject([FOUND, FOUND]);
    expect(JSON.stringify(replies)).not.toMatch(new RegExp(`planted|${authorization.slice(6)}`));
  });

  test('a shop in a subfolder, after trying the root', async () => {
    const inner = await serveShop(null);
    const site = await serve(({ path }) =>
      path === '/shop/.well-known/ucp'
        ? fetch(`${inner.origin}/.well-known/ucp`)
        : new Response('Not found', { status: 404 }),
    );
    const reply = await search({ domain: `${site.host}/shop` });
    expect(reply).toMatchObject(FOUND);
    expect(site.requests.map(({ path }) => path)).toEqual(['/.well-known/ucp', '/shop/.well-known/ucp']);
    expect(JSON.stringify(reply.advice)).toContain('/shop/.well-known/ucp');
  });

  test('an endpoint with a query string', async () => {
    const shop = await serveShop(null, ({ url }) =>
      url === '/mcp?shop=a&b=%2F' ? undefined : new Response(null, { status: 404 }),
    );
    expect(await search({ endpoint: `${shop.origin}/mcp?shop=a&b=%2F` })).toMatchObject(FOUND);
  });

  test('HTTPS only with the right authority, or with the insecure switch', async () => {
    const [trusted, untrusted] = [await serveSecurely(issued), await serveSecurely(selfSigned)];
    const refused = { failure: { code: 'tls_failed', fix: expect.stringContaining('--ca-file') } };
    expect(await search({ domain: trusted.origin })).toMatchObject(refused);
    expect(await search({ domain: `shop.localhost:${trusted.port}` }, { CARTWRIGHT_CA_FILE: CA_FILE })).toMatchObject(
      FOUND,
    );
    expect(await search({ domain: untrusted.origin }, { CARTWRIGHT_CA_FILE: CA_FILE })).toMatchObject(refused);
    expect(await search({ domain: untrusted.host }, { CARTWRIGHT_INSECURE: '1' })).toMatchObject(FOUND);
  });

  test('a store that fetches our profile through a tunnel to the listener, which serves nothing else', async () => {
    const listener = `127.0.0.1:${await freePort()}`;
    const statuses: number[] = [];
    const tunnel = await serve(async ({ url }) => {
      for (const path of ['/', '/api/v1/status', '/profiles/..%2Fapi%2Fv1%2Fstatus'])
        statuses.push((await fetch(`http://${listener}${path}`)).status);
      return fetch(`http://${listener}${url}`);
    });
    const settings = { CARTWRIGHT_PROFILE_LISTEN: listener, CARTWRIGHT_PROFILE_URL: tunnel.origin };
    expect(await search({ domain: (await serveShop(null)).host }, settings)).toMatchObject(FOUND);
    expect(tunnel.requests[0]?.path).toBe('/profiles/2026-08-25.json');
    expect(statuses.slice(0, 3)).toEqual([404, 404, 404]);
  });

  test('a store in a container, which is told the address that the listener is on', async () => {
    const listener = `localhost:${await freePort()}`;
    const shop = await serveShop(null);
    expect(await search({ domain: shop.host }, { CARTWRIGHT_PROFILE_LISTEN: listener })).toMatchObject(FOUND);
    expect(shop.requests.at(-1)?.headers['ucp-agent']).toBe(`profile="http://${listener}/profiles/2026-08-25.json"`);
  });
});

test('relaxed certificate settings never apply to a store that is not local', async () => {
  const shop = await serveSecurely(issued);
  const send = createNodeSend({ caFile: CA_FILE, insecure: true });
  const init = { method: 'GET', headers: {}, signal: new AbortController().signal, local: false };
  await expect(send(shop.origin, init)).rejects.toMatchObject({
    code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE',
    neverSent: true,
  });
});
