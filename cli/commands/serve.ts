import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineCommand, type Option, type Options } from '../command.ts';
import { nodeCanServe, rerunOnNewerNode } from '../serve/newer-node.ts';
import { serve } from '../serve/serve.ts';
import { reachOptions } from '../visit.ts';

const options = {
  port: { value: 'PORT', setting: 'PORT', help: 'The port, 8787 by default' },
  'data-dir': { value: 'FOLDER', setting: 'CARTWRIGHT_DATA_DIR', help: 'Where data is kept, ~/.cartwright by default' },
  ...reachOptions,
} as const satisfies Options;

export const command = defineCommand({
  operands: '',
  description: 'Runs the playground and the API on this machine, as `npm start` does in a clone.',
  options,
  examples: ['cartwright serve', 'cartwright serve --port 9000 --insecure'],
  async run(values) {
    if (!nodeCanServe()) {
      rerunOnNewerNode();
      return 'keep running';
    }
    process.once('disconnect', () => process.exit());
    for (const [name, value] of Object.entries(values)) {
      const { setting }: Option = options[name as keyof typeof options];
      if (setting && value) process.env[setting] = value === true ? '1' : value;
    }
    // This file is bundled into dist/cli.
    await serve({
      dist: fileURLToPath(new URL('..', import.meta.url)),
      defaultDataDir: join(homedir(), '.cartwright'),
    });
    return 'keep running';
  },
});
