import { requestLine } from '../../workers/core/reporters/evidence.ts';
import type { Result, Results } from '../../workers/core/reporters/results.ts';
import { hanging, wrap } from './layout.ts';
import { exchangeLines } from './shared.ts';
import { marks, printable, style } from './style.ts';

const MARKS = { pass: marks.pass, fail: marks.fail, inconclusive: marks.warn, warning: marks.warn, known: marks.skip };

function resultLines({ name, status, message, details, place, exchange }: Result, verbose: boolean): string[] {
  const where = place && status !== 'pass' ? `  ${style.dim(printable(`${place.file}:${place.line}`))}` : '';
  const head = `  ${MARKS[status]} ${style.bold(printable(name))}${where}`;
  if (status === 'pass' && !verbose) return [head];
  return [
    head,
    ...[message, ...details].flatMap((line) => hanging('    ', line)),
    ...(exchange && !verbose ? hanging('    ', `In: ${requestLine(exchange)}; --verbose shows it`, style.dim) : []),
    ...(exchange && verbose ? exchangeLines({ ok: false, exchanges: [exchange] }, true).slice(2) : []),
  ];
}

export function resultsLines({ title, summary, results }: Results, verbose = false): string[] {
  return [
    style.bold(printable(title)),
    ...results.flatMap((result) => resultLines(result, verbose)),
    '',
    ...wrap(summary),
  ];
}
