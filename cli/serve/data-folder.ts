import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { fromJson, toJson } from '../../workers/core/json-text.ts';
import { RequestError } from '../../workers/core/request-error.ts';

const SQLITE_BUSY = 5;
/** Long enough for a server that was just killed to be gone. */
const WAIT_MS = 2000;

/** Kept until the process ends, since a database that is collected drops its lock. */
const locks = new Map<string, DatabaseSync>();

export function dataFolderOr(usual: string): string {
  return resolve(process.env.INIT_CWD ?? '.', process.env.CARTWRIGHT_DATA_DIR || usual);
}

/** Two runtimes on one folder would each think that they alone hold every Durable Object. */
export function takeDataFolder(dataDir: string, port: number): void {
  lockDataFolder(dataDir, 'Set CARTWRIGHT_DATA_DIR to another folder.', { pid: process.pid, port });
}

/** Keeps every other Cartwright out of the folder for as long as this process lives. */
export function lockDataFolder(dataDir: string, advice: string, holder?: object): void {
  const note = join(dataDir, 'running.json');
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    if (!locks.has(dataDir)) locks.set(dataDir, lockFile(join(dataDir, 'lock')));
    if (holder) writeFileSync(note, toJson(holder));
  } catch (error) {
    const { code, errcode, errstr } = error as { code?: string; errcode?: number; errstr?: string };
    throw errcode === SQLITE_BUSY
      ? new RequestError(409, 'data_in_use', `${dataDir} is in use by ${describeHolder(note)}. ${advice}`)
      : new RequestError(
          400,
          'invalid_setting',
          `${dataDir} cannot be written (${errstr ?? code}). Set CARTWRIGHT_DATA_DIR to another folder.`,
        );
  }
}

/**
 * The system grants a file's lock to one process, and drops it however that process ends. Node can ask for one only
 * through SQLite, where a write transaction that is never finished holds it.
 */
function lockFile(file: string): DatabaseSync {
  const database = new (loadSqlite().DatabaseSync)(file, { timeout: WAIT_MS });
  database.exec('pragma journal_mode = memory; begin immediate');
  return database;
}

/** Without Node's warning that the module is experimental, which a user can do nothing about. */
export function loadSqlite(): typeof import('node:sqlite') {
  const { emitWarning } = process;
  process.emitWarning = (): void => {};
  try {
    return process.getBuiltinModule('node:sqlite');
  } finally {
    process.emitWarning = emitWarning;
  }
}

function describeHolder(note: string): string {
  try {
    return `the Cartwright on port ${fromJson<{ port: number }>(readFileSync(note, 'utf8')).port}`;
  } catch {
    return 'another Cartwright';
  }
}
