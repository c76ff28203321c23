import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { AuditReport } from '../../workers/contract/audits.ts';
import { audit } from '../../workers/core/audit/audit.ts';
import { baselineAfterAudit, baselineAfterTests } from '../../workers/core/audit/baseline.ts';
import { gradeWords, headline } from '../../workers/core/reporters/summary.ts';
import { readTests } from '../../workers/core/tests/read.ts';
import { runTests } from '../../workers/core/tests/run.ts';
import { firstScenario } from '../../workers/core/tests/write.ts';
import { auditInputOf, auditOptions } from '../audit-options.ts';
import { BASELINE_FILE, BaselineFile } from '../baseline.ts';
import { CONFIG_FILE, defineCommand, EXIT, findConfig, usageError } from '../command.ts';
import { configText, TESTS_FOLDER, workflowText } from '../init-files.ts';
import { hanging, print, wrap } from '../output/layout.ts';
import { startProgress } from '../output/progress.ts';
import { save } from '../report.ts';
import { stopSignal } from '../stop.ts';
import { startVisit, visitOptions } from '../visit.ts';

const SCENARIO_FILE = `${TESTS_FOLDER}/checkout.yaml`;
const WORKFLOW_FILE = '.github/workflows/cartwright.yml';

export const command = defineCommand({
  operands: '<store>',
  description: `Audits a store, and writes ${CONFIG_FILE} with the options given here, a baseline of today's findings, a first scenario and a GitHub workflow. After it, audit and test need no arguments.`,
  options: { ...auditOptions, force: { help: 'Replace the files if they exist' }, ...visitOptions },
  examples: ['cartwright init localhost:3000', 'cartwright init localhost:3000 --sandbox --discount-code SAVE10'],
  async run({ force, ...values }, [store]) {
    if (store === undefined) throw usageError('Name your store, such as localhost:3000.');
    const configFile = findConfig() ?? CONFIG_FILE;
    const existing = [configFile, BASELINE_FILE, SCENARIO_FILE, WORKFLOW_FILE].filter(existsSync);
    if (existing.length > 0 && !force)
      throw usageError(`This would replace ${existing.join(', ')}. To allow that, give --force.`);
    const { requestContext, fields } = await startVisit(values);
    const input = { ...(await auditInputOf(values)), ...fields, domain: store };
    const progress = startProgress();
    let left: AuditReport['left_behind'] = [];
    const stoppable = { ...requestContext, signal: stopSignal(() => left) };
    const { report, recording } = await audit(input, stoppable, (now) => {
      left = now.left_behind;
      progress.status(now.activity);
    }).finally(progress.clear);
    const scenario = firstScenario(recording);
    if (report.note || !scenario) {
      const why =
        report.note ??
        (report.failure
          ? `${report.failure.message} ${report.failure.fix}`
          : `${headline(report)}. \`cartwright audit\` says more.`);
      print(wrap(`Nothing was written. ${why}`), process.stderr);
      return report.note ? EXIT.inconclusive : EXIT.storeFailed;
    }
    const baseline = baselineAfterAudit([], report);
    const [tested] = (
      await runTests(readTests(scenario, SCENARIO_FILE), { ...input, baseline, accept_findings: true }, stoppable)
    ).tests;
    const known = new BaselineFile(BASELINE_FILE, baselineAfterTests(baseline, tested?.findings ?? []));
    const { text, secrets } = configText(store, values);
    const files = {
      [configFile]: text,
      [SCENARIO_FILE]: scenario,
      [WORKFLOW_FILE]: workflowText(recording.profile?.served?.url ?? '', secrets),
    };
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(path), { recursive: true });
      save(path, content);
    }
    print([
      ...wrap(`${report.domain}: ${gradeWords(report)}. ${headline(report)}.`),
      `Wrote ${Object.keys(files).join(', ')}.`,
      known.save(),
      ...(tested?.passed ? [] : hanging('The first scenario does not pass yet: ', tested?.reason ?? '')),
      ...(secrets.length > 0
        ? [`Secrets are not written. Set ${secrets.join(', ')} in the environment, and in the repository's secrets.`]
        : []),
      '',
      'Next: run `cartwright audit` and `cartwright test`, and make the workflow start your store.',
    ]);
    return EXIT.fine;
  },
});
