import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { auditLines } from '../../../cli/output/audit.ts';
import { readRecording } from '../../../workers/core/audit/replay/read.ts';
import { replay } from '../../../workers/core/audit/replay/replay.ts';
import { CartSecrets } from '../../../workers/core/http/cart-secrets.ts';
import { DOCUMENTS } from '../../../workers/core/reporters/documents.ts';
import { startAuditor, USUAL_SIZE } from '../../support/audit.ts';
import { testContext } from '../../support/environment.ts';
import { startServer } from '../../support/server.ts';
import { startTestStore } from '../../support/test-store.ts';

const auditor = await startAuditor(USUAL_SIZE);
const shop = await startTestStore();
const keys = new Map<string, string>();
const keyOf = (id: string) => keys.get(id) ?? keys.set(id, crypto.randomUUID().replaceAll('-', '')).get(id);

/** The flower shop with a key in each cart's id, without which the cart is not found, and in each link. */
const keyed = await startServer(async ({ url, method, headers, body, origin }) => {
  const { host: _, 'content-length': __, ...sent } = headers as Record<string, string>;
  const unlock = (text: string) =>
    text.replace(/(cart_[\w-]{8,})(?:(?:\?key=|%3Fkey%3D)([\w-]+))?/g, (_, id, key) =>
      key === keys.get(id) ? id : 'cart_unknown',
    );
  const reply = await fetch(shop.url + (url.startsWith('/cart/') ? url : unlock(url)), {
    method,
    headers: sent,
    body: unlock(body) || undefined,
  });
  const text = (await reply.text())
    .replaceAll(shop.url, origin)
    .replace(/(?<=")cart_[\w-]{8,}/g, (id) => `${id}?key=${keyOf(id)}`)
    .replace(/(?<=continue_url\\?":\\?")[^"\\]+/g, (link) => `${link}/${keyOf(link)}?key=${keyOf(`${link}?`)}`);
  const kept = [...reply.headers].filter(([name]) => !/^(content-length|transfer-encoding)$/.test(name));
  return new Response(text || null, { status: reply.status, headers: kept });
});
afterAll(() => Promise.all([auditor.close(), shop.close(), keyed.close()]));

const { report, recording } = await auditor.audit({ domain: keyed.origin });
const leaksIn = (text: string) => [...keys.values()].filter((key) => text.includes(key));

test('no key is in the recording or in any report, and the verdict is unchanged', () => {
  expect(keys.size).toBeGreaterThan(10);
  expect(report).toMatchObject({ verdict: 'pass', findings: [] });
  const citing = {
    ...report,
    findings: recording.exchanges.map(({ id }) => ({
      ...{ rule: 'a', title: '', severity: 'error' as const, message: '', fix: '', spec: '', path: '$' },
      ...{ transports: [], occurrences: 1, exchange_id: id, exchange_ids: [id], consequences: [], reproduce: '' },
    })),
  };
  const written = [
    JSON.stringify([recording, report]),
    DOCUMENTS.html.write(citing, recording.exchanges),
    ...auditLines(citing, recording.exchanges, true),
  ];
  expect(leaksIn(written.join('\n'))).toEqual([]);
});

test('the masked recording replays with the new keys, and its report has none of them', async () => {
  const file = readRecording(JSON.parse(JSON.stringify(recording)));
  const replayed = await replay(file, { domain: keyed.origin }, testContext());
  expect(replayed).toMatchObject({ ok: true, left_behind: [] });
  const updates = replayed.steps.filter(({ tool, status }) => tool === 'update_cart' && status === 'same');
  expect(new Set(updates.map(({ transport }) => transport))).toEqual(new Set(['mcp', 'rest']));
  expect(replayed.steps.filter(({ reason }) => reason?.includes('needs the key'))).toEqual([]);
  expect(leaksIn(JSON.stringify(replayed))).toEqual([]);
});

test('a key is masked wherever it comes back, and masking twice changes nothing', () => {
  const key = fc.stringMatching(/^[a-f]\d[a-f\d]{14,30}$/);
  const link = fc.constantFrom('https://a.example/c?key=', 'https://a.example/pay/', 'https://a.example/c#');
  const image_url = 'https://cdn.example/9f8e7d6c5b4a.png';
  fc.assert(
    fc.property(key, link, (secret, start) => {
      const cart = { continue_url: start + secret, line_items: [{ item: { image_url } }] };
      const echoes = [`Use ${secret}.`, JSON.stringify(JSON.stringify(cart)), encodeURIComponent(start + secret)];
      const masked = new CartSecrets().mask({ echoes, cart });
      expect(JSON.stringify(masked)).not.toContain(secret);
      expect(masked.cart).toEqual({ ...cart, continue_url: `${start}masked-1` });
      expect(new CartSecrets().mask(masked)).toEqual(masked);
    }),
    { seed: 1 },
  );
});
