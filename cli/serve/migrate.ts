import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { RequestError } from '../../workers/core/request-error.ts';
import { loadSqlite } from './data-folder.ts';

/** Miniflare derives the name from the binding's, `DB`. */
const D1_FILE =
  'v3/d1/miniflare-D1DatabaseObject/e7352547963de7050bd7d94658afc4fe78b61811b7815da12d90be8e863abf4d.sqlite';

/** The migrations that a database lacks, and one that it has and this release does not know. */
export function compareMigrations(db: DatabaseSync, folder: string): { pending: string[]; unknown?: string } {
  const applied = db
    .prepare('select name from d1_migrations')
    .all()
    .map(({ name }) => String(name));
  const known = readdirSync(folder).filter((name) => name.endsWith('.sql'));
  return {
    pending: known.filter((name) => !applied.includes(name)).sort(),
    unknown: applied.find((name) => !known.includes(name)),
  };
}

/**
 * Applies each new migration atomically, noting it in the same table as `wrangler d1 migrations apply` does. It works on
 * D1's file before workerd starts, because workerd fires overdue alarms as soon as it does.
 */
export function migrate(dataDir: string, folder: string): void {
  const file = join(dataDir, D1_FILE);
  mkdirSync(dirname(file), { recursive: true });
  const db = new (loadSqlite().DatabaseSync)(file, { timeout: 2000 });
  try {
    db.exec(`pragma journal_mode = wal; create table if not exists d1_migrations
      (id integer primary key autoincrement, name text unique, applied_at timestamp default current_timestamp not null)`);
    const { pending, unknown } = compareMigrations(db, folder);
    if (unknown) {
      const detail = `The data folder was written by a later release (it has the migration ${unknown}). Upgrade Cartwright, or set CARTWRIGHT_DATA_DIR to another folder.`;
      throw new RequestError(400, 'data_too_new', detail);
    }
    for (const name of pending) {
      db.exec(`begin; ${readFileSync(join(folder, name), 'utf8')}`);
      db.prepare('insert into d1_migrations (name) values (?)').run(name);
      db.exec('commit');
    }
  } finally {
    db.close();
  }
}
