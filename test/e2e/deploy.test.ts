import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { readWorkerConfig } from '../../cli/serve/worker-config.ts';
import { openAccount } from '../../scripts/deploy/cloudflare.ts';
import { deploy } from '../../scripts/deploy/deploy.ts';
import { readOptions } from '../../scripts/deploy/options.ts';
import { queueNames } from '../../scripts/deploy/resources.ts';
import { dist } from '../../scripts/paths.ts';
import { restoreAddress } from '../../workers/api/http/forwarding.ts';
import { DEEP_REQUESTS } from '../../workers/core/audit/gather.ts';
import { startServer } from '../support/server.ts';

// The deployment's own decisions, against a stand-in for the few calls that it makes to Cloudflare's API.

function emptyAccount() {
  return {
    databases: [{ name: 'cartwright-old', uuid: 'old' }],
    queues: [],
    projects: [],
    secrets: undefined,
    bindings: undefined,
    subdomain: 'acme',
    outage: '',
    isPaid: true,
    hasPlanCheck: false,
  };
}

let account: ReturnType<typeof emptyAccount>;
let api: Awaited<ReturnType<typeof startServer>>;
let outDir: string;

function answer({ method, path, json, body }) {
  const add = (list, item) => list[list.push(item) - 1];
  const routes = {
    'GET /workers/subdomain': () => ({ subdomain: account.subdomain }),
    'PUT /workers/scripts/cartwright-plan-check': () => Object.assign(account, { hasPlanCheck: true }),
    'DELETE /workers/scripts/cartwright-plan-check': () => Object.assign(account, { hasPlanCheck: false }),
    'GET /d1/database': () => account.databases,
    'POST /d1/database': () => add(account.databases, { ...json, uuid: 'new' }),
    'PUT /d1/database/new': () => json,
    'GET /queues': () => account.queues,
    'POST /queues': () => add(account.queues, json),
    'GET /pages/projects/cartwright-playground': () => account.projects[0],
    'POST /pages/projects': () => add(account.projects, { subdomain: 'cartwright-7x1.pages.dev' }),
    'GET /workers/scripts/cartwright/secrets': () =>
      account.secrets && Object.keys(account.secrets).map((name) => ({ name })),
    'GET /workers/scripts/cartwright/settings': () => account.bindings && { bindings: account.bindings },
    'DELETE /workers/scripts/cartwright/secrets/CARTWRIGHT_MAIL_KEY': () => delete account.secrets.CARTWRIGHT_MAIL_KEY,
  };
  if (path === account.outage) return Response.json({ errors: [{ code: 1, message: 'Outage' }] }, { status: 500 });
  if (!account.isPaid && body.includes('"cpu_ms"')) {
    const errors = [{ code: 100328, message: 'CPU limits are not supported for the Free plan.' }];
    return Response.json({ errors }, { status: 400 });
  }
  const result = routes[`${method} ${path}`]();
  return Response.json({ success: Boolean(result), result }, { status: result ? 200 : 404 });
}

beforeEach(async () => {
  account = emptyAccount();
  api = await startServer(answer);
  outDir = mkdtempSync(join(tmpdir(), 'cartwright-deploy-'));
});
afterEach(async () => {
  await api.close();
  rmSync(outDir, { recursive: true });
});

async function runDeploy(env = {}, args: string[] = []) {
  const commands: string[] = [];
  const said: string[] = [];
  function wrangler(args: string[]) {
    commands.push(args.slice(0, args[0] === 'deploy' ? 1 : 2).join(' '));
    const flag = args.indexOf('--secrets-file');
    if (flag !== -1) account.secrets = { ...account.secrets, ...JSON.parse(readFileSync(args[flag + 1], 'utf8')) };
    if (args[0] !== 'deploy') return;
    // As in wrangler, an upload keeps the secrets and replaces every other binding.
    const { vars, ratelimits } = JSON.parse(readFileSync(args[args.indexOf('--config') + 1], 'utf8'));
    account.bindings = [
      ...Object.entries(vars).map(([name, text]) => ({ type: 'plain_text', name, text })),
      ...ratelimits.map((rate) => ({ type: 'ratelimit', ...rate })),
      ...Object.keys(account.secrets).map((name) => ({ type: 'secret_text', name })),
    ];
  }
  const config = readWorkerConfig(dist);
  const { unset } = readOptions(args, env);
  await deploy({ config, env, unset, outDir, wrangler, say: (line) => said.push(line) }, () =>
    openAccount(api.origin, {}),
  );
  return {
    commands,
    said: said.join('\n'),
    worker: JSON.parse(readFileSync(join(outDir, 'worker', 'wrangler.json'), 'utf8')),
  };
}

