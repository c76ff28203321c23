import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readWorkerConfig } from '../cli/serve/worker-config.ts';
import { Refusal } from '../workers/core/refusal.ts';
import { buildStale } from './build/index.ts';
import { deployError } from './deploy/cloudflare.ts';
import { deploy, rehearse } from './deploy/deploy.ts';
import { logIn, wrangler } from './deploy/wrangler.ts';
import { dist, root } from './paths.ts';

try {
  const args = process.argv.slice(2);
  const unknown = args.find((arg) => arg !== '--dry-run');
  if (unknown) throw deployError(`Unknown option ${unknown}. Usage: npm run deploy [-- --dry-run]`);
  // In `npm run deploy --dry-run`, npm takes the flag for its own and passes it on only as this variable.
  const dryRun = args.length > 0 || process.env.npm_config_dry_run === 'true';

  const settingsFile = join(root, 'deploy.env');
  if (existsSync(settingsFile)) process.loadEnvFile(settingsFile);
  await buildStale(['worker', 'web']);
  const deployment = {
    config: readWorkerConfig(dist),
    env: process.env,
    outDir: join(dist, 'deploy'),
    wrangler,
    say: console.log,
  };
  await (dryRun ? rehearse(deployment) : deploy(deployment, logIn));
} catch (error) {
  if (!(error instanceof Refusal)) throw error;
  console.error(`The deployment stopped. ${error.message}`);
  process.exit(1);
}
