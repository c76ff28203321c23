import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { readWorkerConfig } from '../../cli/serve/worker-config.ts';
import { openAccount } from '../../scripts/deploy/cloudflare.ts';
import { deploy } from '../../scripts/deploy/deploy.ts';
import { queueNames } from '../../scripts/deploy/resources.ts';
import { dist } from '../../scripts/paths.ts';
import { restoreAddress } from '../../workers/api/http/forwarding.ts';
import { startServer } from '../support/server.ts';

// The deployment's own decisions, against a stand-in for the few calls that it makes to Cloudflare's API.

function emptyAccount() {
  return {
    databases: [{ name: 'cartwright-old', uuid: 'old' }],
    queues: [],
    projects: [],
    secrets: undefined,
    outage: '',
  };
}

let account: ReturnType<typeof emptyAccount>;
let api: Awaited<ReturnType<typeof startServer>>;
let outDir: string;

function answer({ method, path, json }) {
  const add = (list, item) => list[list.push(item) - 1];
  const routes = {
    'GET /workers/subdomain': () => ({ subdomain: 'acme' }),
    'GET /d1/database': () => account.databases,
    'POST /d1/database': () => add(account.databases, { ...json, uuid: 'new' }),
    'PUT /d1/database/new': () => json,
    'GET /queues': () => account.queues,
    'POST /queues': () => add(account.queues, json),
    'GET /pages/projects/cartwright-playground': () => account.projects[0],
    'POST /pages/projects': () => add(account.projects, { subdomain: 'cartwright-7x1.pages.dev' }),
    'GET /workers/scripts/cartwright/secrets': () =>
      account.secrets && Object.keys(account.secrets).map((name) => ({ name })),
  };
  if (path === account.outage) return Response.json({ errors: [{ code: 1, message: 'Outage' }] }, { status: 500 });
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

async function runDeploy(env = {}) {
  const commands: string[] = [];
  const said: string[] = [];
  function wrangler(args: string[]) {
    commands.push(args.slice(0, args[0] === 'deploy' ? 1 : 2).join(' '));
    const flag = args.indexOf('--secrets-file');
    if (flag !== -1) account.secrets = { ...account.secrets, ...JSON.parse(readFileSync(args[flag + 1], 'utf8')) };
  }
  const config = readWorkerConfig(dist);
  await deploy({ config, env, outDir, wrangler, say: (line) => said.push(line) }, () => openAccount(api.origin, {}));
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

test('an outage while asking for the secrets stops the run, rather than replacing them', async () => {
  await runDeploy();
  const { secrets } = structuredClone(account);
  account.outage = '/workers/scripts/cartwright/secrets';
  await expect(runDeploy()).rejects.toThrow(/answered 500 .* Outage/);
  expect(account.secrets).toEqual(secrets);
});

test('a bad setting is named before the account is touched', async () => {
  await expect(runDeploy({ CARTWRIGHT_DAILY_RUNS: 'many' })).rejects.toThrow(
    'CARTWRIGHT_DAILY_RUNS must be a whole number.',
  );
  expect(api.requests).toEqual([]);
});
