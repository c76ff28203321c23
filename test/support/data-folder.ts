import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

/** Visits every table in a stopped app's D1 and Durable Objects. */
function eachTable<Item>(dataDir: string, visit: (db: DatabaseSync, table: string, file: string) => Item[]): Item[] {
  const files = readdirSync(dataDir, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.sqlite'));
  return files.flatMap((file) => {
    const db = new DatabaseSync(join(dataDir, file), { readBigInts: true });
    const tables = db.prepare("select name from sqlite_master where type = 'table'").all();
    const items = tables.flatMap(({ name }) => visit(db, String(name), file));
    db.close();
    return items;
  });
}

/** Every row, as `folder table: values`. */
export function storedRows(dataDir: string): string[] {
  const text = (value: unknown) =>
    value instanceof Uint8Array ? Buffer.from(value).toString('latin1') : String(value);
  return eachTable(dataDir, (db, table, file) =>
    db
      .prepare(`select * from "${table}"`)
      .all()
      .map((row) => `${join(file, '..')} ${table}: ${Object.values(row).map(text).join(' ')}`),
  );
}

/** Runs statements on a stopped app's D1. */
export function changeDatabase(dataDir: string, statements: string) {
  eachTable(dataDir, (db, table) => (table === 'd1_migrations' ? [db.exec(statements)] : []));
}

/** Adds to every cell that holds a time, so that retention does not empty an old folder as soon as it is opened. */
export function moveTimes(dataDir: string, ms: number) {
  const moves = (cell: string) => [
    [`strftime('%Y-%m-%dT%H:%M:%fZ', ${cell}, '${ms / 1000} seconds')`, `${cell} like '20__-__-__T__:__:__.___Z'`],
    [`${cell} + ${ms}`, `typeof(${cell}) = 'integer' and ${cell} between 1e12 and 1e13`],
    // The runtime keeps alarms in nanoseconds.
    [`${cell} + ${ms} * 1000000`, `typeof(${cell}) = 'integer' and ${cell} > 1e18`],
  ];
  eachTable(dataDir, (db, table) => {
    const columns = db.prepare('select name from pragma_table_info(?)').all(table);
    return columns.flatMap(({ name }) =>
      moves(`"${name}"`).map(([to, when]) => db.exec(`update "${table}" set "${name}" = ${to} where ${when}`)),
    );
  });
}
