import type { Exchange, Failure } from '../../workers/contract/common.ts';
import type { Note } from '../../workers/contract/discover.ts';
import { parseJson } from '../../workers/core/http/parse-json.ts';
import { plural } from '../../workers/core/text.ts';
import { dotted, fixLines, hanging, heading } from './layout.ts';
import { highlightJson, marks, printable, style } from './style.ts';

export function failureLines(failure: Failure | undefined): string[] {
  if (!failure) return [];
  const { layer, code, status, rpc_code, message, fix } = failure;
  const where = dotted(
    layer,
    status !== undefined && `HTTP ${status}`,
    rpc_code !== undefined && `JSON-RPC ${rpc_code}`,
  );
  return [
    '',
    `${marks.fail} ${style.red(style.bold(code))}  ${where}`,
    ...hanging('  ', message),
    ...fixLines(fix, 2),
    ...signatureLines(failure.signature),
  ];
}

function signatureLines(signature: Failure['signature']): string[] {
  if (!signature) return [];
  const blamed = signature.component ? `at fault: ${printable(signature.component)}` : '';
  return [
    ...heading('Signature base', blamed),
    ...(signature.base?.split('\n') ?? []).map((line) => `  ${printable(line)}`),
  ];
}

export function noteLines(title: string, mark: string, notes: readonly Note[]): string[] {
  if (notes.length === 0) return [];
  return [
    ...heading(title),
    ...notes.flatMap(({ message, fix }) => [...hanging(`  ${mark} `, message), ...fixLines(fix, 4)]),
  ];
}

export function trafficSummary(exchanges: readonly Exchange[]): string | undefined {
  if (exchanges.length === 0) return undefined;
  const total = exchanges.reduce((sum, exchange) => sum + exchange.duration_ms, 0);
  return style.dim(`${plural(exchanges.length, 'request')}, ${Math.round(total)} ms`);
}

/** Every request in full when `verbose`; otherwise one line each after a failure, where they show how far it got. */
export function exchangeLines(reply: { ok: boolean; exchanges: readonly Exchange[] }, verbose = false): string[] {
  if (reply.exchanges.length === 0 || (reply.ok && !verbose)) return [];
  const describe = verbose ? wholeExchange : (exchange: Exchange): string[] => [requestLine(exchange)];
  return [
    ...heading('Requests', verbose ? '' : style.dim('--verbose shows them in full')),
    ...reply.exchanges.flatMap(describe),
  ];
}

function requestLine({ request, response, duration_ms }: Exchange): string {
  const status = response ? (response.status < 400 ? style.green : style.red)(response.status) : style.red('---');
  return `  ${status} ${request.method} ${printable(request.url)} ${style.dim(`${Math.round(duration_ms)} ms`)}`;
}

function wholeExchange(exchange: Exchange): string[] {
  const { request, response } = exchange;
  return [requestLine(exchange), ...messageLines('>', request), ...(response ? messageLines('<', response) : []), ''];
}

function messageLines(arrow: string, message: Pick<Exchange['request'], 'headers' | 'body' | 'truncated'>): string[] {
  const headers = Object.entries(message.headers).map(([name, value]) => style.dim(printable(`${name}: ${value}`)));
  const parsed = parseJson(message.body ?? '');
  const body =
    parsed.ok && parsed.warnings.length === 0
      ? highlightJson(parsed.value)
      : (message.body?.split('\n') ?? []).map(printable);
  const lines = [...headers, ...body, ...(message.truncated ? [style.dim('(cut short)')] : [])];
  return lines.map((line) => `    ${style.dim(arrow)} ${line}`);
}
