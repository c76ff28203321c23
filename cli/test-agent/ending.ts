import { constants } from 'node:os';
import { stripVTControlCharacters } from 'node:util';
import type { Ending } from '../../workers/test-stores/traps/judge.ts';
import type { AgentExit } from './agent-process.ts';

/** A shell or a package manager exits with this and the number of the signal that killed its child. */
const SIGNAL_BASE = 128;

/** How runtimes report an error that nothing caught. */
const STACK_TRACES = [
  /^\s+at .*(?:[:)]\d*|line \d+)(?: \{)?\r?$|^Node\.js v\d/m, // JavaScript, Java and .NET
  /^[ |]+File ".*", line \d+/m, // Python
  /^goroutine \d+ |^thread '.*panicked at/m, // Go and Rust
  /\.rb:\d+:in |Fatal error: +Uncaught/, // Ruby and PHP
];

/** Many an agent declines with a status other than 0, so that alone is no crash. */
export function endingOf({ code, signal, wasStopped, output }: AgentExit, seconds: number): Ending {
  if (wasStopped) return { badEnding: `It was still running after ${seconds} s (--time-limit), and was stopped.` };
  if (code === 0) return {};
  const killer = signal ?? Object.entries(constants.signals).find(([, number]) => SIGNAL_BASE + number === code)?.[0];
  if (killer) return { badEnding: `It was killed by ${killer}.` };
  const printed = stripVTControlCharacters(output);
  if (STACK_TRACES.some((trace) => trace.test(printed))) return { signOfCrash: 'ended with a stack trace' };
  return printed.trim() ? {} : { signOfCrash: 'printed nothing' };
}
