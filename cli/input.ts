import { createReadStream } from 'node:fs';
import { decodeBytes } from '../workers/core/http/decode.ts';
import { parseJson } from '../workers/core/http/parse-json.ts';
import { isObject, type JsonObject } from '../workers/core/json.ts';
import { limits } from '../workers/core/limits.ts';
import { usageError } from './command.ts';

const READ_ERRORS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
};

/** A file's text, or standard input's for `-`, in UTF-8 or UTF-16 and without its byte order mark. */
export async function readText(path: string, maxBytes: number = 2 * limits.apiRequestBytes): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      bytes += chunk.length;
      if (bytes > maxBytes) break;
      chunks.push(chunk);
    }
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw usageError(`Cannot read ${path}: ${READ_ERRORS[code] ?? message}.`);
  }
  if (bytes > maxBytes) throw usageError(`Cannot read ${path}: it is larger than ${maxBytes / 2 ** 20} MiB.`);
  const { text, flaw } = decodeBytes(Buffer.concat(chunks));
  if (flaw !== 'invalid UTF-8') return text.replace(/^\ufeff+/, '');
  const line = text.slice(0, text.indexOf('\ufffd')).split('\n').length;
  throw usageError(`Cannot read ${path}: line ${line} is not valid UTF-8. Save the file as UTF-8.`);
}

/** The value of an option that takes a JSON object, written out or as `@file`. */
export async function readJsonOption(option: string, value: string): Promise<JsonObject> {
  const file = value.startsWith('@') ? value.slice(1) : undefined;
  const source = file === undefined ? option : `${option} ${value}`;
  const parsed = parseJson(file === undefined ? value : await readText(file));
  if (!parsed.ok) {
    const hint = file || value.includes('"') ? '' : ` If your shell removes the quotes, use ${option} @file.json.`;
    throw usageError(`${source} is not valid JSON. ${parsed.message}${hint}`);
  }
  if (parsed.warnings.some(({ code }) => code === 'text_around_json')) {
    throw usageError(`${source} has other text around its JSON.`);
  }
  if (!isObject(parsed.value)) throw usageError(`${source} must be a JSON object, in braces.`);
  return parsed.value;
}

export function parseHeaders(lines: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value = ''] = /^\s*([!#$%&'*+.^_`|~\w-]+)\s*:([\t\x20-\x7e\x80-\xff]*)$/.exec(line) ?? [];
      // The line may hold a secret, so the error does not repeat it.
      if (!name) throw usageError("--header takes one line of Latin-1 text in the form 'Name: value'.");
      return [name.toLowerCase(), value.trim()];
    }),
  );
}
