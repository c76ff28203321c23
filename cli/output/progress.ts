import { printable, style } from './style.ts';

export interface Progress {
  /** A line that stays. */
  log(lines: readonly string[]): void;
  /** What is happening now, on a line that the next one replaces. Only a terminal shows it. */
  status(text: string): void;
  clear(): void;
}

/** Writes to standard error, so that the report on standard output can be piped. */
export function startProgress(): Progress {
  const { stderr, env } = process;
  const isLive = stderr.isTTY === true && env.TERM !== 'dumb';
  const replace = (text: string): void => void (isLive && stderr.write(`\r\u001b[K${text}`));
  return {
    log(lines): void {
      // A terminal has the status line, and is about to show the same in the report.
      if (!isLive) stderr.write(lines.map((line) => `${line}\n`).join(''));
    },
    status: (text) => replace(style.dim(printable(text).slice(0, (stderr.columns || 80) - 1))),
    clear: () => replace(''),
  };
}
