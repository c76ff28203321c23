import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { dataFolderOr } from '../cli/serve/data-folder.ts';
import { readWorkerConfig } from '../cli/serve/worker-config.ts';
import { RequestError } from '../workers/core/request-error.ts';
import { backupError } from './backup/files.ts';
import { backUpFolder, restoreFolder } from './backup/local.ts';
import { backUpDatabase, restoreDatabase } from './backup/remote.ts';
import { buildStale } from './build/index.ts';
import { logIn, wrangler } from './deploy/wrangler.ts';
import { dist, root } from './paths.ts';

const [action = 'backup', ...args] = process.argv.slice(2);
const { values, positionals } = parseArgs({ args, strict: false });
const { remote = process.env.npm_config_remote, ...unknown } = values;

try {
  if (!positionals[0] || positionals.length > 1 || Object.keys(unknown).length > 0)
    throw backupError(`Usage: npm run ${action} -- FOLDER, or npm run ${action} -- --remote FILE`);
  const path = resolve(process.env.INIT_CWD ?? '.', positionals[0]);
  if (action === 'restore' && !existsSync(path)) throw backupError(`${path} does not exist.`);
  if (action === 'backup' && existsSync(path)) throw backupError(`${path} already exists. Give a new name.`);
  if (remote) {
    if (existsSync(join(root, 'deploy.env'))) process.loadEnvFile(join(root, 'deploy.env'));
    await buildStale(['worker']);
    const deployment = { config: readWorkerConfig(dist), account: logIn(), wrangler };
    console.log(await (action === 'backup' ? backUpDatabase : restoreDatabase)(deployment, path));
  } else {
    console.log((action === 'backup' ? backUpFolder : restoreFolder)(dataFolderOr(join(root, '.cartwright')), path));
  }
} catch (error) {
  if (!(error instanceof RequestError)) throw error;
  console.error(`The ${action} stopped. ${error.message}`);
  process.exit(1);
}
