import { printable, style } from './style.ts';

export interface Progress {
  /** A line that stays. */
  log(lines: readonly string[]): void;
  /** What is happening now, on a line that the next one replaces. Only a terminal shows it. */
  status(text: string): void;
  clear(): void;
}

const BAR_WIDTH = 12;

/** Puts a bar before a text that counts, as in "120 of 5,000". */
export function withBar(text: string): string {
  const [done, total] = (/(\d[\d,]*) of (\d[\d,]*)/.exec(text) ?? [])
    .slice(1)
    .map((count) => Number(count.replaceAll(',', '')));
  if (done === undefined || !total) return text;
  return `${'█'.repeat(Math.min(done / total, 1) * BAR_WIDTH).padEnd(BAR_WIDTH, '░')} ${text}`;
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
    status: (text) => replace(style.dim(withBar(printable(text)).slice(0, (stderr.columns || 80) - 1))),
    clear: () => replace(''),
  };
}
