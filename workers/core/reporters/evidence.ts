import type { AuditReport, Finding } from '../../contract/audits.ts';
import type { Exchange } from '../../contract/common.ts';
import { clip } from '../text.ts';

/** Characters of body that the exchanges in a report share. */
const REPORT_BUDGET = 1024 * 1024;

/** Cuts the longest bodies until all of them fit in `budget` characters. */
export function fitExchanges(exchanges: readonly Exchange[], budget: number): Exchange[] {
  const lengths = exchanges.flatMap(({ request, response }) => [request.body?.length ?? 0, response?.body.length ?? 0]);
  let left = budget;
  let longest = budget;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    longest = Math.floor(left / (lengths.length - index));
    if (length > longest) break;
    left -= length;
  }
  const cut = <Message extends { body: string | null }>(message: Message): Message =>
    message.body && message.body.length > longest
      ? { ...message, body: clip(message.body, longest), truncated: true }
      : message;
  return exchanges.map((exchange) => ({
    ...exchange,
    request: cut(exchange.request),
    response: exchange.response && cut(exchange.response),
  }));
}

/** The exchanges that the findings and the steps that did not pass point to. */
export function evidenceFor({ findings, journey }: AuditReport, exchanges: readonly Exchange[]): Exchange[] {
  const steps = journey.flatMap(({ status, exchange_id }) => (status === 'pass' ? [] : exchange_id));
  const cited = new Set([...findings.flatMap(({ exchange_ids }) => exchange_ids), ...steps]);
  return fitExchanges(
    exchanges.filter(({ id }) => cited.has(id)),
    REPORT_BUDGET,
  );
}

/** In the order in which they were sent; the last one shows the fault. */
export function exchangesOf({ exchange_ids }: Finding, exchanges: readonly Exchange[]): Exchange[] {
  return exchange_ids.flatMap((cited) => exchanges.find(({ id }) => id === cited) ?? []);
}

export function requestLine({ request, response }: Exchange): string {
  const [, tool] =
    /"method":"tools\/call","params":\{"name":"([^"]{1,80})"/.exec(request.body?.slice(0, 300) ?? '') ?? [];
  return `${request.method} ${request.url}${tool ? ` (${tool})` : ''} → ${response?.status ?? 'no reply'}`;
}
