import type { AuditInput, AuditProgress } from '../../workers/contract/audits.ts';
import { audit } from '../../workers/core/audit/audit.ts';
import type { JsonObject } from '../../workers/core/json.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { STEP_NAMES } from '../../workers/core/reporters/summary.ts';
import { plural } from '../../workers/core/text.ts';
import { defineCommand, usageError, wholeNumber } from '../command.ts';
import { readJsonOption } from '../input.ts';
import { type Progress, startProgress } from '../output/progress.ts';
import { marks } from '../output/style.ts';
import { checkOutputs, deliverReport, reportOptions, ruleChoices, save } from '../report.ts';
import { stopSignal } from '../stop.ts';
import { startVisit, targetOf, visitOptions } from '../visit.ts';

export const command = defineCommand({
  operands: '<store>',
  description:
    'Walks the buying journey over each transport, checks every reply, and grades the store. It cancels what it opens, and places an order only with --allow-purchase, --sandbox, or at a built-in test store.',
  options: {
    query: { value: 'WORDS', help: 'What to search for, before the built-in words' },
    'item-id': { value: 'ID', help: 'The item to buy, for a store with no catalogue' },
    'allow-purchase': { help: 'Place a real order' },
    'allow-tool': {
      value: 'NAME',
      multiple: true,
      help: "Allow a tool of the store's own, whose effect is unknown; may be repeated",
    },
    payment: { value: 'JSON', help: 'The payment instrument for that order: a JSON object, or @file' },
    sandbox: { help: 'The store takes test payments: place as many orders as the rules need' },
    'declined-payment': { value: 'JSON', help: 'A payment that the sandbox should decline: a JSON object, or @file' },
    'oauth-client': {
      value: 'JSON',
      help: "A sandbox's OAuth client_id, client_secret and redirect_uri: a JSON object, or @file",
    },
    'discount-code': { value: 'CODE', multiple: true, help: 'A discount code that should work; may be repeated' },
    'ucp-version': { value: 'DATE', help: 'Audit this one of the versions that the store offers' },
    'max-requests': { value: 'N', help: 'The most requests to make; 100 by default at a public store' },
    deep: { help: 'Also read the whole catalog, and explore random sequences of calls' },
    seed: { value: 'N', help: 'Repeat the exploration that had this seed' },
    record: { value: 'FILE', help: 'Save every call, for `cartwright replay`' },
    endpoint: { value: 'URL', help: "Audit only this endpoint, by its host's manifest" },
    transport: { choices: ['mcp', 'rest'], help: 'What --endpoint speaks, MCP by default' },
    ...reportOptions,
    ...visitOptions,
  },
  examples: [
    'cartwright audit flower-shop.local',
    'cartwright audit localhost:3000 --format junit --record run.json',
    'cartwright audit localhost:3000 --min-grade A -o audit.xml -o audit.html',
  ],
  async run(values, [store]) {
    const { domain, endpoint } = targetOf(store, values.endpoint);
    if (values.transport && !endpoint)
      throw usageError('--transport goes with --endpoint. A store is audited over each transport that it declares.');
    checkOutputs(values, { writes: values.record });
    const { visitor, fields } = await startVisit(values);
    const json = async (name: 'payment' | 'declined-payment' | 'oauth-client'): Promise<JsonObject | undefined> =>
      values[name] === undefined ? undefined : readJsonOption(`--${name}`, values[name]);
    const count = (name: 'max-requests' | 'seed', min: number, max: number): number | undefined =>
      values[name] === undefined ? undefined : wholeNumber(`--${name}`, values[name], min, max);
    const input = {
      domain: domain ?? endpoint ?? '',
      as_endpoint: endpoint ? (values.transport ?? 'mcp') : undefined,
      query: values.query,
      item_id: values['item-id'],
      allow_purchase: values['allow-purchase'],
      allow_tools: values['allow-tool'],
      payment: await json('payment'),
      sandbox: values.sandbox,
      declined_payment: await json('declined-payment'),
      oauth_client: await oauthClientIn(await json('oauth-client')),
      discount_codes: values['discount-code'],
      ucp_version: values['ucp-version'],
      max_requests: count('max-requests', 10, 100_000),
      deep: values.deep,
      seed: count('seed', 0, 2 ** 31 - 1),
      ...ruleChoices(values),
      ...fields,
    };
    const progress = startProgress();
    const show = showOn(progress);
    let latest: AuditProgress | undefined;
    const signal = stopSignal(() => latest?.left_behind ?? []);
    const { report, recording } = await audit(input, { ...visitor, signal }, (now) => {
      latest = now;
      show(now);
    }).finally(progress.clear);
    if (values.record !== undefined) save(values.record, `${toJson(recording)}\n`);
    return deliverReport(report, recording.exchanges, values);
  },
});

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

async function oauthClientIn(given: JsonObject | undefined): Promise<AuditInput['oauth_client']> {
  if (!given) return undefined;
  const { data } = (await import('../../workers/contract/audits.ts')).oauthClientSchema.safeParse(given);
  if (data) return data;
  throw usageError(
    '--oauth-client takes `client_id`, `redirect_uri` as a whole URL, and `client_secret` if there is one.',
  );
}
