import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';

/** Every row of every table in a stopped app's D1 and Durable Objects, as `folder table: values`. */
export function storedRows(dataDir: string): string[] {
  const files = readdirSync(dataDir, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.sqlite'));
  return files.flatMap((file) => {
    const db = new DatabaseSync(join(dataDir, file), { readBigInts: true });
    const tables = db.prepare("select name from sqlite_master where type = 'table'").all();
    const text = (value: unknown) =>
      value instanceof Uint8Array ? Buffer.from(value).toString('latin1') : String(value);
    const rows = tables.flatMap(({ name }) =>
      db
        .prepare(`select * from "${name}"`)
        .all()
        .map((row) => `${join(file, '..')} ${name}: ${Object.values(row).map(text).join(' ')}`),
    );
    db.close();
    return rows;
  });
}
