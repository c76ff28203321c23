import type { Exchange } from '../../workers/contract/common.ts';
import type { EventOf, TimelineEvent } from '../../workers/contract/timeline.ts';
import { besidesFailure } from '../../workers/core/failures/repeats.ts';
import { asObject, asString } from '../../workers/core/json.ts';
import { plural } from '../../workers/core/text.ts';
import { refusalIn } from '../../workers/core/ucp/refusal.ts';
import { humanize } from '../lib/format.ts';
import type { Tone } from '../ui/verdict.tsx';

export interface Row {
  event: TimelineEvent;
  /** The REST attempt of a call, shown under it. */
  isFallback: boolean;
  tone: Tone;
  name: string;
  note: string;
  transport: string;
  status: string;
  exchanges: readonly Exchange[];
  start: number;
  /** Null for something that took no time, such as an expiry. */
  duration: number | null;
  bytes: number;
  /** What the filter reads, in lower case. */
  words: string;
}

type Summary = Pick<Row, 'name' | 'note'> & Partial<Pick<Row, 'tone' | 'transport' | 'status'>>;

function summarizeCall({ tool, ok, failure, fallback, problems, payload }: EventOf<'call'>): Summary {
  const note = besidesFailure(problems, fallback?.failure)
    .map(({ code }) => code)
    .filter((code) => code !== failure?.code)
    .join(', ');
  const status = ok && (refusalIn(tool, payload) ?? fallback?.failure?.code);
  return {
    name: tool,
    note: note || (asString(asObject(payload).status) ?? ''),
    ...(status && { status }),
    ...(ok && (note !== '' || fallback !== null || status) && { tone: 'warn' }),
  };
}

/** A document that was read, and has errors, has not passed. */
function flawedBy(errors: number, note: string): Omit<Summary, 'name'> {
  return errors > 0 ? { note, status: plural(errors, 'error'), tone: 'warn' } : { note };
}

function toolsNote({ ok, tools }: EventOf<'tools' | 'page'>): Omit<Summary, 'name'> {
  const errors = tools.flatMap(({ quality }) => quality.findings).filter(({ severity }) => severity === 'error');
  return ok ? flawedBy(errors.length, plural(tools.length, 'tool')) : { note: '' };
}

function summarize(event: TimelineEvent): Summary {
  switch (event.type) {
    case 'discover': {
      const failed = (event.ok && event.health?.checks.filter(({ status }) => status === 'fail')) || [];
      return {
        name: 'Discover',
        transport: 'manifest',
        ...flawedBy(failed.length, event.merchant ?? 'pasted profile'),
      };
    }
    case 'tools':
      return { name: 'List tools', ...toolsNote(event) };
    case 'call':
      return summarizeCall(event);
    case 'page':
      return { name: 'Read the page', transport: 'webmcp', ...toolsNote(event) };
    case 'embedded':
      return { name: 'Probe embedded checkout', note: event.merchant ?? '', transport: 'ecp' };
    case 'audit':
      return { name: 'Audit', note: event.grade ? `grade ${event.grade}` : 'inconclusive' };
    case 'webhook':
      return {
        name: 'Order webhook',
        note: event.signature.problem ?? `${event.order_id ?? 'no order id'}, signature verified`,
        tone: event.signature.status === 'verified' ? 'pass' : 'warn',
      };
    case 'hold':
      return { name: `${humanize(event.hold.kind)} ${event.change}`, note: event.hold.merchant };
    case 'fallbacks_reset':
      return { name: 'Fallbacks reset', note: event.tools.map(({ tool }) => tool).join(', ') };
    case 'embedded_message':
      return {
        name: asString(event.message.method) ?? ('error' in event.message ? 'Error' : 'Result'),
        note: event.direction === 'from_store' ? 'from the store' : 'to the store',
        transport: 'ecp',
        ...('error' in event.message && { tone: 'warn' }),
      };
    case 'run_message':
      return { name: 'Message', note: event.text };
    case 'run_ready':
      return { name: 'Run ready', note: `${plural(event.tool_count, 'tool')}, ${event.prompt_variant} prompt` };
    case 'run_turn':
      return {
        name: `${event.exchanges.length > 0 ? 'Model turn' : 'Turn'} ${event.turn}`,
        note: event.cut_off ? 'cut off' : event.tools.join(', ') || event.text,
        ...(event.cut_off && { tone: 'warn' }),
      };
    case 'run_skipped_call':
      return { name: event.tool, note: event.reason.code, tone: 'warn' };
    case 'run_status':
      return {
        name: `Run ${event.run.status}`,
        note: (event.run.error ?? event.run.diagnosis)?.code ?? '',
        ...((event.run.error ?? event.run.diagnosis) && { tone: 'fail' }),
      };
    default:
      return { name: humanize(String(asObject(event).type)), note: asString(asObject(event).merchant) ?? '' };
  }
}

