import { globSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RELEASE_FILES } from '../../workers/core/rules/links/spec-files.ts';
import { SHARED } from '../support/oracle.ts';

/** Releases are amended in place, and these are newer than the stored copies. */
const ADDED_LATER: Record<string, string[]> = { '2026-08-25': ['schemas/common/ask.json'] };

test.each([...RELEASE_FILES])('our list of the files of %s is whole', (version, files) => {
  const stored = globSync('**/*.json', { cwd: join(SHARED, 'ucp/schemas', version) });
  const published = [...new Set([...stored, ...(ADDED_LATER[version] ?? [])])];
  expect(files.toSorted()).toEqual(published.filter((file) => !file.includes('/types/')).sort());
});
