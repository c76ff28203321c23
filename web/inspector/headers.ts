import { recall, remember } from '../lib/storage.ts';

/** Reads `Name: value` lines, and names the first line that is not one. */
export function parseHeaders(text: string): { headers: Record<string, string>; error?: string } {
  const entries: [string, string][] = [];
  for (const [index, line] of text.split('\n').entries()) {
    const [, name, value] = /^([!#$%&'*+.^_`|~\w-]+):([\t\x20-\x7e\x80-\xff]*)$/.exec(line.trim()) ?? [];
    if (name && value !== undefined) entries.push([name, value.trim()]);
    else if (line.trim())
      return { headers: {}, error: `Line ${index + 1} is not a header. Write it as Name: value, in Latin-1 text.` };
  }
  return { headers: Object.fromEntries(entries) };
}

/** Headers belong to the address they were typed for, so one store's secret never goes to the next. */
export function headersTyped(address: string): string {
  return recall(`headers.${address}`, 'tab') ?? '';
}

export function keepHeaders(address: string, text: string): void {
  remember(`headers.${address}`, text.trim() || null, 'tab');
}
