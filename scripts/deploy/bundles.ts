import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import type { WorkerConfig } from '../../cli/serve/worker-config.ts';
import { dist, root } from '../paths.ts';
import { pagesName } from './resources.ts';

const FORWARDED_PATHS = ['/api/*', '/profiles/*', '/mcp'];

function writeJson(file: string, value: unknown): void {
  writeFileSync(file, JSON.stringify(value, null, 2));
}

/** wrangler.toml, completed with what only the account and the operator know. Returns the file's path. */
export function writeWorkerConfig(
  outDir: string,
  config: WorkerConfig,
  deployed: { databaseId: string; vars: Record<string, string>; ratelimits: WorkerConfig['ratelimits'] },
): string {
  const file = join(outDir, 'worker', 'wrangler.json');
  mkdirSync(join(outDir, 'worker'), { recursive: true });
  writeJson(file, {
    ...config,
    main: join(dist, 'worker', 'index.js'),
    assets: { ...config.assets, directory: join(dist, 'web') },
    d1_databases: config.d1_databases.map((database) => ({
      ...database,
      database_id: deployed.databaseId,
      migrations_dir: join(root, 'migrations'),
    })),
    ratelimits: deployed.ratelimits,
    vars: deployed.vars,
    // The workers.dev address is the test stores' origin. A preview address would serve the API from a third.
    workers_dev: true,
    preview_urls: false,
  });
  return file;
}

/** The built UI, with a function that hands the API's paths to the Worker. Returns the project's folder. */
export async function writePagesProject(outDir: string, config: WorkerConfig): Promise<string> {
  const project = join(outDir, 'pages');
  const site = join(project, 'site');
  rmSync(project, { recursive: true, force: true });
  cpSync(join(dist, 'web'), site, { recursive: true });
  await esbuild.build({
    entryPoints: [join(root, 'workers', 'pages-forwarder.ts')],
    outfile: join(site, '_worker.js'),
    bundle: true,
    format: 'esm',
  });
  writeJson(join(site, '_routes.json'), { version: 1, include: FORWARDED_PATHS, exclude: [] });
  writeJson(join(project, 'wrangler.json'), {
    name: pagesName(config),
    pages_build_output_dir: 'site',
    compatibility_date: config.compatibility_date,
    services: [{ binding: 'WORKER', service: config.name }],
  });
  return project;
}
