import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { AuditReport } from '../../workers/contract/audits.ts';
import type { TestReport } from '../../workers/contract/tests.ts';
import { baselineAfterTests } from '../../workers/core/audit/baseline.ts';
import { resultsOfTests } from '../../workers/core/reporters/results.ts';
import { readTests, type Test } from '../../workers/core/tests/read.ts';
import { runTests } from '../../workers/core/tests/run.ts';
import { auditInputOf, configOption, storeOptions } from '../audit-options.ts';
import { BaselineFile, checkGateOutputs } from '../baseline.ts';
import { defineCommand, usageError } from '../command.ts';
import { readText } from '../input.ts';
import { startProgress } from '../output/progress.ts';
import { resultsLines } from '../output/results.ts';
import { baselineOptions, deliverResults, formatOptions, reportOptions, ruleChoices } from '../report.ts';
import { stopSignal } from '../stop.ts';
import { startVisit, visitOptions } from '../visit.ts';

function filesIn(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter(
    (name) => /\.ya?ml$/i.test(name) && !/(^|[\\/])(\.|node_modules|cartwright\.ya?ml$)/.test(name),
  );
  if (names.length === 0) throw usageError(`${path} has no .yaml file.`);
  return names.sort().map((name) => join(path, name));
}

export const command = defineCommand({
  operands: '[file or folder…]',
  description:
    "Runs your own scenario files over each transport, with the audit's rules applied to every reply. A step pays only with --sandbox, or at a built-in test store.",
  options: {
    store: { value: 'ADDRESS', help: 'The store to test' },
    ...storeOptions,
    ...baselineOptions,
    disable: reportOptions.disable,
    ...formatOptions,
    verbose: { short: 'v', help: 'Show the exchange behind each failure' },
    ...configOption,
    ...visitOptions,
  },
  examples: ['cartwright test', 'cartwright test ucp-tests --store localhost:3000 --sandbox -o tests.xml'],
  async run(values, operands, config) {
    const paths = operands.length > 0 ? operands : (config.tests ?? []);
    if (paths.length === 0)
      throw usageError('Name a scenario file or a folder of them. `cartwright init` writes a first one.');
    const tests: Test[] = [];
    for (const file of new Set(paths.flatMap(filesIn))) tests.push(...readTests(await readText(file), file));
    if (values.store === undefined) throw usageError('Name the store with --store, such as localhost:3000.');
    checkGateOutputs(values, { reads: tests.map(({ file }) => file) });
    const known = await BaselineFile.open(values);
    const { requestContext, fields } = await startVisit(values);
    const input = { ...(await auditInputOf(values)), ...ruleChoices(values), ...fields, domain: values.store };
    const progress = startProgress();
    let left: AuditReport['left_behind'] = [];
    const signal = stopSignal(() => left);
    const report: TestReport = await runTests(
      tests,
      { ...input, baseline: known.of(), accept_findings: values['update-baseline'] },
      { ...requestContext, signal },
      (now) => {
        left = now.left_behind;
        progress.status(now.activity);
      },
    ).finally(progress.clear);
    if (values['update-baseline']) {
      known.replace(
        baselineAfterTests(
          known.of(),
          report.tests.flatMap(({ findings }) => findings),
        ),
      );
      process.stderr.write(`${known.save()}\n`);
    }
    const results = resultsOfTests(report);
    return deliverResults(report, results, resultsLines(results, values.verbose), values);
  },
});
