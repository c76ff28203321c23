import { runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { expect, test } from 'vitest';
import { writeChunked } from '../../workers/jobs/chunked-store.ts';
import { OWNER } from '../../workers/runtime/caller.ts';
import { jobObject } from '../../workers/runtime/jobs.ts';

// One of the two paddings puts a chunk's end in the middle of a character.
test.each(['', 'x'])('a recording of many rows streams back as the same JSON (padding %j)', async (padding) => {
  const exchanges = [{ body: padding + '🌹'.repeat(700_000) }, { body: '"\n' }];
  const recording = { kind: 'audit', absent: undefined, calls: [], store: { version: null }, exchanges };
  const id = crypto.randomUUID();
  await runInDurableObject(env.AUDITS.getByName(id), (_, { storage: { kv } }) => {
    kv.put('job', { caller: { workspaceId: 'owner' } });
    writeChunked(kv, 'recording', recording);
  });
  const text = await new Response(await jobObject(env, { kind: 'audit', id, caller: OWNER }).recording()).text();
  expect(text === JSON.stringify(recording)).toBe(true);
});
