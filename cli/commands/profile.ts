import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { platformProfile } from '../../workers/core/ucp/platform-profile.ts';
import { isVersion, RELEASES, VERSIONS, type Version } from '../../workers/core/ucp/versions.ts';
import { defineCommand, EXIT, usageError } from '../command.ts';
import { createSigning } from '../node/signing.ts';
import { print, printJson } from '../output/layout.ts';
import { printableJson } from '../output/style.ts';

export const command = defineCommand({
  operands: '[version]',
  description:
    'Prints the platform profile that stores fetch to learn what Cartwright supports, for the latest release unless a version is named. Publish it over HTTPS with `Cache-Control: public, max-age=300`, and name its address with --profile-url. With CARTWRIGHT_SIGNING_SECRET set, it holds the key for --sign.',
  options: { out: { value: 'FOLDER', help: 'Write VERSION.json there, for every version unless one is named' } },
  examples: ['cartwright profile 2026-04-08', 'cartwright profile --out public/profiles'],
  async run({ out }, [version]) {
    if (version !== undefined && !isVersion(version)) {
      throw usageError(`There is no profile for "${version}". The versions are ${VERSIONS.join(', ')}.`);
    }
    const keys = process.env.CARTWRIGHT_SIGNING_SECRET ? [(await createSigning()).jwk] : [];
    if (out === undefined) printJson(platformProfile(version ?? (RELEASES.at(-1) as Version), { keys }));
    else print((version ? [version] : VERSIONS).map((each) => writeProfile(out, each, keys)));
    return EXIT.fine;
  },
});

function writeProfile(folder: string, version: Version, keys: object[]): string {
  const file = join(folder, `${version}.json`);
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, `${printableJson(platformProfile(version, { keys }))}\n`);
  } catch (error) {
    throw usageError(`Cannot write ${file} (${(error as NodeJS.ErrnoException).code}).`);
  }
  return file;
}
