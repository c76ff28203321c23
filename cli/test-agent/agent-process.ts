import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { RequestError } from '../../workers/core/request-error.ts';
import { sleep } from '../../workers/core/time.ts';

/** Between asking a process to stop and killing it, and the longest wait for its last output. */
const GRACE_MS = 2000;
const KEPT_CHARACTERS = 4000;

export interface AgentExit {
  /** Null if a signal ended it. */
  code: number | null;
  signal: string | null;
  /** Its `signal` aborted first. */
  wasStopped: boolean;
  /** The end of its standard output and error. */
  output: string;
}

/** Windows has no process groups, and ends the one process. */
function signalGroup(child: ChildProcess, signal: NodeJS.Signals): void {
  try {
    process.kill(-Number(child.pid), signal);
  } catch {
    child.kill(signal);
  }
}

function cannotStart(program: string, { code }: NodeJS.ErrnoException): RequestError {
  const hint = /\s/.test(program) ? ' Give its words unquoted after --, or run it with sh -c.' : '';
  const why = code === 'ENOENT' ? 'there is no such program' : code === 'EACCES' ? 'it is not executable' : code;
  return new RequestError(400, 'bad_usage', `Cannot run "${program}": ${why}.${hint}`);
}

/** Runs a command in a process group of its own, none of which is left when this returns or we exit. */
export async function runAgent(
  [program = '', ...args]: readonly string[],
  variables: Record<string, string>,
  signal: AbortSignal,
): Promise<AgentExit> {
  const child = spawn(program, args, {
    env: { ...process.env, ...variables },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
  });
  await once(child, 'spawn').catch((error) => Promise.reject(cannotStart(program, error)));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_CHARACTERS);
    });
  }
  const closed = new AbortController();
  child.once('close', () => closed.abort());
  const kill = (): void => signalGroup(child, 'SIGKILL');
  let timer: NodeJS.Timeout | undefined;
  const stop = (): void => {
    signalGroup(child, 'SIGTERM');
    timer = setTimeout(kill, GRACE_MS);
  };
  process.on('exit', kill);
  if (signal.aborted) stop();
  else signal.addEventListener('abort', stop);

  const [code, endedBy] = await once(child, 'exit');
  const wasStopped = signal.aborted;
  signal.removeEventListener('abort', stop);
  clearTimeout(timer);
  kill();
  process.off('exit', kill);
  // A process that left the group may hold the pipes open.
  if (!closed.signal.aborted) await sleep(GRACE_MS, closed.signal);
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  return { code, signal: endedBy, wasStopped, output };
}