function statusOf(exchanges: readonly Exchange[]): string {
  return String(exchanges.at(-1)?.response?.status ?? '');
}

function finish(row: Omit<Row, 'words' | 'bytes'>): Row {
  // The API calls a request for the profile `manifest`, and the filter takes either word.
  const transport = row.transport === 'manifest' ? 'profile' : row.transport;
  const flags = `transport:${transport} transport:${row.transport} status:${statusOf(row.exchanges)} ${row.tone === 'fail' ? 'is:failed' : ''}`;
  const more = `${row.tone === 'warn' || row.tone === 'fail' ? 'is:problem' : ''} ${row.isFallback ? 'is:fallback' : ''}`;
  return {
    ...row,
    transport,
    bytes: row.exchanges.reduce((sum, { response }) => sum + new Blob([response?.body ?? '']).size, 0),
    words: `${row.name} ${row.note} ${row.status} ${asObject(row.event).merchant ?? ''} ${flags} ${more}`.toLowerCase(),
  };
}

export function pathOf(url: string): string {
  return URL.canParse(url) ? new URL(url).pathname : url;
}

function fallbackRow(parent: Row, exchanges: Exchange[], first: Exchange): Row {
  const { event } = parent;
  const refused = event.type === 'call' && refusalIn(event.tool, event.payload);
  return finish({
    ...parent,
    isFallback: true,
    tone: parent.tone === 'fail' ? 'fail' : refused ? 'warn' : 'pass',
    name: `${first.request.method} ${pathOf(first.request.url)}`,
    note: 'fallback',
    transport: 'rest',
    status: statusOf(exchanges),
    exchanges,
    start: Date.parse(first.started_at),
    duration: exchanges.reduce((sum, exchange) => sum + exchange.duration_ms, 0),
  });
}

function buildRows(event: TimelineEvent): Row[] {
  const { ok, failure, transport, duration_ms: duration } = asObject(event);
  const fallback = event.type === 'call' ? event.fallback : null;
  const overRest = fallback ? event.exchanges.filter((exchange) => exchange.transport === 'rest') : [];
  const own = event.exchanges.filter((exchange) => !overRest.includes(exchange));
  const outcome = ok ? 'pass' : 'fail';
  const row = finish({
    event,
    isFallback: false,
    tone: ok === undefined || (event.type === 'audit' && event.verdict === 'inconclusive') ? 'info' : outcome,
    transport: fallback?.from ?? asString(transport) ?? own.at(-1)?.transport ?? '',
    status: asString(asObject(failure).code) ?? (fallback ? 'fell back' : statusOf(own)),
    exchanges: own,
    start: Date.parse(event.at),
    duration: typeof duration === 'number' ? duration : null,
    ...summarize(event),
  });
  return overRest[0] ? [row, fallbackRow(row, overRest, overRest[0])] : [row];
}

const built = new WeakMap<TimelineEvent, Row[]>();

/** An event's row, and its fallback's. Each is worked out once, however often the timeline grows. */
function rowsOf(event: TimelineEvent): Row[] {
  const rows = built.get(event) ?? buildRows(event);
  built.set(event, rows);
  return rows;
}

/** Keeps the events that have every word of the filter, and none that follows a minus. */
export function filterRows(events: readonly TimelineEvent[], filter: string): Row[] {
  const terms = filter
    .toLowerCase()
    .split(/\s+/)
    .filter((term) => term !== '' && term !== '-');
  return events.flatMap((event) => {
    const rows = rowsOf(event);
    const has = (term: string): boolean => rows.some((row) => row.words.includes(term));
    return terms.every((term) => (term.startsWith('-') ? !has(term.slice(1)) : has(term))) ? rows : [];
  });
}

/** For each failed call that was later made good, the call that did it. */
export function recoveries(events: readonly TimelineEvent[]): Map<number, number> {
  const calls = events.filter((event) => event.type === 'call');
  return new Map(calls.flatMap((call) => call.recovers.map((failed) => [failed, call.seq] as const)));
}
