import type { Exchange } from '../../contract/common.ts';
import { escapeUnicode } from '../text.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: these would act on the terminal that the command is pasted into
const CONTROL = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f]/g;
const SET_BY_CURL = new Set(['content-length', 'accept-encoding']);

/** The request as a command for a POSIX shell. Secrets stay masked, for the reader to fill in. */
export function toCurl({ request }: Pick<Exchange, 'request'>): string {
  const method = request.method === 'GET' ? '' : ` --request ${shellQuote(request.method)}`;
  // Without --globoff, curl expands brackets and braces in a URL.
  const lines = [`curl --globoff --compressed${method} --url ${shellQuote(request.url)}`];
  for (const [name, value] of Object.entries(request.headers)) {
    // curl reads a header that starts with @ from a file.
    if (SET_BY_CURL.has(name) || name.startsWith('@')) continue;
    lines.push(`--header ${shellQuote(value ? `${name}: ${value}` : `${name};`)}`);
  }
  if (request.body !== null) lines.push(`--data-raw ${shellQuote(request.body)}`);
  const command = lines.join(' \\\n  ');
  return request.truncated ? `${command} # The body was too long to record whole.` : command;
}

export function shellQuote(text: string): string {
  if (/^[A-Z]+$/.test(text)) return text;
  const printable = text.replace(CONTROL, escapeUnicode);
  return `'${printable.replaceAll("'", `'\\''`)}'`;
}
