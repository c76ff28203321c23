import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { V4WorkerOptions } from 'miniflare';
import { rateLimitsFor, readWorkerConfig } from './worker-config.ts';

/** wrangler.toml in Miniflare's terms, so that the bindings are declared once for every way of running. */
export function workerOptions(dist: string, env: NodeJS.ProcessEnv, hosted: boolean): V4WorkerOptions {
  const config = readWorkerConfig(dist);
  const modulesRoot = join(dist, 'worker');
  const chunks = readdirSync(modulesRoot).filter((file) => file !== 'index.js');
  return {
    name: config.name,
    modulesRoot,
    modules: ['index.js', ...chunks].map((file) => ({ type: 'ESModule', path: join(modulesRoot, file) })),
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags,
    browserRendering: config.browser,
    d1Databases: Object.fromEntries(config.d1_databases.map(({ binding }) => [binding, binding])),
    durableObjects: Object.fromEntries(
      config.durable_objects.bindings.map(({ name, class_name }) => [name, { className: class_name, useSQLite: true }]),
    ),
    ratelimits: Object.fromEntries(rateLimitsFor(config, env, hosted).map(({ name, ...rate }) => [name, rate])),
    queueProducers: Object.fromEntries(config.queues?.producers.map(({ binding, queue }) => [binding, queue]) ?? []),
    queueConsumers: Object.fromEntries(
      config.queues?.consumers.map((consumer) => [
        consumer.queue,
        {
          maxBatchSize: consumer.max_batch_size,
          maxBatchTimeout: consumer.max_batch_timeout,
          maxRetries: consumer.max_retries,
          retryDelay: consumer.retry_delay,
          deadLetterQueue: consumer.dead_letter_queue,
        },
      ]) ?? [],
    ),
  };
}

/** The UI's files as a Worker of their own. On ours, Miniflare would put two more Workers in front of every request. */
export function assetOptions(dist: string): V4WorkerOptions & { name: string } {
  return {
    name: 'assets',
    modules: true,
    script: 'export default {};',
    compatibilityDate: readWorkerConfig(dist).compatibility_date,
    assets: { directory: join(dist, 'web'), assetConfig: { not_found_handling: 'single-page-application' } },
  };
}
