import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Mode } from '../../workers/core/environment.ts';
import { settingsOf } from '../../workers/runtime/settings.ts';
import { createBridge } from './bridge.ts';
import { findChrome, prepareBrowserBinding } from './chrome.ts';
import { dataFolderOr, takeDataFolder } from './data-folder.ts';
import { InFlight } from './in-flight.ts';
import { openLocalStoreAccess } from './local-stores.ts';
import { migrate } from './migrate.ts';
import { assetOptions, workerOptions } from './miniflare-options.ts';
import { choosePort } from './port.ts';
import { reapChildrenAfterUs } from './reaper.ts';
import { keptSecrets } from './secrets.ts';

const TICK_MS = 60_000;

export interface LaunchOptions {
  /** The folder of built files. */
  dist: string;
  defaultDataDir: string;
}

export interface Running {
  url: string;
  mode: Mode;
  token: string;
  dataDir: string;
  inFlight: InFlight;
  stop(): Promise<void>;
}

/** Starts the built Worker on workerd, with D1 and the Durable Objects on disk, and ticks its cron. */
export async function launch({ dist, defaultDataDir }: LaunchOptions): Promise<Running> {
  const port = await choosePort(process.env.PORT);
  const dataDir = dataFolderOr(defaultDataDir);
  takeDataFolder(dataDir, port);
  migrate(dataDir, join(dist, 'migrations'));
  const chrome = findChrome();
  const localStores = await openLocalStoreAccess(process.env, port);
  const variables = {
    CARTWRIGHT_MODE: 'local',
    CARTWRIGHT_STARTED_AT: new Date().toISOString(),
    CARTWRIGHT_ORIGIN: `http://localhost:${port}`,
    CARTWRIGHT_STORES_ORIGIN: `http://stores.localhost:${port}`,
    ...(!chrome && { CARTWRIGHT_BROWSER_MISSING: 'true' }),
    ...keptSecrets(dataDir),
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name, value]) => name.startsWith('CARTWRIGHT_') && value),
    ),
    ...localStores.variables,
  };
  const { CARTWRIGHT_MODE: mode, CARTWRIGHT_ORIGIN: url } = settingsOf(variables);

  reapChildrenAfterUs();
  Object.assign(process.env, prepareBrowserBinding(join(dataDir, 'cache'), chrome));
  // Importing it would have Node scan its 4 MB for export names.
  const { Miniflare, convertV4MiniflareOptions }: typeof import('miniflare') = createRequire(import.meta.url)(
    'miniflare',
  );
  const assets = assetOptions(dist);
  const inFlight = new InFlight();
  const serviceBindings = {
    ASSETS: assets.name,
    LAUNCHER: { node: createBridge(localStores.send, inFlight) },
  };
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      workers: [
        { ...workerOptions(dist, process.env, mode === 'hosted'), bindings: variables, serviceBindings },
        assets,
      ],
      host: '127.0.0.1',
      port,
      cf: false,
      resourcePersistencePath: join(dataDir, 'v3'),
      unsafeTriggerHandlers: true,
    }),
  );
  await miniflare.ready;

  const tick = (): Promise<unknown> =>
    miniflare
      .dispatchFetch(`http://127.0.0.1:${port}/cdn-cgi/local/scheduled?cron=*+*+*+*+*`)
      .then((response) => response.text())
      .catch((error) => console.error(`The scheduled tick failed: ${error}`));
  const ticker = setInterval(tick, TICK_MS);
  void tick();

  const stop = (): Promise<void> => {
    clearInterval(ticker);
    localStores.close();
    return miniflare.dispose();
  };
  return { url, mode, token: variables.CARTWRIGHT_TOKEN, dataDir, inFlight, stop };
}
