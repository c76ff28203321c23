import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { RequestError } from '../../workers/core/request-error.ts';

export function backupError(detail: string): RequestError {
  return new RequestError(400, 'backup_failed', detail);
}

/** A private folder on the same disk as `path`, so that what is made in it appears there whole or not at all. */
export function scratchBeside(path: string): { folder: string; remove(): void } {
  mkdirSync(dirname(path), { recursive: true });
  const folder = mkdtempSync(join(dirname(path), '.cartwright-'));
  return { folder, remove: () => rmSync(folder, { recursive: true, force: true }) };
}
