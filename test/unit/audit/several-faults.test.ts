import { expect, test } from 'vitest';
import { startAuditor } from '../../support/audit.ts';
import { startTestStore } from '../../support/test-store.ts';

test('a store shows each of several faults, two on each kind of hook', async () => {
  const rules = [
    ...['policy-link-opens', 'product-link-opens'],
    ...['filter-category', 'filter-price'],
    ...['package-unit', 'unit-price'],
    ...['profile-capability-links', 'spec-files'],
    ...['cart-tools', 'output-matches'],
  ];
  const [auditor, store] = await Promise.all([
    startAuditor(),
    startTestStore({ fault: rules.map((rule) => `rule-${rule}`) }),
  ]);
  const { report } = await auditor.audit({ domain: store.url, only_rules: rules });
  await Promise.all([auditor.close(), store.close()]);
  expect(report.findings.map(({ rule }) => rule).sort()).toEqual(rules.toSorted());
});
