import { cpSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { join, sep } from 'node:path';
import { lockDataFolder } from '../../cli/serve/data-folder.ts';
import { backupError, scratchBeside } from './files.ts';

/** The key to stored credentials, then D1 and every Durable Object. The rest of a data folder is made anew. */
const KEPT = ['secrets.json', 'v3'];

function copyData(from: string, to: string): void {
  if (!KEPT.every((name) => existsSync(join(from, name))))
    throw backupError(`${from} is neither a data folder nor a backup of one. A deployment's needs --remote.`);
  for (const name of KEPT) cpSync(join(from, name), join(to, name), { recursive: true });
}

/** Only a stopped Cartwright's databases agree with each other. */
export function backUpFolder(dataDir: string, target: string): string {
  if (target.startsWith(dataDir + sep)) throw backupError('Keep the backup outside the data folder.');
  if (existsSync(dataDir)) lockDataFolder(dataDir, 'Stop it first.');
  const { folder, remove } = scratchBeside(target);
  try {
    copyData(dataDir, folder);
    renameSync(folder, target);
  } finally {
    remove();
  }
  return `Copied ${dataDir} to ${target}. It holds the key to your stored credentials, so keep it private.`;
}

export function restoreFolder(dataDir: string, source: string): string {
  if (existsSync(join(dataDir, 'v3')))
    throw backupError(`${dataDir} already holds data. Move it away, or set CARTWRIGHT_DATA_DIR to another folder.`);
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  lockDataFolder(dataDir, 'Stop it first.');
  const { folder, remove } = scratchBeside(join(dataDir, 'v3'));
  try {
    copyData(source, folder);
    for (const name of KEPT) renameSync(join(folder, name), join(dataDir, name));
  } finally {
    remove();
  }
  return `Restored ${dataDir}. Start Cartwright with npm start.`;
}
