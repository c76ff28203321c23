import type { Result, Results } from './results.ts';
import { harmless } from './sanitise.ts';

const COMMANDS = { fail: 'error', inconclusive: 'error', warning: 'warning', known: 'notice' } as const;

/** With its line ends escaped, a text cannot begin a command of its own. */
function data(text: string): string {
  return harmless(text).replace(/[%\r\n]/g, encodeURIComponent);
}

function property(text: string): string {
  return data(text).replace(/[:,]/g, encodeURIComponent);
}

function annotation({ id, name, status, message, details, place, fingerprint }: Result): string[] {
  if (status === 'pass') return [];
  const where = place ? `file=${property(place.file)},line=${place.line},` : '';
  return [
    `::${COMMANDS[status]} ${where}title=${property(fingerprint ? id : name)}::${data([message, ...details].join('\n'))}`,
  ];
}

/** Workflow commands that annotate a pull request. */
export function githubReport({ title, summary, results }: Results): string {
  return `${[...results.flatMap(annotation), harmless(`${title}. ${summary}`).replace(/\s+/g, ' ')].join('\n')}\n`;
}
