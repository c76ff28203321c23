import { cloudflareTest, readD1Migrations } from '@cloudflare/vitest-plugin';
import { defineConfig } from 'vitest/config';

// The Workers pool would otherwise ask Cloudflare for a sample `request.cf`.
process.env.CLOUDFLARE_CF_FETCH_ENABLED = 'false';

const built = { globalSetup: 'test/support/build-once.ts', testTimeout: 120_000, hookTimeout: 120_000 };

/** Files share a process, and so its loaded and optimised code. */
const inNode = { isolate: false, restoreMocks: true, unstubGlobals: true, execArgv: ['--min-semi-space-size=64'] };

/** Their audits are short in `npm test`, and whole in the long run. */
const SIZED_AUDITS = 'test/unit/{audit,replay}/{cart-secrets,causes,engine,manners,obstacles,replay}.test.ts';

const workersPool = cloudflareTest(async () => ({
  main: './workers/index.ts',
  wrangler: { configPath: './wrangler.toml' },
  miniflare: {
    bindings: {
      TEST_MIGRATIONS: await readD1Migrations('./migrations'),
      CARTWRIGHT_MODE: 'local',
      CARTWRIGHT_SECRET: 'a-secret-for-the-tests-and-for-nothing-else',
      CARTWRIGHT_TOKEN: 'owner-token-for-the-tests',
      CARTWRIGHT_ORIGIN: 'http://localhost',
      CARTWRIGHT_STORES_ORIGIN: 'http://stores.localhost',
    },
  },
}));

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [
      {
        test: {
          name: 'unit',
          include: ['test/unit/**/*.test.ts', 'workers/**/*.test.ts'],
          testTimeout: 60_000,
          ...inNode,
        },
      },
      {
        plugins: [workersPool],
        test: {
          name: 'worker',
          include: ['test/worker/**/*.test.ts'],
          setupFiles: 'test/support/apply-migrations.ts',
          isolate: false,
          // Its imports have no file extensions, which workerd cannot resolve.
          deps: { optimizer: { ssr: { enabled: true, include: ['jsonc-parser'] } } },
          ...built,
          globalSetup: [built.globalSetup, 'test/support/awkward-server.ts'],
        },
      },
      // Without `css`, Vitest empties the stylesheet that a test store serves.
      { test: { name: 'e2e', include: ['test/e2e/**/*.test.ts'], css: true, ...built, ...inNode } },
      // Crashes, fuzzing and a whole audit of every test store.
      {
        test: {
          name: 'long',
          include: ['test/long/**/*.test.ts', SIZED_AUDITS],
          env: { WHOLE_AUDITS: '1' },
          css: true,
          ...built,
          ...inNode,
        },
      },
      { test: { name: 'shared', include: ['test/shared/**/*.test.ts'], testTimeout: 120_000, hookTimeout: 120_000 } },
    ],
  },
});
