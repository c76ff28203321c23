import { RequestError } from '../workers/core/request-error.ts';
import { EXIT } from './command.ts';
import { dispatch, hasSwitch } from './dispatch.ts';
import { endMcpSessions } from './node/mcp-sessions.ts';
import { printable, printableJson } from './output/style.ts';

/** Runs one command line, and ends the process with its status. */
export async function run(args: string[]): Promise<void> {
  // `cartwright tools … | head` closes the pipe early, which is no error.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });

  const code = await dispatch(args).catch((error: unknown) => {
    if (!(error instanceof RequestError)) throw error;
    process.stderr.write(`cartwright: ${error.message.split('\n').map(printable).join('\n')}\n`);
    if (hasSwitch(args, '--json')) process.stdout.write(`${printableJson(error.data)}\n`);
    return EXIT.usage;
  });

  await endMcpSessions();

  // Waiting for idle connections to close would add seconds, so leave as soon as the output is written.
  if (code !== 'keep running') process.stdout.write('', () => process.stderr.write('', () => process.exit(code)));
}
