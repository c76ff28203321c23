import { expect, test } from 'vitest';
import { audit } from '../../workers/core/audit/audit.ts';
import { discover } from '../../workers/core/inspect/discover.ts';
import { listTools } from '../../workers/core/inspect/tools.ts';
import { listTestStores } from '../../workers/test-stores/directory.ts';
import { testContext } from '../support/environment.ts';

// Every verdict on every test store, without its wording. After a change that is meant: `npm run test:long -- golden -u`.

async function verdictsOn({ domain, fault }) {
  const input = { domain, ...(fault === 'timeout' && { timeout_ms: 100 }) };
  const requestContext = testContext();
  const [{ report }, { health }, { quality, tools }] = await Promise.all([
    audit(input, requestContext),
    discover(input, requestContext),
    listTools(input, requestContext),
  ]);
  if (!fault) expect.soft(report.note, domain).toBeNull();
  if (fault?.startsWith('rule-'))
    expect
      .soft(
        report.findings.map(({ rule }) => rule).slice(2),
        `${fault} must not set off a heap of findings: ${report.findings.map(({ rule }) => rule)}`,
      )
      .toEqual([]);
  // Probes stop at the second lost reply, so which of them had ended by then depends on timing.
  const isRace = fault === 'lost-reply';
  const flaws = [quality, ...tools.map((tool) => tool.quality)].flatMap((each) => each?.findings ?? []);
  return [
    `audit ${report.verdict} ${report.grade} ${report.score}, reached ${report.reached}`,
    `left ${report.left_behind.map(({ kind }) => kind).sort()}`,
    `health ${health?.grade} ${health?.score.toFixed(3)}, tools ${quality?.grade} ${quality?.score}`,
    ...report.journey.map(({ transport, step, status }) => `step ${transport} ${step} ${status}`),
    ...[
      ...report.findings.map(({ severity, rule, path, transports }) => `${severity} ${rule} ${path} ${transports}`),
      ...(isRace ? [] : report.passed.map(({ rule }) => `passed ${rule}`)),
      ...(isRace ? [] : report.not_checked.map(({ rule }) => `not-checked ${rule}`)),
      ...(health?.checks ?? []).map(({ id, status }) => `health-${status} ${id}`),
      ...new Set(flaws.map(({ rule }) => `tools ${rule}`)),
    ].sort(),
  ].map((line) => line.trim());
}

/** Lines that differ only in their last word share one. */
function folded(lines: string[]) {
  const isListed = (line: string) => /^(passed|not-checked|health-\w+|tools) \S+$/.test(line);
  const groups = Map.groupBy(lines, (line) => (isListed(line) ? line.split(' ')[0] : line));
  return [...groups].map(([head, all]) =>
    isListed(all[0]) ? `${head} ${all.map((line) => line.split(' ')[1]).join(' ')}` : head,
  );
}

test('the verdicts on the test stores are as recorded', async () => {
  const stores = listTestStores();
  const results: string[][] = [];
  const queue = stores.entries();
  // A few stores only make us wait, so several are audited at once.
  await Promise.all(
    Array.from({ length: 3 }, async () => {
      for (const [index, store] of queue) results[index] = await verdictsOn(store);
    }),
  );
  const sections = stores.map(({ domain, name, fault }, index) => {
    const sound = fault ? results[stores.findIndex((store) => store.name === name)] : [];
    const lines = folded(results[index].filter((line) => !sound.includes(line)));
    return [domain, ...lines.map((line) => `  ${line}`)].join('\n');
  });
  const head = '# A store with a fault lists only what differs from the sound one.';
  await expect(`${[head, ...sections].join('\n')}\n`).toMatchFileSnapshot('../fixtures/golden.txt');
}, 900_000);
