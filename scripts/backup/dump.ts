import { createReadStream } from 'node:fs';
import type { DatabaseSync, SQLOutputValue } from 'node:sqlite';
import { loadSqlite } from '../../cli/serve/data-folder.ts';
import { backupError } from './files.ts';

// D1 cannot import its own export: that fills each table before the next exists, though its rows may refer to that one,
// and writes a row as one statement, though a statement may have 100 KB and a row 2 MB.

/** Characters. At four bytes or eight hex digits each, a piece stays under 100 KB, and so does a row of short values. */
const PIECE = /.{1,12000}/gsu;
const SHORT = 400;

/** A dump has a semicolon at the end of a line only at the end of a statement: it escapes the line ends in text. */
async function* statementsIn(file: string): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of createReadStream(file, { encoding: 'utf8', highWaterMark: 1 << 20 })) {
    const parts = (rest + chunk).replace(/^\uFEFF/, '').split(/;\r?\n/);
    rest = parts.pop() ?? '';
    yield* parts;
  }
  yield rest;
}

/** Loads the output of `wrangler d1 export` into a new SQLite file, and refuses one that is not whole. */
export async function loadDump(dump: string, file: string): Promise<DatabaseSync> {
  const db = new (loadSqlite().DatabaseSync)(file, { enableForeignKeyConstraints: false });
  try {
    db.exec('begin');
    for await (const statement of statementsIn(dump)) db.exec(statement.replaceAll('\0', "'||char(0)||'"));
    db.exec('commit');
    // The indexes come last.
    const ends = db.prepare(
      "select 1 from sqlite_schema where name = 'd1_migrations' or (type = 'index' and sql not null)",
    );
    if (ends.all().length < 2 || db.prepare('pragma foreign_key_check').get()) throw new Error('parts are missing');
    return db;
  } catch (error) {
    db.close();
    throw backupError(`${dump} is not a whole export of Cartwright's database (${(error as Error).message}).`);
  }
}

function tablesParentsFirst(db: DatabaseSync): string[] {
  const ordered = new Set<string>();
  const add = (table: string, children: string[]): void => {
    const parents = db.prepare('select "table" from pragma_foreign_key_list(?)').all(table);
    for (const parent of parents.map((row) => String(row.table)))
      if (!children.includes(parent)) add(parent, [...children, table]);
    ordered.add(table);
  };
  const tables = db.prepare("select name from sqlite_schema where type = 'table' and name not like 'sqlite%'").all();
  for (const { name } of tables) add(String(name), []);
  return [...ordered];
}

export function textLiteral(text: string): string {
  return /[\0\r\n]/.test(text)
    ? `cast(x'${Buffer.from(text).toString('hex')}' as text)`
    : `'${text.replaceAll("'", "''")}'`;
}

function literal(value: SQLOutputValue): string {
  if (value instanceof Uint8Array) return `x'${Buffer.from(value).toString('hex')}'`;
  return typeof value === 'string' ? textLiteral(value) : String(value);
}

function* rowStatements(db: DatabaseSync, table: string): Generator<string> {
  const columns = db.prepare('select name from pragma_table_info(?)').all(table);
  const names = columns.map(({ name }) => `"${name}"`);
  // Text is read as bytes, since Node would end it at a zero.
  const cells = names.map(
    (name) => `typeof(${name}) = 'text', iif(typeof(${name}) = 'text', cast(${name} as blob), ${name})`,
  );
  const select = db.prepare(`select ${cells} from "${table}"`);
  select.setReadBigInts(true);
  select.setReturnArrays(true);
  for (const row of select.iterate() as Iterable<unknown> as Iterable<SQLOutputValue[]>) {
    const values = names.map((_, index) => {
      const value = row[2 * index + 1] ?? null;
      return row[2 * index] ? Buffer.from((value ?? []) as Uint8Array).toString() : value;
    });
    const isLong = (value: SQLOutputValue): value is string => typeof value === 'string' && value.length > SHORT;
    yield `insert into "${table}" (${names}) values (${values.map((value) => literal(isLong(value) ? '' : value))});\n`;
    for (const [index, value] of values.entries()) {
      for (const piece of (isLong(value) && value.match(PIECE)) || []) {
        const newest = `rowid = (select max(rowid) from "${table}")`;
        yield `update "${table}" set ${names[index]} = ${names[index]} || ${textLiteral(piece)} where ${newest};\n`;
      }
    }
  }
}

/** The database as statements that D1 takes, in an order that it takes. */
export function* importStatements(db: DatabaseSync): Generator<string> {
  const schema =
    "select sql from sqlite_schema where sql not null and name not like 'sqlite%' order by type != 'table'";
  for (const { sql } of db.prepare(schema).all()) yield `${sql};\n`;
  for (const table of tablesParentsFirst(db)) yield* rowStatements(db, table);
}
