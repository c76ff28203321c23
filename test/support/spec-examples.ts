import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Version } from '../../workers/core/ucp/versions.ts';
import { type Kind, SHARED } from './oracle.ts';

export interface SpecExample {
  name: string;
  version: Version;
  operation: string;
  direction: string;
  transport: string;
  schema: string;
  // biome-ignore lint/suspicious/noExplicitAny: test data
  json: any;
}

/** Every example of the specification that names a schema. */
export function specExamples(): SpecExample[] {
  const root = join(SHARED, 'ucp/examples');
  const folders = readdirSync(root, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.flatMap(({ name: folder }) => {
    const lines = readFileSync(join(root, folder, 'index.tsv'), 'utf8')
      .trim()
      .split('\n');
    const rows = lines.slice(1).map((line) => line.split('\t'));
    return rows
      .filter((row) => row[5] !== '-')
      .map(([file, operation, direction, , transport, schema]) => ({
        name: `${folder}/${file}`,
        version: (folder === 'draft' ? '2026-09-24' : folder) as Version,
        operation,
        direction,
        transport,
        schema,
        json: JSON.parse(readFileSync(join(root, folder, file), 'utf8')),
      }));
  });
}

/** The examples that are a store's replies, each with its business object. */
export function specReplies(): (SpecExample & { kind: Kind; payload: SpecExample['json'] })[] {
  return specExamples()
    .filter((example) => example.direction === 'response')
    .map((example) => {
      const result = example.json.result ?? example.json;
      const payload = result.structuredContent ?? result;
      const kind = /error|(get_product)|lookup(?=_response)|search|cart|checkout|order|booking/.exec(example.schema);
      return { ...example, kind: (kind?.[1] ? 'product' : kind?.[0]) as Kind, payload: payload.checkout ?? payload };
    });
}
