import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readWorkerConfig } from '../cli/serve/worker-config.ts';
import { RequestError } from '../workers/core/request-error.ts';
import { buildStale } from './build/index.ts';
import { deploy, rehearse } from './deploy/deploy.ts';
import { readOptions } from './deploy/options.ts';
import { logIn, wrangler } from './deploy/wrangler.ts';
import { dist, root } from './paths.ts';

try {
  const { dryRun, unset } = readOptions(process.argv.slice(2), process.env);
  const settingsFile = join(root, 'deploy.env');
  if (existsSync(settingsFile)) process.loadEnvFile(settingsFile);
  await buildStale(['worker', 'web']);
  const deployment = {
    config: readWorkerConfig(dist),
    env: process.env,
    unset,
    outDir: join(dist, 'deploy'),
    wrangler,
    say: console.log,
  };
  await (dryRun ? rehearse(deployment) : deploy(deployment, logIn));
} catch (error) {
  if (!(error instanceof RequestError)) throw error;
  console.error(`The deployment stopped. ${error.message}`);
  process.exit(1);
}
