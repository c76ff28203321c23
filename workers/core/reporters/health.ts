import type { HealthCheck } from '../../contract/discover.ts';

/** Up to the first full stop that is followed by a space, and is in no quotation. */
const FIRST_SENTENCE = /^(?:"(?:[^"\\]|\\.)*"|`[^`]*`|[^"`])*?[.?](?= )/;

/** A title says what holds when a check passes, so one that did not pass is headed by the first thing that is wrong. */
export function describeCheck({ id, status, title, detail }: HealthCheck): { heading: string; rest: string } {
  if (status !== 'fail' && status !== 'warn') return { heading: title, rest: detail };
  const heading = FIRST_SENTENCE.exec(detail)?.[0] ?? detail;
  return { heading, rest: `${detail.slice(heading.length)} The check is \`${id}\`.`.trim() };
}
