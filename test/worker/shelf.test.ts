import { runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { expect, test } from 'vitest';
import { shelve } from '../../durable-objects/auditor/shelf.ts';
import { unsettle } from '../../workers/core/refusal.ts';

// One of the two paddings puts a piece's end in the middle of a character.
test.each(['', 'x'])('a recording of many rows streams back as the same JSON (padding %j)', async (padding) => {
  const exchanges = [{ body: padding + '🌹'.repeat(700_000) }, { body: '"\n' }];
  const recording = { kind: 'audit', absent: undefined, calls: [], store: { version: null }, exchanges };
  const auditor = env.AUDITS.getByName(crypto.randomUUID());
  await runInDurableObject(auditor, (_, { storage: { kv } }) => {
    kv.put('job', { caller: { workspaceId: 'owner' } });
    shelve(kv, 'recording', recording);
  });
  const text = await new Response(unsettle(await auditor.recording('owner'))).text();
  expect(text === JSON.stringify(recording)).toBe(true);
});
