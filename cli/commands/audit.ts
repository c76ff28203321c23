import { join } from 'node:path';
import type { AuditProgress, AuditReport } from '../../workers/contract/audits.ts';
import { audit } from '../../workers/core/audit/audit.ts';
import { baselineAfterAudit } from '../../workers/core/audit/baseline.ts';
import { judgeWithScenarios } from '../../workers/core/audit/judge.ts';
import { auditEach } from '../../workers/core/audit/many.ts';
import { parseAddress } from '../../workers/core/http/address.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { evidenceFor } from '../../workers/core/reporters/evidence.ts';
import { gradeWords, STEP_NAMES } from '../../workers/core/reporters/summary.ts';
import { plural } from '../../workers/core/text.ts';
import { auditInputOf, auditOptions, configOption } from '../audit-options.ts';
import { BaselineFile, checkGateOutputs } from '../baseline.ts';
import { defineCommand, usageError } from '../command.ts';
import { readText } from '../input.ts';
import { type Progress, startProgress } from '../output/progress.ts';
import { marks, printable } from '../output/style.ts';
import {
  type Audited,
  baselineOptions,
  checkFolder,
  deliverReport,
  deliverStores,
  reportOptions,
  ruleChoices,
  save,
} from '../report.ts';
import { stopSignal } from '../stop.ts';
import { readStoreList } from '../store-list.ts';
import { startVisit, targetOf, visitOptions } from '../visit.ts';

export const command = defineCommand({
  operands: '[store…]',
  description:
    'Shops from search to payment over each transport, checks every reply, and grades the store. It cancels what it opens, and places an order only with --allow-purchase, --sandbox, or at a built-in test store.',
  options: {
    'allow-purchase': { help: 'Place a real order' },
    ...auditOptions,
    'upgrade-to': { value: 'DATE', help: 'List only what would newly break at this version' },
    stores: { value: 'FILE', help: 'Audit each store in this list: one to a line, or a CSV file' },
    record: { value: 'FILE', help: 'Save every call, for `cartwright replay`' },
    'save-tests': {
      value: 'FOLDER',
      help: 'Write each failing sequence that --deep finds to this folder, as a scenario',
    },
    endpoint: { value: 'URL', help: 'Audit only this endpoint, against the profile on its host' },
    transport: { choices: ['mcp', 'rest'], help: 'What --endpoint speaks, MCP by default' },
    ...baselineOptions,
    ...reportOptions,
    ...configOption,
    ...visitOptions,
  },
  examples: [
    'cartwright audit rule-totals-sum.flower-shop.local',
    'cartwright audit localhost:3000 --format junit --record run.json',
    'cartwright audit localhost:3000 --min-grade A -o audit.xml -o audit.html',
    'cartwright audit shop-a.example shop-b.example -o stores.md',
  ],
  async run(values, operands, config) {
    const listed = values.stores === undefined ? [] : readStoreList(await readText(values.stores), values.stores);
    const stores = [...new Set([...operands, ...listed])];
    const isMany = stores.length > 1 || values.stores !== undefined;
    const { domain, endpoint } = targetOf(stores[0] ?? (values.endpoint ? undefined : config.store), values.endpoint);
    if (values.transport && !endpoint)
      throw usageError('--transport goes with --endpoint. A store is audited over each transport that it declares.');
    if (isMany && values.record) throw usageError('--record takes one store.');
    if (values['upgrade-to'] && values['update-baseline'])
      throw usageError('Give --upgrade-to or --update-baseline, not both.');
    for (const store of stores) parseAddress(store, 'domain');
    checkGateOutputs(values, { reads: [values.stores], writes: [values.record] });
    if (values['save-tests'] !== undefined) checkFolder(values['save-tests']);
    const known = await BaselineFile.open(values);
    const { requestContext, fields } = await startVisit(values);
    const shared = {
      ...(await auditInputOf(values)),
      as_endpoint: endpoint ? (values.transport ?? 'mcp') : undefined,
      allow_purchase: values['allow-purchase'],
      upgrade_to: values['upgrade-to'],
      ...ruleChoices(values),
      ...fields,
    };
    const progress = startProgress();
    const latest = new Map<string, AuditProgress>();
    const signal = stopSignal(() => [...latest.values()].flatMap(({ left_behind }) => left_behind));
    const show = isMany ? undefined : showOn(progress);

    async function auditOne(store: string): Promise<Audited> {
      const key = isMany ? parseAddress(store, 'domain').host : undefined;
      const input = { ...shared, domain: store, baseline: known.of(key) };
      const { report, recording } = await audit(
        input,
        { ...requestContext, signal },
        (now) => {
          latest.set(store, now);
          show?.(now);
        },
        { amongMany: isMany },
      );
      if (values.record !== undefined) save(values.record, `${toJson(recording)}\n`);
      if (values['save-tests'] !== undefined) saveTests(values['save-tests'], report);
      if (isMany) progress.log([printable(`${report.domain}: ${gradeWords(report)}`)]);
      if (isMany) progress.status(`${latest.size} of ${stores.length} stores begun`);
      // A store that could not be audited has shown nothing to accept.
      if (!values['update-baseline'] || report.failure) return audited(report, recording.exchanges);
      known.replace(baselineAfterAudit(input.baseline, report), key);
      return audited(
        { ...(await judgeWithScenarios(recording, { ...input, baseline: known.of(key) })), fixed: report.fixed },
        recording.exchanges,
      );
    }

    const all = await auditEach(isMany ? stores : [domain ?? endpoint ?? ''], auditOne).finally(progress.clear);
    if (values['update-baseline']) process.stderr.write(`${known.save()}\n`);
    const [{ report, exchanges }] = all as [Audited];
    return isMany ? deliverStores(all, values) : deliverReport(report, exchanges, values);
  },
});

/** Keeps only the exchanges that the report cites, so that many audits do not pile up in memory. */
function audited(report: AuditReport, exchanges: Audited['exchanges']): Audited {
  return { report, exchanges: evidenceFor(report, exchanges) };
}

function saveTests(folder: string, { findings }: AuditReport): void {
  for (const { scenario, rule, fingerprint } of findings)
    if (scenario) save(join(folder, `${rule}-${fingerprint.slice(0, 8)}.yaml`), scenario);
}

function showOn(progress: Progress): (latest: AuditProgress) => void {
  const told = new Set<string>();
  return ({ journey, requests, activity }) => {
    const passed = journey.filter(({ status }) => status === 'pass');
    const lines = passed.map(
      ({ step, transport }) => `${marks.pass} ${STEP_NAMES[step]} over ${transport.toUpperCase()}`,
    );
    progress.log(lines.filter((line) => !told.has(line) && told.add(line)));
    progress.status(`${plural(passed.length, 'step')} passed · ${plural(requests, 'request')} · ${activity}`);
  };
}