test('the first run makes everything, and migrates before it deploys', async () => {
  const { commands, said, worker } = await runDeploy({
    CARTWRIGHT_MODE: 'local',
    CARTWRIGHT_MAIL_KEY: 'mail-key',
    CARTWRIGHT_RATE_GUEST: '7',
  });
  expect(commands).toEqual(['d1 migrations', 'deploy', 'pages deploy']);
  expect(account.queues.map((queue) => queue.queue_name)).toEqual(queueNames(readWorkerConfig(dist)));
  expect(worker.d1_databases[0].database_id).toBe('new');
  expect(worker.vars).toEqual({
    CARTWRIGHT_MODE: 'hosted',
    CARTWRIGHT_ORIGIN: 'https://cartwright-7x1.pages.dev',
    CARTWRIGHT_STORES_ORIGIN: 'https://cartwright.acme.workers.dev',
    CARTWRIGHT_RATE_GUEST: '7',
  });
  expect(worker.ratelimits.find(({ name }) => name === 'RATE_GUEST').simple.limit).toBe(7);
  expect(Object.keys(account.secrets).sort()).toEqual(['CARTWRIGHT_MAIL_KEY', 'CARTWRIGHT_SECRET', 'CARTWRIGHT_TOKEN']);
  expect(said).toContain(account.secrets.CARTWRIGHT_TOKEN);
  expect(said).not.toContain('mail-key');
});

test('Cloudflare is given no address to log: no invocation logs, no traces, and no path from Pages', async () => {
  const { worker } = await runDeploy();
  expect(worker.observability).toMatchObject({ logs: { invocation_logs: false }, traces: { enabled: false } });
  const forwarder = await import(pathToFileURL(join(outDir, 'pages', 'site', '_worker.js')).href);
  const request = new Request('https://playground.example.com/api/v1/shares/share-token?after=3');
  const forwarded = await forwarder.default.fetch(request, { WORKER: { fetch: (sent: Request) => sent } });
  expect(forwarded.url).toBe('https://playground.example.com/forwarded');
  expect(restoreAddress(forwarded).url).toBe(request.url);
});

test('a second run makes nothing again and keeps the secrets', async () => {
  await runDeploy();
  const before = structuredClone(account);
  const { said } = await runDeploy({ CARTWRIGHT_SECRET: 'x'.repeat(40) });
  expect(account).toEqual(before);
  expect(said).toBe('The playground is at https://cartwright-7x1.pages.dev');
});

const SETTINGS = {
  CARTWRIGHT_ORIGIN: 'https://playground.example.com',
  CARTWRIGHT_MAIL_URL: 'https://mail.example.com/emails',
  CARTWRIGHT_MAIL_FROM: 'playground@example.com',
  CARTWRIGHT_MAIL_KEY: 'mail-key',
  CARTWRIGHT_DAILY_RUNS: '0',
  CARTWRIGHT_RATE_GUEST: '7',
  CARTWRIGHT_RATE_STORE: '0',
};
const limitsOf = ({ ratelimits }) => Object.fromEntries(ratelimits.map(({ name, simple }) => [name, simple.limit]));

test('a run keeps the settings that are left out or blank, and changes those that are given', async () => {
  const first = await runDeploy(SETTINGS);
  const { secrets } = structuredClone(account);
  const { worker, said } = await runDeploy({ CARTWRIGHT_MAIL_URL: '', CARTWRIGHT_DAILY_RUNS: '5' });
  expect(worker.vars).toEqual({ ...first.worker.vars, CARTWRIGHT_DAILY_RUNS: '5' });
  expect(limitsOf(worker)).toEqual({ RATE_GUEST: 7, RATE_CALLER: 1200, RATE_SIGN_IN: 20 });
  expect(account.secrets).toEqual(secrets);
  expect(said).toMatch(/^Keeping .*CARTWRIGHT_MAIL_URL.*CARTWRIGHT_MAIL_KEY.*\n.* at https:..playground.example.com$/);
});

