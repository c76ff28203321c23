import { runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { expect, test } from 'vitest';
import { insertAudit } from '../../workers/db/audits.ts';
import { openDatabase } from '../../workers/db/database.ts';
import { OWNER, workspaceCaller } from '../../workers/runtime/caller.ts';
import { newId } from '../../workers/runtime/ids.ts';
import { seal } from '../../workers/runtime/seal.ts';
import { cancelAudit, pastAudits, readAudit, removeAudit, startAudit } from '../../workers/services/audits.ts';

const db = openDatabase(env.DB);
const owner = { env, db, caller: OWNER };
const domain = 'flower-shop.local';

/** An audit as 0.1.0 stored one that was under way. */
async function leftUnderWay(starts: number, sealedUnder = env) {
  const id = newId('aud');
  const askedAt = new Date().toISOString();
  const sealedInput = seal(sealedUnder, `audit ${id}`, JSON.stringify({ domain, allow_purchase: true }));
  await insertAudit(db, OWNER.workspaceId, { id, domain, status: 'running', started_at: askedAt });
  await runInDurableObject(env.AUDITS.getByName(id), async (_, { storage }) => {
    storage.kv.put('job', { id, caller: OWNER, domain, askedAt, sealedInput, starts });
    await storage.setAlarm(Date.now());
  });
  return readAudit(owner, id, 120);
}

test('an audit that was under way begins again, without its permission to order', async () => {
  const { id, status, note } = await leftUnderWay(1);
  expect([status, note]).toEqual(['finished', expect.stringMatching(/began again.*may have placed an order/)]);
  expect((await pastAudits(owner, { limit: 1 })).audits).toMatchObject([{ id, status: 'finished' }]);
});

test('a job is given up after three starts', async () => {
  expect(await leftUnderWay(3)).toMatchObject({ status: 'failed', note: expect.stringContaining('3 times') });
});

test('a job whose input was sealed under another secret fails, and says so', async () => {
  const reply = await leftUnderWay(0, { ...env, CARTWRIGHT_SECRET: 'another-secret-that-is-long-enough-to-be-used' });
  expect(reply).toMatchObject({ status: 'failed', note: expect.stringContaining('CARTWRIGHT_SECRET') });
});

test('another workspace can neither read, cancel nor delete a job', async () => {
  const { id } = await startAudit(owner, { domain });
  const stranger = { ...owner, caller: workspaceCaller('another') };
  for (const attempt of [readAudit, cancelAudit, removeAudit]) {
    await expect(attempt(stranger, id)).rejects.toMatchObject({ data: { status: 404 } });
  }
  expect(await readAudit(owner, id, 120)).toMatchObject({ status: 'finished', verdict: 'pass' });
});
