import { parse } from 'csv-parse/sync';
import { parseAddress } from '../workers/core/http/address.ts';
import { clip } from '../workers/core/text.ts';
import { usageError } from './command.ts';

const HEADING = /^((store|shop|merchant)[ _-]?)?(domain|url|address|website|site|host)(e?s)?$/i;
const WEAK_HEADING = /^(store|shop|merchant)s?$/i;

function isAddress(cell: string): boolean {
  // A bare word or an e-mail address would parse too, but is a name or a contact.
  if (/\s|^[^/:]*@|^[\d.,]{1,6}$/.test(cell) || !/^localhost$|[.:]\w/i.test(cell)) return false;
  try {
    return Boolean(parseAddress(cell, 'store'));
  } catch {
    return false;
  }
}

function rowsOf(text: string, file: string): { line: number; cells: string[] }[] {
  const rows: { line: number; cells: string[] }[] = [];
  // Where a comma is the decimal sign, a spreadsheet separates by semicolons.
  const lines = text.split(/[\r\n]+/).filter(Boolean);
  const delimiter =
    ['\t', ';'].find((sign) => lines.filter((line) => line.includes(sign)).length * 2 >= lines.length) ?? ',';
  const leniency = { relax_column_count: true, relax_quotes: true, trim: true, comment: '#', comment_no_infix: true };
  try {
    parse(text, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      ...leniency,
      on_record: (cells, info) => void (cells.some(Boolean) && rows.push({ line: info.lines, cells })),
    });
  } catch (error) {
    throw usageError(`${file} cannot be read as a list. ${clip((error as Error).message)}`);
  }
  return rows;
}

/** The addresses in a list: one to a line, or a column of a spreadsheet, below any title and headings. */
export function readStoreList(text: string, file: string): string[] {
  const rows = rowsOf(text, file);
  const start = rows.findIndex(({ cells }) => cells.some(isAddress));
  if (start < 0) throw usageError(`${file} names no store. Put one address on each line.`);
  const listed = rows.slice(start);
  const columns = [
    ...new Set(listed.flatMap(({ cells }) => cells.flatMap((cell, column) => (isAddress(cell) ? column : [])))),
  ];
  const headed = (heading: RegExp): number[] =>
    columns.filter((column) => rows.slice(0, start).some(({ cells }) => heading.test(cells[column] ?? '')));
  const [column] = [headed(HEADING), headed(WEAK_HEADING), columns].find((found) => found.length === 1) ?? [];
  if (column === undefined)
    throw usageError(`${file} has addresses in several columns. Head the one to audit "domain".`);
  const stores = listed.map(({ line, cells }) => {
    const cell = cells[column] ?? '';
    if (!isAddress(cell))
      throw usageError(
        `${file}:${line}: ${cell ? `"${clip(cell, 80)}" is not a store's address` : 'This row has no address'}.`,
      );
    return cell;
  });
  const urls = stores.map((store) => parseAddress(store, 'store').url);
  return stores.filter((_, index) => urls.indexOf(urls[index] as string) === index);
}
