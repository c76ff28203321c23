import { globSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RELEASE_FILES } from '../../workers/core/rules/links/spec-files.ts';
import { SHARED } from '../support/oracle.ts';

test.each([...RELEASE_FILES])('our list of the files of %s is whole', (version, files) => {
  const published = globSync('**/*.json', { cwd: join(SHARED, 'ucp/schemas', version) });
  expect(files.toSorted()).toEqual(published.filter((file) => !file.includes('/types/')).sort());
});
