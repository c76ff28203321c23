import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromJson, toJson } from '../../workers/core/json-text.ts';
import { RequestError } from '../../workers/core/request-error.ts';

export interface Secrets {
  CARTWRIGHT_SECRET: string;
  CARTWRIGHT_TOKEN: string;
}

export function generateSecrets(): Secrets {
  return {
    CARTWRIGHT_SECRET: randomBytes(32).toString('base64url'),
    CARTWRIGHT_TOKEN: `cw_${randomBytes(24).toString('base64url')}`,
  };
}

/** The secrets of a data folder that we hold, made on first use. Stored credentials depend on them, so they stay. */
export function keptSecrets(dataDir: string): Secrets {
  const file = join(dataDir, 'secrets.json');
  if (!existsSync(file)) {
    writeFileSync(`${file}.new`, toJson(generateSecrets(), null, 2), { mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }
  try {
    return fromJson(readFileSync(file, 'utf8'));
  } catch (error) {
    const advice = 'Restore it from a backup, or delete it and enter stored credentials again.';
    throw new RequestError(400, 'invalid_setting', `${file} cannot be read (${String(error)}). ${advice}`);
  }
}
