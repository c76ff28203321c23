import { parseArgs } from 'node:util';
import { deployError } from './cloudflare.ts';

const OPTIONS = { 'dry-run': { type: 'boolean' }, unset: { type: 'string', multiple: true } } as const;

/** With no `--` before a flag, npm takes it for its own and passes it on only as an `npm_config_` variable. */
export function readOptions(args: string[], env: NodeJS.ProcessEnv): { dryRun: boolean; unset: string[] } {
  try {
    const { values } = parseArgs({ args, options: OPTIONS });
    const lists = [...(values.unset ?? []), env.npm_config_unset ?? ''];
    return {
      dryRun: values['dry-run'] ?? env.npm_config_dry_run === 'true',
      unset: lists.flatMap((list) => list.toUpperCase().match(/[^\s,]+/g) ?? []),
    };
  } catch (error) {
    throw deployError(`${(error as Error).message}\nUsage: npm run deploy -- [--dry-run] [--unset NAME]...`);
  }
}
