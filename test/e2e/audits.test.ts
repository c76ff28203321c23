import { describe, expect, onTestFinished, test } from 'vitest';
import { auditReplySchema } from '../../workers/contract/audit-routes.ts';
import { WHOLE } from '../support/audit.ts';
import { openPage } from '../support/browser.ts';
import { cartwright } from '../support/command.ts';
import { heldStore, isOrder, openAt } from '../support/held-store.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { sharedApp, sharedBrowser } from '../support/shared.ts';
import { paymentWith, readyCheckout } from '../support/store-client.ts';
import { startTestStore } from '../support/test-store.ts';

const app = await sharedApp();
const browser = await sharedBrowser();
const BROKEN = 'variant-mismatch.flower-shop.local';

/** With a public store's requests, unless it says otherwise. */
async function start(input: object): Promise<string> {
  const { status, body } = await app.api('POST', '/audits', { max_requests: 100, ...input });
  expect(status).toBe(202);
  return body.id;
}

const ended = async (id: string) => (await app.api('GET', `/audits/${id}?wait=100`)).body;

describe('the API', () => {
  test('audits the flower shop, and gives the report in each format', async () => {
    const id = await start({ domain: 'flower-shop.local', ...WHOLE });
    const audit = auditReplySchema.parse(await ended(id));
    expect(audit).toMatchObject({ id, status: 'finished', ok: true, grade: 'A', reached: 'order', findings: [] });
    for (const [format, type, opening] of [
      ['junit', 'application/xml', '<?xml'],
      ['markdown', 'text/markdown', '# Audit'],
      ['html', 'text/html', '<!doctype'],
    ]) {
      const { headers, body } = await app.api('GET', `/audits/${id}?format=${format}`);
      expect([headers.get('content-type'), body.slice(0, opening.length)]).toEqual([`${type}; charset=utf-8`, opening]);
    }
    const recording = (await app.api('GET', `/audits/${id}/recording`)).body;
    const offline = await cartwright(['replay', '-', '--json'], { input: JSON.stringify(recording) });
    expect({ ...offline.json, id }).toEqual(audit);

    expect((await app.api('GET', '/audits?domain=https://flower-shop.local/')).body.audits).toMatchObject([
      { id, grade: 'A' },
    ]);
    expect((await app.api('DELETE', `/audits/${id}`)).status).toBe(204);
    expect((await app.api('GET', `/audits/${id}`)).status).toBe(404);
    expect((await app.api('GET', '/audits')).body.audits).toEqual([]);
  });

  test("checks an embedded checkout's handshake in its browser", async () => {
    const audited = async (domain: string) => ended(await start({ domain, only_rules: ['embedded-handshake'] }));
    expect(await audited('flower-shop.local')).toMatchObject({ passed: [{ rule: 'embedded-handshake' }] });
    expect((await audited('no-handshake.flower-shop.local')).findings).toMatchObject([
      { rule: 'embedded-handshake', message: expect.stringContaining('never sent ec.ready') },
    ]);
  });

  test("a store's failure is a finished audit, and the caller's mistake a 4xx", async () => {
    const audit = await ended(await start({ domain: 'manifest-not-found.flower-shop.local' }));
    expect(audit).toMatchObject({ status: 'finished', ok: false, grade: 'F', failure: { code: 'manifest_not_found' } });
    for (const [input, status] of [
      [{ domain: 'not a domain' }, 400],
      [{ domain: BROKEN, disabled_rules: ['no-such-rule'] }, 400],
      [{ domain: BROKEN, session_id: 'ses_none' }, 404],
    ] as const) {
      expect((await app.api('POST', '/audits', input)).status).toBe(status);
    }
  });

  test('in a session, its exchanges go to the timeline with secrets masked', async () => {
    const session_id = (await app.api('POST', '/sessions', {})).body.id;
    const audit = await ended(
      await start({ domain: BROKEN, session_id, headers: { 'x-api-key': 'very-secret-value' } }),
    );
    const { events } = (await app.api('GET', `/sessions/${session_id}/timeline`)).body;
    expect(events).toMatchObject([{ type: 'audit', audit_id: audit.id, ok: false }]);
    expect(events[0].exchanges).toHaveLength(audit.requests);
    expect(audit.exchanges.map(({ id }) => id)).toContain(audit.findings[0].exchange_id);
    expect(JSON.stringify([audit, events])).not.toContain('very-secret-value');
  });

  test('an exported session is replayed with new ids, and judged offline', async () => {
    const store = await startTestStore();
    onTestFinished(store.close);
    const session_id = (await app.api('POST', '/sessions', {})).body.id;
    const visit = { domain: store.url, session_id };
    const call = async (tool: string, args: object) => {
      const input = { ...visit, tool, arguments: args, allow_purchase: true, buyer_context: { currency: 'EUR' } };
      return (await app.api('POST', '/inspect/call', input)).body.payload;
    };
    await app.api('POST', '/inspect/discover', visit);
    await app.api('POST', '/inspect/tools', visit);
    await call('search_catalog', { catalog: { query: 'rose' } });
    await call('get_cart', { id: 'no-such-cart' });
    await call('create_cart', { wrong: true });
    const { id } = await call('create_checkout', { checkout: readyCheckout() });
    await call('get_checkout', { id });
    const { order } = await call('complete_checkout', { id, checkout: paymentWith('tok_visa') });
    await call('get_order', { id: order.id });
    const input = JSON.stringify((await app.api('GET', `/sessions/${session_id}/export`)).body);

    const replay = async (...more: string[]) => (await cartwright(['replay', '-', '--json', ...more], { input })).json;
    const statuses = async (...more: string[]) => (await replay(store.url, ...more)).steps.map(({ status }) => status);
    expect(await statuses()).toEqual([...Array(6).fill('same'), 'skipped', 'skipped']);
    expect(await statuses('--allow-purchase')).toEqual(Array(8).fill('same'));
    const judged = await replay();
    expect(judged).toMatchObject({ ok: true, findings: [] });
    expect(judged.passed.length).toBeGreaterThan(30);
  });

  test('an audit that is killed while it pays starts again, and does not pay again', async () => {
    const store = await heldStore(isOrder);
    const id = await start({ domain: store.url, allow_purchase: true });
    await store.reached;
    expect((await app.api('GET', `/audits/${id}`)).body).toMatchObject({ status: 'running', ok: null });
    expect((await app.api('GET', `/audits/${id}?format=html`)).status).toBe(409);
    await app.kill();
    store.release();
    const orders = () => store.requests.filter(({ path, body }) => isOrder(path + body)).length;
    const before = orders();
    await app.restart();
    expect(await ended(id)).toMatchObject({
      status: 'finished',
      verdict: 'pass',
      note: expect.stringContaining('order'),
    });
    expect(orders()).toBe(before);
    const { left_behind } = await ended(id);
    expect(await openAt(store)).toEqual(left_behind.flatMap(({ kind, id }) => (kind === 'order' ? [] : id)));
    expect(left_behind).toHaveLength(1);
  }, 180_000);

  test('deleting one that is running cancels what it opened', async () => {
    const store = await heldStore((text) => text.includes('selected_option_id'));
    const id = await start({ domain: store.url });
    await store.reached;
    expect((await app.api('DELETE', `/audits/${id}`)).status).toBe(204);
    expect(await openAt(store)).toEqual([]);
    expect((await app.api('GET', `/audits/${id}`)).status).toBe(404);
  });

  test('deleting one that has ordered gives the order', async () => {
    const store = await heldStore((text) => text.includes('get_order'));
    const id = await start({ domain: store.url, allow_purchase: true });
    await store.reached;
    expect(await app.api('DELETE', `/audits/${id}`)).toMatchObject({
      status: 200,
      body: { verdict: 'inconclusive', left_behind: [{ kind: 'order' }] },
    });
  });
});

