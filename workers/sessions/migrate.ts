import { migrate as runMigrations } from 'drizzle-orm/durable-sqlite/migrator';
import m0000 from './migrations/0000_initial.sql?raw';
import m0001 from './migrations/0001_fallback_failures.sql?raw';
import journal from './migrations/meta/_journal.json';
import type { SessionDb } from './schema.ts';

/** False for an id that was never a session, or was deleted. Asking about one must not create storage. */
export function hasTables({ sql }: DurableObjectStorage): boolean {
  return sql.exec("select 1 from sqlite_master where name = 'session'").toArray().length > 0;
}

/** Each object runs those that it lacks when it wakes. They have run on return, and a failure resets the object. */
export function migrate(ctx: DurableObjectState, db: SessionDb): void {
  const outcome = runMigrations(db, { journal, migrations: { m0000, m0001 } });
  void ctx.blockConcurrencyWhile(() => outcome);
}
