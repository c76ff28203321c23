import { runDurableObjectAlarm, runInDurableObject } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { expect, test } from 'vitest';
import { evaluationInputSchema } from '../../workers/contract/evals.ts';
import { insertAudit } from '../../workers/db/audits.ts';
import { openDatabase } from '../../workers/db/database.ts';
import { OWNER, workspaceCaller } from '../../workers/runtime/caller.ts';
import { newId } from '../../workers/runtime/ids.ts';
import { seal } from '../../workers/runtime/seal.ts';
import { cancelAudit, pastAudits, readAudit, removeAudit, startAudit } from '../../workers/services/audits.ts';
import { pastEvaluations, readEvaluation, startEvaluation } from '../../workers/services/evals.ts';

const db = openDatabase(env.DB);
const owner = { env, db, caller: OWNER };
const domain = 'flower-shop.local';
const only_rules = ['journey'];

/** An audit as 0.1.0 stored one that was under way. */
async function leftUnderWay(starts: number, sealedUnder = env) {
  const id = newId('aud');
  const askedAt = new Date().toISOString();
  const sealedInput = seal(sealedUnder, `audit ${id}`, JSON.stringify({ domain, only_rules, allow_purchase: true }));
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
  const { id } = await startAudit(owner, { domain, only_rules });
  const stranger = { ...owner, caller: workspaceCaller('another') };
  for (const attempt of [readAudit, cancelAudit, removeAudit]) {
    await expect(attempt(stranger, id)).rejects.toMatchObject({ data: { status: 404 } });
  }
  expect(await readAudit(owner, id, 120)).toMatchObject({ status: 'finished', verdict: 'pass' });
});

test('a job of many steps is not given up for their number, and goes when its time is up', async () => {
  const tasks = 'tasks: [{ task: Find roses, expect: { outcome: checkout_reached } }]';
  const { id } = await startEvaluation(owner, evaluationInputSchema.parse({ domain, tasks, trials: 1 }));
  expect(await readEvaluation(owner, id, 120)).toMatchObject({ status: 'finished', runs: [{ passed: true }] });
  const stub = env.AUDITS.getByName(id);
  await runInDurableObject(stub, (_, { storage: { kv } }) =>
    kv.put('job', { ...kv.get<object>('job'), askedAt: new Date(Date.now() - 31 * 86_400_000).toISOString() }),
  );
  await runDurableObjectAlarm(stub);
  await expect(readEvaluation(owner, id)).rejects.toMatchObject({ data: { status: 404 } });
  expect((await pastEvaluations(owner, { limit: 1 })).evaluations).toEqual([]);
});
