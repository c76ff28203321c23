import { createExecutionContext, waitOnExecutionContext } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { describe, expect, test } from 'vitest';
import { callerForToken, createToken } from '../../workers/accounts/tokens.ts';
import { openDatabase } from '../../workers/db/database.ts';
import worker from '../../workers/index.ts';
import { OWNER, workspaceCaller } from '../../workers/runtime/caller.ts';
import { recordUsage, spendQuota, usageToday } from '../../workers/runtime/quota.ts';
import { seal, unseal } from '../../workers/runtime/seal.ts';

async function statusWith(changed: object) {
  const response = await worker.fetch(
    new Request('http://localhost/api/v1/status'),
    { ...env, ...changed },
    createExecutionContext(),
  );
  return response.json();
}

describe('settings', () => {
  test('without its secret the Worker serves nothing, and says why', async () => {
    expect(await statusWith({ CARTWRIGHT_SECRET: undefined })).toMatchObject({
      status: 503,
      detail: 'CARTWRIGHT_SECRET must be set.',
    });
  });

  test('with no mode set it is hosted', async () => {
    expect(await statusWith({ CARTWRIGHT_MODE: undefined })).toMatchObject({ ok: true, mode: 'hosted' });
  });
});

test('a sealed value opens only unaltered, for its own purpose, under its own secret', async () => {
  const sealed = seal(env, 'key ws_1', 'pässword 🔑');
  expect(unseal(env, 'key ws_1', sealed)).toBe('pässword 🔑');
  expect(unseal(env, 'key ws_2', sealed)).toBeUndefined();
  expect(unseal(env, 'key ws_1', `${sealed}AA`)).toBeUndefined();
  expect(unseal({ ...env, CARTWRIGHT_SECRET: 'x'.repeat(32) }, 'key ws_1', sealed)).toBeUndefined();
});

test('a warm isolate checks a token without D1, which holds only its hash', async () => {
  const { token } = await createToken(openDatabase(env.DB), OWNER, { name: 'ci', abilities: ['inspect'] });
  expect(JSON.stringify((await env.DB.prepare('select * from tokens').all()).results)).not.toContain(token.slice(3));
  const ctx = createExecutionContext();
  const cold = await callerForToken(env, token, ctx);
  await waitOnExecutionContext(ctx);
  expect(cold).toMatchObject({ workspaceId: 'owner', abilities: ['inspect'] });
  expect(await callerForToken({ ...env, DB: undefined }, token, undefined)).toEqual(cold);
});

describe('daily quotas', () => {
  const limited = { ...env, CARTWRIGHT_DAILY_RUNS: '5', CARTWRIGHT_DAILY_BROWSER_SECONDS: '10' };

  test('are exact when many ask at once, and apart for each workspace', async () => {
    const caller = workspaceCaller('busy');
    const attempts = await Promise.allSettled(Array.from({ length: 20 }, () => spendQuota(limited, caller, 'runs', 1)));
    expect(attempts.filter(({ status }) => status === 'fulfilled')).toHaveLength(5);
    expect(attempts.find(({ reason }) => reason).reason.data).toMatchObject({
      status: 429,
      code: 'daily_limit_reached',
    });
    expect((await usageToday(limited, caller)).runs).toEqual({ used: 5, limit: 5 });
    expect((await usageToday(limited, workspaceCaller('idle'))).runs.used).toBe(0);
  });

  test('time already used is counted past the limit, and then nothing is left', async () => {
    const caller = workspaceCaller('slow');
    await spendQuota(limited, caller, 'browser_seconds', 0);
    await recordUsage(limited, caller, 'browser_seconds', 12);
    await expect(spendQuota(limited, caller, 'browser_seconds', 0)).rejects.toThrow('10 seconds of browser time');
  });

  test('local mode has none by default', async () => {
    expect((await usageToday(env, OWNER)).runs.limit).toBeNull();
  });
});
