import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { root } from '../../scripts/paths.ts';

/** A folder for each release, made by `npm run snapshot` and never changed afterwards. */
export const RELEASES = join(root, 'test', 'fixtures', 'releases');

export function writePacked(file: string, value: unknown) {
  writeFileSync(file, gzipSync(JSON.stringify(value), { level: 9 }));
}

export function readPacked(file: string) {
  return JSON.parse(gunzipSync(readFileSync(file)).toString());
}

export function packFolder(folder: string, keep: RegExp) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    (file) => keep.test(file) && statSync(join(folder, file)).isFile(),
  );
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file), 'latin1')]));
}

export function unpackFolder(files: Record<string, string>, folder: string) {
  for (const [file, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), bytes, 'latin1');
  }
}
