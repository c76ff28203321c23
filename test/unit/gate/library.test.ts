import { expect, test } from 'vitest';
import { audit, auditStores, formatReport, runScenario } from '../../../cli/library.ts';

test('a failure found by exploration is a scenario that fails there, and passes at the sound store', async () => {
  const domain = 'rule-sequence.flower-shop.local';
  const { findings } = await audit({ domain, deep: true, seed: 1, only_rules: ['sequence'] });
  const { scenario } = findings[0];
  const failed = await runScenario({ domain, scenario });
  expect([failed.verdict, (await runScenario({ domain: 'flower-shop.local', scenario })).verdict]).toEqual([
    'fail',
    'pass',
  ]);
  expect(await formatReport(failed, 'junit')).toContain('failures="1"');
});

test('a store that cannot be audited as asked does not stop the others', async () => {
  const asked = { ucp_version: '2026-04-08', only_rules: ['reply-schema'] };
  const { verdict, audits } = await auditStores(
    ['hotel.local', 'flower-shop.local'].map((domain) => ({ domain, ...asked })),
  );
  expect(verdict).toBe('inconclusive');
  expect(audits).toMatchObject([
    { domain: 'flower-shop.local', grade: 'A' },
    { domain: 'hotel.local', grade: null, note: expect.stringContaining('does not offer 2026-04-08') },
  ]);
});
