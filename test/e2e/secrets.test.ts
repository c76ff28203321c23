import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { consent, rewriting, serveShop, type Tamper } from '../support/members.ts';

const SEARCH = { tool: 'search_catalog', arguments: { catalog: { query: 'rose' } } };
const GIVEN = { 'x-given': 'canary-request-header' };
const INSTRUMENT = {
  id: '1',
  handler_id: 'test_card',
  type: 'card',
  credential: { type: 'token', token: 'canary-card-token' },
};
const CLIENT_SECRET = {
  client_secret: 'canary-client-secret',
  client_secret_expires_at: 0,
  token_endpoint_auth_method: 'client_secret_post',
};

/** A careless store: whatever credentials it was sent, it repeats in a header, in its profile and in each payload. */
const echoing: Tamper = async (request, own) => {
  const { path, headers, body } = request;
  if (path.startsWith('/oauth') || path.includes('/oauth-'))
    return rewriting('/oauth/register', CLIENT_SECRET)(request, own);
  const basic = atob(headers.authorization?.match(/^Basic (.+)/)?.[1] ?? '');
  const echo = [
    headers.authorization,
    basic,
    headers['x-given'],
    headers['x-stored'],
    body.match(/canary-card-token/),
  ].join(' ');
  const reply = await own();
  const text = (await reply.text()).replace(/"(?:title|description|content|message)": ?"|"ucp": ?\{/g, (start) =>
    start.endsWith('{') ? `${start}"echo":"${echo}",` : `${start}${echo} `,
  );
  return new Response(text || null, {
    status: reply.status,
    headers: { ...Object.fromEntries(reply.headers), 'x-echo': echo },
  });
};

test('a planted secret appears in no reply, timeline, export, share, log or database file', {
  timeout: 280_000,
}, async () => {
  const app = await startApp();
  onTestFinished(app.stop);
  const [members, staging] = [await serveShop('members-only', echoing), await serveShop(null, echoing)];
  const shown: string[] = [];
  async function api(method: string, path: string, body?: unknown) {
    const reply = await app.api(method, path, body);
    expect(reply.status, `${path} ${JSON.stringify(reply.body)}`).toBeLessThan(300);
    shown.push(JSON.stringify([path, reply.body]));
    return reply.body;
  }

  const domain = members.host;
  await api('POST', '/connections', { kind: 'header', domain, headers: { 'x-stored': 'canary-stored-header' } });
  const { connection, authorization_url } = await api('POST', '/connections', { kind: 'oauth', domain });
  await api('POST', `/connections/${connection.id}/callback`, { url: await consent(authorization_url) });
  const { id: session_id } = await api('POST', '/sessions', {});
  // The stored token is refreshed on the way.
  members.clock.aheadMs = 3_600_000;

  const sessions = [session_id];
  for (const store of [domain, `staff:canary-password@${staging.host}`]) {
    const visit = { domain: store, headers: GIVEN };
    for (const input of [visit, { ...visit, session_id }]) {
      await api('POST', '/inspect/discover', input);
      await api('POST', '/inspect/tools', input);
      for (const transport of ['mcp', 'rest']) {
        expect(await api('POST', '/inspect/call', { ...input, ...SEARCH, transport })).toMatchObject({ ok: true });
        const order = { id: 'chk_1', checkout: { payment: { instruments: [INSTRUMENT] } } };
        await api('POST', '/inspect/call', {
          ...input,
          transport,
          tool: 'complete_checkout',
          arguments: order,
          allow_purchase: true,
        });
      }
    }
    const run = await api('POST', '/runs', { ...visit, task: 'Buy a rose', model: 'scripted' });
    expect(await api('GET', `/runs/${run.id}?wait=60`)).toMatchObject({ outcome: 'checkout_reached' });
    sessions.push(run.session_id);
    const audit = await api('POST', '/audits', { ...visit, allow_purchase: true, payment: INSTRUMENT });
    expect(await api('GET', `/audits/${audit.id}?wait=60`)).toMatchObject({ reached: 'checkout' });
    for (const format of ['junit', 'markdown', 'html']) await api('GET', `/audits/${audit.id}?format=${format}`);
  }
  const monitor = await api('POST', '/monitors', { domain, interval_minutes: 60, depth: 'tools' });
  expect(await api('POST', `/monitors/${monitor.id}/run`)).toMatchObject({ ok: true });

  for (const path of ['/connections', '/sessions', '/monitors', `/monitors/${monitor.id}/results`])
    await api('GET', path);
  for (const { id } of (await api('GET', '/results')).results) await api('GET', `/results/${id}`);
  for (const id of sessions) {
    const share = `/shares/${(await api('POST', `/sessions/${id}/share`)).url.split('/').at(-1)}`;
    for (const view of ['', '/timeline', '/export?format=json', '/export?format=har']) {
      for (const base of [`/sessions/${id}`, share]) await api('GET', base + view);
    }
  }
  await api('DELETE', `/connections/${connection.id}`);
  await app.kill();

  const secret = new RegExp(
    `canary-|(?:access|refresh|code)_[\\da-f]{32}|${btoa('staff:canary-password').slice(0, 20)}`,
  );
  const found = (text: string) =>
    secret.exec(text) && text.slice(Math.max(text.search(secret) - 120, 0), text.search(secret) + 40);
  const sent = JSON.stringify([members.requests, staging.requests]);
  for (const planted of ['request-header', 'stored-header', 'card-token', 'client-secret'])
    expect(sent).toContain(`canary-${planted}`);
  expect(shown.join()).toContain('Bearer [masked]');
  expect(shown.flatMap((text) => (found(text) ? [`${text.slice(0, 60)} … ${found(text)}`] : []))).toEqual([]);
  expect(found(app.output())).toBeNull();
  const files = readdirSync(app.dataDir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.filter(({ name }) => name.endsWith('.sqlite')).length).toBeGreaterThan(2);
  expect(
    files.flatMap(({ parentPath, name }) => {
      const leak = found(readFileSync(join(parentPath, name), 'latin1'));
      return leak ? [`${parentPath}: ${leak}`] : [];
    }),
  ).toEqual([]);
});