test('a rate limit with no variable is kept too, while an assigned origin follows the account', async () => {
  await runDeploy(SETTINGS);
  account.bindings = account.bindings.filter(({ name }) => name !== 'CARTWRIGHT_RATE_GUEST');
  account.subdomain = 'renamed';
  const { worker } = await runDeploy();
  expect(limitsOf(worker).RATE_GUEST).toBe(7);
  expect(worker.vars.CARTWRIGHT_STORES_ORIGIN).toBe('https://cartwright.renamed.workers.dev');
});

test('--unset returns a variable, a rate limit or a secret to its default, for later runs too', async () => {
  await runDeploy(SETTINGS);
  const { secrets } = structuredClone(account);
  const { said } = await runDeploy({ npm_config_unset: 'CARTWRIGHT_TOKEN' }, [
    ...['--unset', 'CARTWRIGHT_ORIGIN', '--unset', 'cartwright_mail_key'],
    '--unset=CARTWRIGHT_MAIL_URL,CARTWRIGHT_RATE_GUEST,CARTWRIGHT_RATE_STORE',
  ]);
  const { worker } = await runDeploy();
  expect(worker.vars).toEqual({
    CARTWRIGHT_MODE: 'hosted',
    CARTWRIGHT_ORIGIN: 'https://cartwright-7x1.pages.dev',
    CARTWRIGHT_STORES_ORIGIN: 'https://cartwright.acme.workers.dev',
    CARTWRIGHT_MAIL_FROM: 'playground@example.com',
    CARTWRIGHT_DAILY_RUNS: '0',
  });
  expect(limitsOf(worker)).toMatchObject({ RATE_GUEST: 120, RATE_STORE: 300 });
  expect(account.secrets).toEqual({
    CARTWRIGHT_SECRET: secrets.CARTWRIGHT_SECRET,
    CARTWRIGHT_TOKEN: /CARTWRIGHT_TOKEN=(.+)/.exec(said)?.[1],
  });
  expect(account.secrets.CARTWRIGHT_TOKEN).not.toBe(secrets.CARTWRIGHT_TOKEN);
});

test.each([
  [['--unset', 'CARTWRIGHT_MAIL'], 'no such setting'],
  [['--unset', 'CARTWRIGHT_SECRET'], 'stored credentials would no longer open'],
  [['--unset', 'CARTWRIGHT_MAIL_URL'], 'it is also set'],
  [['--unset'], 'Usage: npm run deploy'],
])('%j is refused before the account is touched', async (args, reason) => {
  await expect(runDeploy(SETTINGS, args)).rejects.toThrow(reason);
  expect(api.requests).toEqual([]);
});

test.each(['secrets', 'settings'])('an outage while asking for the %s stops the run, and loses none', async (what) => {
  await runDeploy(SETTINGS);
  account.outage = `/workers/scripts/cartwright/${what}`;
  const before = structuredClone(account);
  await expect(runDeploy()).rejects.toThrow(/answered 500 .* Outage/);
  expect(account).toEqual(before);
});

test('an account whose plan cannot hold an audit is told so before anything is made', async () => {
  account.isPaid = false;
  const before = structuredClone(account);
  await expect(runDeploy()).rejects.toThrow(/Workers Free, which cannot hold an audit.*Workers Paid/);
  expect([account, api.requests.length]).toEqual([before, 1]);
});

test('the Worker may make the requests of a deep audit, and names no flag that its date implies', async () => {
  const { worker } = await runDeploy();
  expect(account.hasPlanCheck).toBe(false);
  expect(worker.limits.subrequests).toBeGreaterThan(DEEP_REQUESTS);
  expect([worker.compatibility_date >= '2026-08-04', worker.compatibility_flags]).toEqual([
    true,
    ['global_fetch_strictly_public'],
  ]);
});

test('a bad setting is named before the account is touched', async () => {
  await expect(runDeploy({ CARTWRIGHT_DAILY_RUNS: 'many' })).rejects.toThrow(
    'CARTWRIGHT_DAILY_RUNS must be a whole number.',
  );
  expect(api.requests).toEqual([]);
});
