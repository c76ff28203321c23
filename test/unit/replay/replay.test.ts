import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { listenForProfiles } from '../../../cli/node/profile-listener.ts';
import { audit } from '../../../workers/core/audit/audit.ts';
import { judge } from '../../../workers/core/audit/judge.ts';
import { readRecording } from '../../../workers/core/audit/replay/read.ts';
import { type ReplayReport, replay } from '../../../workers/core/audit/replay/replay.ts';
import { MADE_UP_ID } from '../../../workers/core/scenarios/scenario.ts';
import { USUAL_SIZE } from '../../support/audit.ts';
import { signedProfile, testContext } from '../../support/environment.ts';
import { startServer } from '../../support/server.ts';
import { startTestStore } from '../../support/test-store.ts';

const saved = (value: unknown) => JSON.parse(JSON.stringify(value));
const withStatus = ({ steps }: ReplayReport, wanted: string) => steps.filter(({ status }) => status === wanted);

// At a built-in store the audit places orders, so this recording has some.
const { report, recording } = await audit({ domain: 'flower-shop.local', ...USUAL_SIZE }, testContext());

// The shop must be able to fetch our key, to let us read an order.
const listener = await listenForProfiles('0', signedProfile);
const profiles = { own: async () => listener.address };
afterAll(listener.close);

async function replayAt(fault?: string, allow_purchase = false) {
  const store = await startTestStore({ fault });
  onTestFinished(store.close);
  const replayed = await replay(
    readRecording(saved(recording)),
    { domain: store.url, allow_purchase },
    testContext({ profiles }),
  );
  const sent = store.requests.map(({ path, body }) => path + body);
  return { replayed, sent, orders: sent.filter((text) => /\/complete|"complete_checkout"/.test(text)) };
}

describe('against a store', () => {
  test('the same shop at another address shows no change, and gets no order and no old id', async () => {
    const { replayed, sent, orders } = await replayAt();
    expect(withStatus(replayed, 'changed')).toEqual([]);
    expect(withStatus(replayed, 'same').map(({ tool }) => tool)).toEqual(
      expect.arrayContaining(['tools/list', 'update_checkout']),
    );
    expect(withStatus(replayed, 'skipped').map(({ tool }) => tool)).toEqual(
      expect.arrayContaining(['complete_checkout', 'get_order']),
    );
    expect(orders).toEqual([]);
    const made = recording.calls.flatMap(
      ({ tool, payload }) => (tool.startsWith('create_') && saved(payload)?.id) || [],
    );
    expect(made.filter((id) => sent.some((text) => text.includes(id)))).toEqual([]);
  });

  test('the checkouts that it did not pay for are cancelled', async () => {
    const { sent } = await replayAt();
    const paidFor = sent.flatMap((text) => /chk_\w+/.exec(text.includes('selected_option_id') ? text : '') ?? []);
    expect(paidFor.length).toBeGreaterThan(0);
    for (const id of paidFor) expect(sent.findLast((text) => text.includes(id))).toContain('cancel');
  });

  test('orders are placed when allowed', async () => {
    const { replayed, orders } = await replayAt(undefined, true);
    expect([replayed.ok, orders.length]).toEqual([true, 2]);
  });

  test('what changed is named', async () => {
    const { replayed } = await replayAt('missing-checkout-url');
    expect(replayed.ok).toBe(false);
    const paths = withStatus(replayed, 'changed').flatMap(({ changes }) => changes.map(({ path }) => path));
    expect([...new Set(paths)]).toEqual(['$.continue_url']);
  });

  test('a call that now fails is one change, and what built on it is skipped', async () => {
    const { replayed, sent } = await replayAt('internal-error');
    const overMcp = replayed.steps.filter(({ transport }) => transport === 'mcp');
    expect(
      overMcp.find(({ tool }) => tool === 'create_checkout') ?? overMcp.find(({ tool }) => tool === 'create_cart'),
    ).toMatchObject({
      changes: [{ path: 'outcome', before: 'ok', after: 'internal_error' }],
      failure: { code: 'internal_error' },
    });
    // An update of an id that the audit made up builds on nothing, so it alone is still sent.
    const isUpdate = (text: string) => text.includes('"update_checkout"');
    expect(sent.filter((text) => isUpdate(text) && !text.includes(MADE_UP_ID))).toEqual([]);
    const built = replayed.steps.filter(({ step }) => {
      const { tool, transport, arguments: args, variation } = recording.calls[step - 2] ?? {};
      return tool === 'update_checkout' && transport === 'mcp' && !variation && !`${args?.id}`.includes(MADE_UP_ID);
    });
    expect(built.length).toBeGreaterThan(0);
    for (const step of built)
      expect(step).toMatchObject({
        tool: 'update_checkout',
        status: 'skipped',
        reason: expect.stringMatching(/^It builds on step/),
      });
  });

  test('a store that is not there is one failure', async () => {
    const gone = await startServer(() => undefined);
    await gone.close();
    const replayed = await replay(recording, { domain: gone.origin }, testContext());
    expect(replayed).toMatchObject({ ok: false, failure: { code: 'connection_failed' }, steps: [] });
  });
});

describe('reading a file', () => {
  test('a saved recording is judged as it was live', () => {
    expect(judge(readRecording(saved(recording)) as typeof recording)).toEqual(report);
  });

  test.each(
    [
      [{ ...recording, format_version: 3 }, /format_version 3.*Update Cartwright/],
      [{ ...recording, format_version: undefined }, /no format_version/],
      [{ ...recording, calls: [{ ...recording.calls[0], tool: 5 }] }, /damaged at \$\.calls\[0\]\.tool/],
      [{ format_version: 1, kind: 'session', masked: false }, /damaged at \$\.events/],
      [{ log: { entries: [] } }, /HAR/],
      [report, /a report, not a recording/],
      [JSON.parse('['.repeat(500) + ']'.repeat(500)), /nested too deeply/],
      [null, /not a recording/],
    ].map(([file, words]) => ({ file, words })),
  )('one that cannot be used says $words', ({ file, words }) => {
    expect(() => readRecording(file)).toThrow(words);
  });
});
