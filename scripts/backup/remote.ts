import { appendFileSync, chmodSync, createWriteStream, renameSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { compareMigrations } from '../../cli/serve/migrate.ts';
import type { WorkerConfig } from '../../cli/serve/worker-config.ts';
import type { Account } from '../deploy/cloudflare.ts';
import { databaseName, ensureDatabase, findDatabase } from '../deploy/resources.ts';
import { root } from '../paths.ts';
import { importStatements, loadDump, textLiteral } from './dump.ts';
import { backupError, scratchBeside } from './files.ts';

/** Their rows only list what Durable Objects hold. A session's runs go with it. */
const LISTINGS = ['sessions', 'audits', 'evaluations'];

interface Deployment {
  config: WorkerConfig;
  account: Account;
  wrangler(args: string[]): void;
}

async function query<Row>(account: Account, databaseId: string, sql: string): Promise<Row[]> {
  const [answer] = await account.send<{ results: Row[] }[]>('POST', `/d1/database/${databaseId}/query`, { sql });
  return answer?.results ?? [];
}

/** Tells wrangler which database `DB` is. Returns the arguments that name it. */
function remoteDatabase(folder: string, config: WorkerConfig, database_id: string): string[] {
  const file = join(folder, 'wrangler.json');
  const database = { binding: 'DB', database_name: databaseName(config), database_id };
  writeFileSync(file, JSON.stringify({ name: config.name, d1_databases: [database] }));
  return ['DB', '--remote', '--config', file];
}

/** An export writes a line end as `\n`, so in text of several lines a `\n` that was typed would come back as one. */
async function exactScenarios(account: Account, databaseId: string): Promise<string> {
  const sql = String.raw`select * from monitors where instr(scenario, '\')`;
  const hasScenarios = await query(
    account,
    databaseId,
    "select 1 from d1_migrations where name like '%monitor_scenarios%'",
  );
  const rows = hasScenarios[0] ? await query<{ id: string; scenario: string }>(account, databaseId, sql) : [];
  return rows
    .map(
      ({ id, scenario }) => `\nUPDATE monitors SET scenario = ${textLiteral(scenario)} WHERE id = ${textLiteral(id)};`,
    )
    .join('');
}

export async function backUpDatabase({ config, account, wrangler }: Deployment, target: string): Promise<string> {
  const databaseId = await findDatabase(account, databaseName(config));
  if (!databaseId) throw backupError(`This account has no D1 database "${databaseName(config)}".`);
  const { folder, remove } = scratchBeside(target);
  try {
    const dump = join(folder, 'export.sql');
    wrangler(['d1', 'export', ...remoteDatabase(folder, config, databaseId), '--output', dump]);
    appendFileSync(dump, await exactScenarios(account, databaseId));
    (await loadDump(dump, join(folder, 'check.sqlite'))).close();
    chmodSync(dump, 0o600);
    renameSync(dump, target);
  } finally {
    remove();
  }
  return `Saved D1 to ${target}. It holds no session, run or audit, and not CARTWRIGHT_SECRET: keep that with it.`;
}

export async function restoreDatabase({ config, account, wrangler }: Deployment, source: string): Promise<string> {
  const name = databaseName(config);
  const { folder, remove } = scratchBeside(join(tmpdir(), name));
  try {
    const db = await loadDump(source, join(folder, 'backup.sqlite'));
    const file = join(folder, 'import.sql');
    const { unknown } = compareMigrations(db, join(root, 'migrations'));
    if (unknown)
      throw backupError(`The backup is from a later release (it has the migration ${unknown}). Upgrade first.`);
    // Durable Objects belong to their Worker.
    const hasObjects = await account.find(`/workers/scripts/${config.name}/settings`);
    const isTable = db.prepare("select 1 from sqlite_schema where type = 'table' and name = ?");
    db.exec('pragma foreign_keys = on');
    for (const table of hasObjects ? [] : LISTINGS) if (isTable.get(table)) db.exec(`delete from ${table}`);
    await pipeline(importStatements(db), createWriteStream(file)).finally(() => db.close());

    const databaseId = await ensureDatabase(account, name);
    if ((await query(account, databaseId, "select 1 from sqlite_master where name = 'd1_migrations'"))[0]) {
      const advice = `To replace it, back it up, run "npx wrangler d1 delete ${name}", and restore again.`;
      throw backupError(`The D1 database "${name}" is not empty, and was left as it is. ${advice}`);
    }
    wrangler(['d1', 'execute', ...remoteDatabase(folder, config, databaseId), '--file', file, '--yes']);
    const secret = hasObjects ? '' : 'put the old CARTWRIGHT_SECRET in deploy.env, and ';
    return `Restored the D1 database "${name}". Now ${secret}run npm run deploy.`;
  } finally {
    remove();
  }
}
