import type { WorkerConfig } from '../../cli/serve/worker-config.ts';
import { type Account, deployError } from './cloudflare.ts';

export const PRODUCTION_BRANCH = 'main';

/** One of the deployed Worker's variables (`text` or `json`), rate limits (`simple`) or other bindings. */
interface Binding {
  name: string;
  text?: string;
  json?: unknown;
  simple?: { limit: number };
}

/** What the account has for us, once everything that was missing has been made. */
export interface Resources {
  databaseId: string;
  pagesOrigin: string;
  workerOrigin: string;
  secretNames: string[];
  bindings: Binding[];
}

export function queueNames({ queues }: WorkerConfig): string[] {
  const consumed = queues?.consumers.flatMap(({ queue, dead_letter_queue }) => [queue, dead_letter_queue ?? queue]);
  return [...new Set([...(queues?.producers.map(({ queue }) => queue) ?? []), ...(consumed ?? [])])];
}

export function databaseName(config: WorkerConfig): string {
  return config.d1_databases[0]?.database_name ?? config.name;
}

/** Not the Worker's own name, or wrangler could not run the two together locally. */
export function pagesName(config: WorkerConfig): string {
  return `${config.name}-playground`;
}

export async function ensureResources(account: Account, config: WorkerConfig): Promise<Resources> {
  const workers = await account.find<{ subdomain: string }>('/workers/subdomain');
  if (!workers) {
    throw deployError(
      'This account has no workers.dev subdomain yet. Open "Workers & Pages" in the dashboard once to get one.',
    );
  }
  const databaseId = await ensureDatabase(account, databaseName(config));
  for (const queue_name of queueNames(config)) {
    const found = await account.find<{ queue_name: string }[]>(`/queues?name=${queue_name}`);
    if (!found?.some((queue) => queue.queue_name === queue_name)) await account.send('POST', '/queues', { queue_name });
  }
  type Project = { subdomain: string };
  const project =
    (await account.find<Project>(`/pages/projects/${pagesName(config)}`)) ??
    (await account.send<Project>('POST', '/pages/projects', {
      name: pagesName(config),
      production_branch: PRODUCTION_BRANCH,
    }));
  const secrets = await account.find<{ name: string }[]>(`/workers/scripts/${config.name}/secrets`);
  const settings = await account.find<{ bindings?: Binding[] }>(`/workers/scripts/${config.name}/settings`);
  return {
    databaseId,
    pagesOrigin: `https://${project.subdomain}`,
    workerOrigin: `https://${config.name}.${workers.subdomain}.workers.dev`,
    secretNames: secrets?.map(({ name }) => name) ?? [],
    bindings: settings?.bindings ?? [],
  };
}

export async function findDatabase(account: Account, name: string): Promise<string | undefined> {
  // The filter matches parts of names too.
  const similar = await account.find<{ uuid: string; name: string }[]>(`/d1/database?name=${name}&per_page=100`);
  return similar?.find((database) => database.name === name)?.uuid;
}

export async function ensureDatabase(account: Account, name: string): Promise<string> {
  const uuid =
    (await findDatabase(account, name)) ??
    (await account.send<{ uuid: string }>('POST', '/d1/database', { name })).uuid;
  await account.send('PUT', `/d1/database/${uuid}`, { read_replication: { mode: 'auto' } });
  return uuid;
}
