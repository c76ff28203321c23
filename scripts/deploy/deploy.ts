import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rateLimitsFor, type WorkerConfig } from '../../cli/serve/worker-config.ts';
import { writePagesProject, writeWorkerConfig } from './bundles.ts';
import type { Account } from './cloudflare.ts';
import {
  databaseName,
  ensureResources,
  PRODUCTION_BRANCH,
  pagesName,
  queueNames,
  type Resources,
} from './resources.ts';
import { deployedVariables, type Variables } from './settings.ts';

export interface Deployment {
  config: WorkerConfig;
  env: NodeJS.ProcessEnv;
  outDir: string;
  wrangler(args: string[]): void;
  say(line: string): void;
}

/** Stands in for the account in a dry run, and when the settings are checked before anything is made. */
const IMAGINED: Resources = {
  databaseId: '00000000-0000-0000-0000-000000000000',
  pagesOrigin: 'https://pages-project.invalid',
  workerOrigin: 'https://worker.invalid',
  secretNames: [],
};

async function prepare(
  { config, env, outDir }: Deployment,
  resources: Resources,
): Promise<Variables & { worker: string; pages: string }> {
  const variables = deployedVariables(env, resources);
  const deployed = {
    databaseId: resources.databaseId,
    vars: variables.plain,
    ratelimits: rateLimitsFor(config, env, true),
  };
  return {
    ...variables,
    worker: writeWorkerConfig(outDir, config, deployed),
    pages: await writePagesProject(outDir, config),
  };
}

/** Prints the plan and builds both bundles, with no login and no request. */
export async function rehearse(deployment: Deployment): Promise<void> {
  const { config, outDir, wrangler, say } = deployment;
  const { worker, pages, secret } = await prepare(deployment, IMAGINED);
  const steps = [
    `Create, if missing, the D1 database "${databaseName(config)}", with read replicas`,
    `Create, if missing, the queues ${queueNames(config).join(', ')}`,
    `Create, if missing, the Pages project "${pagesName(config)}"`,
    'Apply the migrations that the database lacks',
    `Deploy the Worker "${config.name}", setting those of ${Object.keys(secret).join(', ')} that are new`,
    'Publish the UI to Pages, with /api and /profiles forwarded to the Worker',
  ];
  say(['The plan:', ...steps.map((step, index) => `  ${index + 1}. ${step}`)].join('\n'));
  wrangler(['deploy', '--dry-run', '--config', worker, '--outdir', join(outDir, 'worker', 'bundle')]);
  say(`Built the Worker in ${join(outDir, 'worker')} and the Pages project in ${pages}. Nothing was sent.`);
}

/** Every step can be repeated, so a run that was cut short is finished by running it again. */
export async function deploy(deployment: Deployment, logIn: () => Account): Promise<void> {
  const { config, env, wrangler, say } = deployment;
  await prepare(deployment, IMAGINED);
  const { worker, pages, plain, secret } = await prepare(deployment, await ensureResources(logIn(), config));
  wrangler(['d1', 'migrations', 'apply', 'DB', '--remote', '--force', '--config', worker]);

  // Shown before the upload, which can set the secrets and still fail. They cannot be read back.
  for (const [name, value] of Object.entries(secret))
    if (!env[name]) say(`Keep this safe; it is shown once. ${name}=${value}`);
  const folder = mkdtempSync(join(tmpdir(), 'cartwright-secrets-'));
  try {
    const file = join(folder, 'secrets.json');
    writeFileSync(file, JSON.stringify(secret), { mode: 0o600 });
    wrangler(['deploy', '--config', worker, ...(Object.keys(secret).length > 0 ? ['--secrets-file', file] : [])]);
  } finally {
    rmSync(folder, { recursive: true });
  }

  wrangler(['pages', 'deploy', '--cwd', pages, '--branch', PRODUCTION_BRANCH, '--commit-dirty=true']);
  say(`The playground is at ${plain.CARTWRIGHT_ORIGIN}`);
}
