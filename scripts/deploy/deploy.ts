import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writePagesProject, writeWorkerConfig } from './bundles.ts';
import type { Account } from './cloudflare.ts';
import { checkPlan } from './plan.ts';
import {
  databaseName,
  ensureResources,
  PRODUCTION_BRANCH,
  pagesName,
  queueNames,
  type Resources,
} from './resources.ts';
import { deployedVariables, type RequestedSettings, type Variables } from './settings.ts';

export interface Deployment extends RequestedSettings {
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
  bindings: [],
};

async function prepare(
  deployment: Deployment,
  resources: Resources,
): Promise<Variables & { worker: string; pages: string }> {
  const { config, outDir } = deployment;
  const variables = deployedVariables(deployment, resources);
  const deployed = { databaseId: resources.databaseId, vars: variables.plain, ratelimits: variables.ratelimits };
  return {
    ...variables,
    worker: writeWorkerConfig(outDir, config, deployed),
    pages: await writePagesProject(outDir, config),
  };
}

/** Prints the plan and builds both bundles, with no login and no request. */
export async function rehearse(deployment: Deployment): Promise<void> {
  const { config, unset, outDir, wrangler, say } = deployment;
  const { worker, pages, secret } = await prepare(deployment, IMAGINED);
  const steps = [
    'Check that the account is on Workers Paid, which an audit needs',
    `Create, if missing, the D1 database "${databaseName(config)}", with read replicas`,
    `Create, if missing, the queues ${queueNames(config).join(', ')}`,
    `Create, if missing, the Pages project "${pagesName(config)}"`,
    'Apply the migrations that the database lacks',
    `Deploy the Worker "${config.name}", setting those of ${Object.keys(secret).join(', ')} that are new`,
    `Keep the Worker's settings that are not given here${unset.length > 0 ? `, except ${unset.join(', ')}` : ''}`,
    'Publish the UI to Pages, with /api, /mcp and /profiles forwarded to the Worker',
  ];
  say(['The plan:', ...steps.map((step, index) => `  ${index + 1}. ${step}`)].join('\n'));
  wrangler(['deploy', '--dry-run', '--config', worker, '--outdir', join(outDir, 'worker', 'bundle')]);
  say(`Built the Worker in ${join(outDir, 'worker')} and the Pages project in ${pages}. Nothing was sent.`);
}

/** Every step can be repeated, so a run that was cut short is finished by running it again. */
export async function deploy(deployment: Deployment, logIn: () => Account): Promise<void> {
  const { config, wrangler, say } = deployment;
  await prepare(deployment, IMAGINED);
  const account = logIn();
  await checkPlan(account, config);
  const prepared = await prepare(deployment, await ensureResources(account, config));
  const { worker, pages, plain, secret, keptNames, generatedNames, secretsToDelete } = prepared;
  if (keptNames.length > 0) say(`Keeping ${keptNames.join(', ')}. To remove one: npm run deploy -- --unset NAME`);
  wrangler(['d1', 'migrations', 'apply', 'DB', '--remote', '--force', '--config', worker]);

  // Shown before the upload, which can set the secrets and still fail. They cannot be read back.
  for (const name of generatedNames) say(`Keep this safe; it is shown once. ${name}=${secret[name]}`);
  const folder = mkdtempSync(join(tmpdir(), 'cartwright-secrets-'));
  try {
    const file = join(folder, 'secrets.json');
    writeFileSync(file, JSON.stringify(secret), { mode: 0o600 });
    wrangler(['deploy', '--config', worker, ...(Object.keys(secret).length > 0 ? ['--secrets-file', file] : [])]);
  } finally {
    rmSync(folder, { recursive: true });
  }
  for (const name of secretsToDelete) await account.send('DELETE', `/workers/scripts/${config.name}/secrets/${name}`);

  wrangler(['pages', 'deploy', '--cwd', pages, '--branch', PRODUCTION_BRANCH, '--commit-dirty=true']);
  say(`The playground is at ${plain.CARTWRIGHT_ORIGIN}`);
}
