import { join } from 'node:path';
import * as vite from 'vite';
import { root } from '../paths.ts';

export async function build(outDir: string): Promise<void> {
  const webRoot = join(root, 'web');
  // Vite takes its mode from NODE_ENV, which the test runner sets to "test".
  process.env.NODE_ENV = 'production';
  await vite.build({ root: webRoot, logLevel: 'warn', build: { outDir, emptyOutDir: true } });
}