describe('the page', () => {
  test('shows progress, then the grade, with passes folded away', async () => {
    const store = await heldStore((text) => text.includes('selected_option_id'));
    const page = await openPage(browser, `${app.url}/audit?store=${store.url}`);
    await page.getByText('Options').click();
    await page.getByLabel('Search for').fill('sunflowers');
    const oauth_client = { client_id: 'agent', redirect_uri: 'http://127.0.0.1/callback' };
    await page.getByLabel('OAuth client').fill(JSON.stringify(oauth_client));
    const asked = page.waitForRequest((request) => request.method() === 'POST' && request.url().endsWith('/audits'));
    expect(await screenFaults(page, 'audit-form')).toEqual([]);
    expect(store.requests).toEqual([]);
    await page.getByRole('button', { name: 'Run the audit' }).click();
    expect((await asked).postDataJSON()).toMatchObject({ oauth_client });
    await page.getByRole('list', { name: 'Over MCP' }).getByText('Checkout', { exact: true }).waitFor();
    await page.getByText(/requests so far/).waitFor();
    store.release();
    await page.getByRole('heading', { name: 'An agent can buy here' }).waitFor();
    await page.reload();
    await page.getByRole('img', { name: 'Grade A' }).waitFor();
    expect(await page.getByText('profile-readable').isVisible()).toBe(false);
    expect(await screenFaults(page, 'audit-sound')).toEqual([]);
    expect(page.errors).toEqual([]);
  });

  test('stops an audit, and keeps what it learned', async () => {
    const store = await heldStore((text) => text.includes('selected_option_id'));
    const id = await start({ domain: store.url });
    const page = await openPage(browser, `${app.url}/audit/${id}`);
    await store.reached;
    await page.getByRole('button', { name: 'Stop' }).click();
    await page.getByText('The audit was interrupted').first().waitFor();
    await page.getByRole('img', { name: 'No grade' }).waitFor();
    expect(await screenFaults(page, 'audit-inconclusive')).toEqual([]);
    expect(await openAt(store)).toEqual([]);
    expect((await app.api('GET', `/audits/${id}/recording`)).body).toMatchObject({ interrupted: true });
  });

  test('shows each finding with its fix and its exchange, as does the HTML report', async () => {
    const id = await start({ domain: BROKEN });
    const page = await openPage(browser, `${app.url}/audit/${id}`);
    const errors = page.getByRole('region', { name: 'Errors' });
    await errors.getByRole('button', { name: 'Show the exchange' }).first().click();
    await errors.getByText(/^HTTP 200 in/).waitFor();
    expect(await screenFaults(page, 'audit-broken')).toEqual([]);

    await page.getByRole('button', { name: 'Download' }).click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'JUnit' }).click(),
    ]);
    expect(download.suggestedFilename()).toMatch(
      /^audit-variant-mismatch\.flower-shop\.local-\d{4}-\d\d-\d\d-\d{6}\.xml$/,
    );
    const xml = (await app.api('GET', `/audits/${id}?format=junit`)).body;
    const root = await page.evaluate(
      (text) => new DOMParser().parseFromString(text, 'text/xml').querySelector('parsererror'),
      xml,
    );
    expect(root).toBeNull();
    expect(page.errors).toEqual([]);

    const requested: string[] = [];
    page.on('request', (request) => requested.push(request.url()));
    await page.goto(`${app.url}/api/v1/audits/${id}?format=html`);
    await page.getByRole('heading', { name: 'An agent gets stuck at: Cart' }).waitFor();
    expect(await screenFaults(page, 'audit-report')).toEqual([]);
    expect(requested).toHaveLength(1);
  });
});
