import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dist } from '../../scripts/paths.ts';

const { outputs } = JSON.parse(readFileSync(join(dist, 'worker-meta.json'), 'utf8'));

function sourcesOf(chunks: Iterable<string>) {
  return [...chunks].flatMap((chunk) => Object.keys(outputs[chunk].inputs));
}

/** The entry and every chunk that it imports without an `import()`. */
function loadedAtStart() {
  const chunks = new Set(['dist/worker/index.js']);
  for (const chunk of chunks) {
    for (const { path, kind, external } of outputs[chunk].imports)
      if (kind === 'import-statement' && !external) chunks.add(path);
  }
  return sourcesOf(chunks);
}

test('the inspect path is loaded at start-up', () => {
  expect(loadedAtStart()).toContain('workers/core/inspect/call.ts');
});

test.each([
  ['model', /node_modules\/(ai|@ai-sdk|@openrouter|workers-ai-provider)\//],
  ['account', /node_modules\/(@?better-auth|oauth4webapi)\//],
  ['browser', /node_modules\/(@cloudflare\/puppeteer|@mcp-b)\//],
  ["test stores' server", /node_modules\/@modelcontextprotocol\//],
])('%s code is in the Worker, but not loaded at start-up', (_kind, pattern) => {
  expect(sourcesOf(Object.keys(outputs)).some((source) => pattern.test(source))).toBe(true);
  expect(loadedAtStart().filter((source) => pattern.test(source))).toEqual([]);
});
