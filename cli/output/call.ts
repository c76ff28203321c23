import type { CallReply } from '../../workers/contract/call.ts';
import { besidesFailure } from '../../workers/core/failures/repeats.ts';
import { readMessages } from '../../workers/core/ucp/messages.ts';
import { refusalIn } from '../../workers/core/ucp/refusal.ts';
import { dotted, fixLines, hanging, heading } from './layout.ts';
import { exchangeLines, failureLines, noteLines, trafficSummary } from './shared.ts';
import { highlightJson, marks, printable, severityMarks, style } from './style.ts';

/** The payload comes first, so that the verdict is still on the screen after a long one. */
export function callLines(reply: CallReply, tool: string, verbose = false): string[] {
  const { payload, result, fallback } = reply;
  const shown = payload ?? result ?? null;
  const lines = [
    ...(shown === null ? [] : highlightJson(shown)),
    ...messageLines(payload),
    ...(fallback ? fallbackLines(fallback) : []),
    ...noteLines('Advice', marks.info, reply.advice),
    ...noteLines('Problems', marks.warn, besidesFailure(reply.problems, reply.failure, fallback?.failure)),
    ...exchangeLines(reply, verbose),
    ...(reply.ok ? ['', verdict(reply, tool)] : failureLines(reply.failure)),
  ];
  return lines[0] === '' ? lines.slice(1) : lines;
}

function fallbackLines({ reason, failure }: NonNullable<CallReply['fallback']>): string[] {
  return [
    ...heading('Fell back to REST', failure?.code),
    ...hanging('  ', reason),
    ...fixLines(failure?.fix ?? null, 2),
  ];
}

function verdict({ transport, payload, exchanges }: CallReply, tool: string): string {
  const refusal = refusalIn(tool, payload);
  return `${refusal ? marks.warn : marks.pass} ${dotted(style.bold(printable(tool)), refusal && printable(refusal), transport?.toUpperCase(), trafficSummary(exchanges))}`;
}

function messageLines(payload: unknown): string[] {
  const lines = readMessages(payload).flatMap(({ type, code, content }) =>
    hanging(`  ${severityMarks[type]} `, code ? `${content} (${code})` : content),
  );
  return lines.length > 0 ? [...heading('The store says'), ...lines] : [];
}
