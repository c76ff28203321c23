import { stripVTControlCharacters } from 'node:util';
import { printable, printableJson, style } from './style.ts';

const MAX_WIDTH = 110;
const MIN_TEXT_WIDTH = 30;
const MAX_COLUMN_WIDTH = 48;

export function print(lines: readonly string[], stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(`${lines.join('\n')}\n`);
}

export function printJson(value: unknown): void {
  print([printableJson(value)]);
}

export function heading(title: string, aside = ''): string[] {
  return ['', aside ? `${style.bold(title)}  ${aside}` : style.bold(title)];
}

export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(style.dim(' · '));
}

function widthOf(text: string): number {
  return (text.includes('\u001b') ? stripVTControlCharacters(text) : text).length;
}

/** Cleans untrusted text and breaks it at spaces. Into a pipe it stays one line, for grep. */
export function wrap(text: string, indent = 0): string[] {
  const clean = printable(text).trim();
  if (!process.stdout.isTTY) return [clean];
  const width = Math.max(Math.min(process.stdout.columns || 80, MAX_WIDTH) - indent, MIN_TEXT_WIDTH);
  const lines: string[] = [];
  let line = '';
  for (const word of clean.split(/ +/)) {
    if (line && line.length + word.length >= width) {
      lines.push(line);
      line = word;
    } else line = line ? `${line} ${word}` : word;
  }
  return [...lines, line];
}

/** `lead` is ours and may be coloured. `text` may be a store's, and its later lines line up under its first. */
export function hanging(lead: string, text: string, colour: (line: string) => string = String): string[] {
  const indent = widthOf(lead);
  return wrap(text, indent).map((line, index) => ((index === 0 ? lead : ' '.repeat(indent)) + colour(line)).trimEnd());
}

/** Indented rows whose leading cells, already printable, are aligned. The last cell is wrapped like `hanging` text. */
export function table(rows: readonly (readonly string[])[], colourLast?: (line: string) => string): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.slice(0, -1).entries()) {
      widths[column] = Math.max(widths[column] ?? 0, Math.min(widthOf(cell), MAX_COLUMN_WIDTH));
    }
  }
  return rows.flatMap((row) => {
    const padded = row
      .slice(0, -1)
      .map((cell, column) => cell + ' '.repeat(Math.max((widths[column] ?? 0) - widthOf(cell), 0) + 2));
    return hanging(`  ${padded.join('')}`, row.at(-1) ?? '', colourLast);
  });
}

export function fixLines(fix: string | null, indent: number): string[] {
  return fix ? hanging(`${' '.repeat(indent)}${style.cyan('Fix:')} `, fix) : [];
}
