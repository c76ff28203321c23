import picocolors from 'picocolors';
import type { Grade } from '../../workers/contract/common.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { withoutCommands } from '../../workers/core/reporters/sanitise.ts';
import { escapeUnicode } from '../../workers/core/text.ts';

function wantsColour({ NO_COLOR, FORCE_COLOR, TERM }: NodeJS.ProcessEnv): boolean {
  if (NO_COLOR) return false;
  return FORCE_COLOR ? FORCE_COLOR !== '0' : process.stdout.isTTY === true && TERM !== 'dumb';
}

export const style = picocolors.createColors(wantsColour(process.env));

/** Characters that drive a terminal, or that reorder the text around them. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the purpose
const UNSAFE = /[\u0000-\u001f\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

/** A store's text as one harmless line. Everything from a store passes through here before it is coloured. */
export function printable(text: string): string {
  return withoutCommands(text.replace(/[\t\r\n]+/g, ' ').replace(UNSAFE, ''));
}

/** JSON that means the same, with every unsafe character escaped. */
export function printableJson(value: unknown): string {
  return (toJson(value, null, 2) ?? 'null')
    .replace(/#(?=#(vso)?\[)/gi, escapeUnicode)
    .replace(UNSAFE, (character) => (character === '\n' ? character : escapeUnicode(character)));
}

/** Each verdict has a shape of its own, so that colour never carries it alone. */
export const marks = {
  pass: style.green('✓'),
  warn: style.yellow('!'),
  fail: style.red('✗'),
  info: style.cyan('i'),
  skip: style.dim('–'),
};

export const severityMarks = { error: marks.fail, warning: marks.warn, info: marks.info };

export function gradeBadge(grade: Grade): string {
  const colour = { A: style.green, B: style.green, C: style.yellow, D: style.yellow, F: style.red }[grade];
  return colour(style.bold(grade));
}

export function highlightJson(value: unknown): string[] {
  const lines = printableJson(value).split('\n');
  if (!style.isColorSupported) return lines;
  return lines.map((line) => {
    const [, indent = '', key, rest = ''] = /^( *)(?:("[^"\\]*"): )?(.*)$/.exec(line) ?? [];
    const colour = rest.startsWith('"') ? style.green : /^[\w-]/.test(rest) ? style.yellow : String;
    return `${indent}${key ? `${style.cyan(key)}: ` : ''}${colour(rest)}`;
  });
}
