import type { ExportFormat, SessionRecording } from '../../contract/sessions.ts';
import type { TimelineEvent } from '../../contract/timeline.ts';
import { toJson } from '../json-text.ts';
import { harEntry } from './har.ts';

export interface RecordingSource {
  header: Pick<SessionRecording, 'exported_at' | 'masked' | 'session'>;
  /** The version of Cartwright that writes the file. */
  version: string;
  pages: AsyncIterable<TimelineEvent[]>;
}

function harEntries(event: TimelineEvent): unknown[] {
  const comment = `Event ${event.seq}: ${event.type === 'call' ? event.tool : event.type}`;
  return event.exchanges.map((exchange) => harEntry(exchange, comment));
}

/** Writes `frame`, whose last member is an empty list, with that list filled a page at a time. */
async function* fill(
  frame: unknown,
  pages: RecordingSource['pages'],
  itemsOf: (event: TimelineEvent) => unknown[],
): AsyncGenerator<string> {
  const text = toJson(frame);
  const listEnd = text.lastIndexOf(']');
  yield text.slice(0, listEnd);
  let separator = '\n';
  for await (const page of pages) {
    const lines = page.flatMap(itemsOf).map((item) => toJson(item));
    if (lines.length === 0) continue;
    yield separator + lines.join(',\n');
    separator = ',\n';
  }
  yield `\n${text.slice(listEnd)}\n`;
}

/** The text of an export, in pieces, since a whole session may be half of an isolate's memory. */
export function writeRecording(format: ExportFormat, source: RecordingSource): AsyncGenerator<string> {
  if (format === 'har') {
    const log = { version: '1.2', creator: { name: 'Cartwright', version: source.version }, entries: [] };
    return fill({ log }, source.pages, harEntries);
  }
  const frame: SessionRecording = { format_version: 1, kind: 'session', ...source.header, events: [] };
  return fill(frame, source.pages, (event) => [event]);
}
