import { expect, test } from 'vitest';
import type { AuditInput } from '../../workers/contract/audits.ts';
import { audit } from '../../workers/core/audit/audit.ts';
import { judge } from '../../workers/core/audit/judge.ts';
import { chooseRules } from '../../workers/core/audit/rules.ts';
import { probesFor } from '../../workers/core/rules/all.ts';
import type { Recording } from '../../workers/core/scenarios/recording.ts';
import { defects } from '../../workers/test-stores/defects/all.ts';
import { testContext } from './environment.ts';
import { wildcard } from './wildcard.ts';

/** Audits a test store in process by one rule alone, so that only the probes that it names are run. */
function auditBy(id: string, domain: string, input: object) {
  return audit({ domain, only_rules: [id], ...input }, testContext());
}

const soundRecordings = new Map<string, Recording>();

/** Rules that name the same probes send the same requests, so they judge one recording of the sound store. */
async function soundFindings(id: string, domain: string, input: object) {
  const choices = { only_rules: [id], ...input };
  const key = JSON.stringify([domain, input, probesFor(chooseRules(choices)).map((probe) => probe.id)]);
  const known = soundRecordings.get(key);
  if (known) return judge(known, choices).findings;
  const { report, recording } = await auditBy(id, domain, input);
  soundRecordings.set(key, recording);
  return report.findings;
}

/**
 * For each rule, the message that it must give at the store with its seeded defect, with `…` for any text. At the sound
 * store it must give none.
 */
export function testRules(messages: Record<string, string>, input: Partial<AuditInput> = {}) {
  test.each(Object.entries(messages))('%s', async (id, message) => {
    const { id: fault, store = 'flower-shop' } = defects.find((defect) => defect.expect === id) ?? {};
    expect(fault, 'its defect in workers/test-stores/defects').toBeDefined();
    const { report, recording } = await auditBy(id, `${fault}.${store}.local`, input);
    expect(report.findings).toMatchObject([
      {
        rule: id,
        message: expect.stringMatching(wildcard(message, 's')),
        path: expect.stringMatching(/^\$/),
        spec: expect.stringContaining('https://ucp.dev/'),
      },
    ]);
    expect(recording.exchanges.map((exchange) => exchange.id)).toContain(report.findings[0].exchange_id);
    expect(await soundFindings(id, `${store}.local`, input)).toEqual([]);
  });
}
