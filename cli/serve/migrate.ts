import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Miniflare } from 'miniflare';
import { RequestError } from '../../workers/core/request-error.ts';

type Database = Awaited<ReturnType<Miniflare['getD1Database']>>;

/** Applies each new migration atomically, noting it in the same table as `wrangler d1 migrations apply` does. */
export async function migrate(db: Database, folder: string): Promise<void> {
  const [, listed] = await db.batch<{ name: string }>([
    db.prepare(
      'create table if not exists d1_migrations (id integer primary key autoincrement, name text unique, applied_at timestamp default current_timestamp not null)',
    ),
    db.prepare('select name from d1_migrations'),
  ]);
  const applied: string[] = listed?.results.map((row: { name: string }) => row.name) ?? [];
  const known = readdirSync(folder)
    .filter((name) => name.endsWith('.sql'))
    .sort();
  const unknown = applied.find((name) => !known.includes(name));
  if (unknown) {
    const detail = `The data folder was written by a later release (it has the migration ${unknown}). Upgrade Cartwright, or set CARTWRIGHT_DATA_DIR to another folder.`;
    throw new RequestError(400, 'data_too_new', detail);
  }
  for (const name of known.filter((file) => !applied.includes(file))) {
    const statements = readFileSync(join(folder, name), 'utf8').split('--> statement-breakpoint');
    await db.batch([
      ...statements.map((statement) => db.prepare(statement)),
      db.prepare('insert into d1_migrations (name) values (?)').bind(name),
    ]);
  }
}
