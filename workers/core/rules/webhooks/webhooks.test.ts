import { setTimeout as delay } from 'node:timers/promises';
import { base64url, exportJWK, FlattenedSign, generateKeyPair } from 'jose';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { startAuditor } from '../../../../test/support/audit.ts';
import { testContext, testEnvironment } from '../../../../test/support/environment.ts';
import { testRules } from '../../../../test/support/rule-tester.ts';
import { startTestStore } from '../../../../test/support/test-store.ts';
import { postToLoopback } from '../../../test-stores/loopback-profiles.ts';
import { audit } from '../../audit/audit.ts';
import type { WebhookInbox } from '../../environment.ts';
import { fromJson } from '../../json-text.ts';
import { MAX_WEBHOOKS, WebhookInboxes } from '../../webhooks/inboxes.ts';
import { MAX_WEBHOOK_BYTES, receiveWebhook } from '../../webhooks/receive.ts';
import { verifyWebhook } from '../../webhooks/verify.ts';
import { webhookRules } from './webhooks.ts';

testRules({
  'webhook-sent': 'No webhook came for the order while the audit waited, though the store may just be slower.',
  'webhook-payload': 'The webhook is not the whole order: it has no line_items or totals or fulfillment.',
  'webhook-headers': 'Webhook-Timestamp is …000, not Unix seconds.',
  'webhook-signature': 'The webhook is not signed. It has no Signature header.',
  'webhook-retry': 'A webhook that got HTTP 500 was not sent again…',
  'webhook-keys': 'The profile offers orders but has no key…',
});

const auditor = await startAuditor();
const shop = await startTestStore();
afterAll(() => Promise.all([auditor.close(), shop.close()]));

test('two audits at once each get their own signed webhooks over HTTP, and the retries', async () => {
  const only_rules = webhookRules.map(({ id }) => id);
  const input = { domain: shop.url, sandbox: true, payment: { token: 'tok_visa' }, only_rules };
  for (const { report, recording } of await Promise.all([auditor.audit(input), auditor.audit(input)])) {
    expect(report.passed.map(({ rule }) => rule)).toEqual(only_rules);
    const own = recording.left_behind.filter(({ kind }) => kind === 'order').map(({ id }) => id);
    const came = recording.webhooks.map(({ webhook }) => webhook);
    expect(own).toEqual(
      expect.arrayContaining(came.map((webhook) => fromJson<{ id: string }>(webhook?.body ?? '').id)),
    );
    expect(came.filter((webhook) => webhook?.status === 500)).toHaveLength(2);
    expect((await fetch(came[0]?.url ?? '', { method: 'POST', body: '{}' })).status).toBe(410);
  }
});

test('a store that sends its webhooks only once our own requests have ended is not held to be silent', async () => {
  const { testStores, openInbox } = testEnvironment();
  let requests = 0;
  const context = testContext({
    testStores: { ...testStores, send: (...request) => delay(5, requests++).then(() => testStores.send(...request)) },
    openInbox(...terms) {
      const inbox = openInbox?.(...terms) as WebhookInbox;
      const isBusy = (before = requests) => delay(30).then(() => requests > before);
      return { ...inbox, next: async (...wait) => ((await isBusy()) ? undefined : inbox.next(...wait)) };
    },
  });
  const only_rules = ['webhook-sent', 'webhook-retry'];
  const { report } = await audit({ domain: 'flower-shop.local', only_rules }, context);
  expect(report.passed.map(({ rule }) => rule)).toEqual(only_rules);
});

test.each([
  [false, 'warning'],
  [true, 'error'],
])('with deep %s, silence has the severity %s', async (deep, severity) => {
  const { openInbox } = testEnvironment();
  const context = testContext({
    openInbox: (...terms) => ({ ...(openInbox?.(...terms) as WebhookInbox), next: () => delay(1, undefined) }),
  });
  const { report } = await audit({ domain: 'flower-shop.local', deep, only_rules: ['webhook-sent'] }, context);
  expect(report.findings).toMatchObject([{ rule: 'webhook-sent', severity }]);
});

test('an inbox takes only so many webhooks, of only such a size', async () => {
  const inboxes = new WebhookInboxes();
  const { profileUrl } = inboxes.open('https://platform.example/profiles/2026-08-25.json', { failFirst: 0 });
  const path = `/profiles/webhooks/${profileUrl.split('.').at(-2)}`;
  const post = (body: string) => receiveWebhook(inboxes, path, [], new Response(body).body);
  expect(await post('x'.repeat(MAX_WEBHOOK_BYTES + 1))).toBe(413);
  for (let count = 0; count < MAX_WEBHOOKS; count++) expect(await post('not JSON')).toBe(200);
  expect(await post('{}')).toBe(429);
});

test('a listening test store posts to nothing but loopback', async () => {
  const sent = vi.spyOn(globalThis, 'fetch').mockResolvedValue(new Response());
  onTestFinished(() => sent.mockRestore());
  expect(await postToLoopback(new Request('https://platform.invalid/hook', { method: 'POST' }))).toBe(410);
  expect(sent).not.toHaveBeenCalled();
});

test.each([{ b64: false, crit: ['b64'] }, {}])(
  "January's detached JWT is checked against the body, with %j",
  async (header) => {
    const { publicKey, privateKey } = await generateKeyPair('ES256');
    const body = '{"id":"ord_é"}';
    const jws = await new FlattenedSign(new TextEncoder().encode(body))
      .setProtectedHeader({ alg: 'ES256', kid: 'one', ...header })
      .sign(privateKey);
    const terms = { version: '2026-01-23', keys: [{ ...(await exportJWK(publicKey)), kid: 'one' }], now: 0 };
    const webhook = {
      url: 'https://platform.example/',
      headers: { 'request-signature': `${jws.protected}..${jws.signature}` },
      body,
    };
    expect(await verifyWebhook(webhook, terms)).toEqual({ status: 'verified' });
    expect((await verifyWebhook({ ...webhook, body: '{}' }, terms)).status).toBe('failed');
    expect((await verifyWebhook(webhook, { ...terms, keys: [] })).problem).toBe('The profile publishes no key one.');
    const unsecured = { 'request-signature': `${base64url.encode('{"alg":"none","kid":"one"}')}..AA` };
    expect((await verifyWebhook({ ...webhook, headers: unsecured }, terms)).status).toBe('failed');
    expect((await verifyWebhook(webhook, { ...terms, version: '2026-04-08' })).status).toBe('missing');
  },
);
