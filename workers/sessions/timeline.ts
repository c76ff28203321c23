import { and, asc, between, eq, gt, isNull, like } from 'drizzle-orm';
import type { Exchange } from '../contract/common.ts';
import type { TimelineEvent, TimelinePage } from '../contract/timeline.ts';
import { fromJson, toJson } from '../core/json-text.ts';
import { fitEvent } from '../core/session/events.ts';
import { byteLength } from '../core/text.ts';
import { events, exchanges, failedCalls, type SessionDb } from './schema.ts';

const PAGE_BYTES = 2 * 1024 * 1024;
const PAGE_EVENTS = 500;

type ExchangeRow = typeof exchanges.$inferSelect;

function toRow(exchange: Exchange, seq: number, position: number): ExchangeRow {
  const { request, response } = exchange;
  const head = { ...exchange, request: { ...request, body: null }, response: response && { ...response, body: '' } };
  return { seq, position, head: toJson(head), requestBody: request.body, responseBody: response?.body ?? null };
}

function fromRow(row: ExchangeRow): Exchange {
  const exchange: Exchange = fromJson(row.head);
  exchange.request.body = row.requestBody;
  if (exchange.response) exchange.response.body = row.responseBody ?? '';
  return exchange;
}

/** Returns the bytes written. */
export function writeEvent(db: SessionDb, event: TimelineEvent): number {
  const { exchanges: made, ...rest } = event;
  const fitted = fitEvent(rest);
  let bytes = fitted.bytes;
  for (const [position, exchange] of made.entries()) {
    const row = toRow(exchange, event.seq, position);
    bytes += byteLength(row.head) + byteLength(row.requestBody ?? '') + byteLength(row.responseBody ?? '');
    db.insert(exchanges).values(row).run();
  }
  db.insert(events).values({ seq: event.seq, bytes, body: fitted.text }).run();
  return bytes;
}

/** Notes a failed call, or returns the earlier failures of that tool that a successful one makes good. */
export function trackRecovery(
  db: SessionDb,
  call: { seq: number; merchant: string; tool: string; ok: boolean },
): number[] {
  const { seq, merchant, tool } = call;
  if (!call.ok) {
    db.insert(failedCalls).values({ seq, merchant, tool }).run();
    return [];
  }
  return db
    .update(failedCalls)
    .set({ recoveredBy: seq })
    .where(and(eq(failedCalls.merchant, merchant), eq(failedCalls.tool, tool), isNull(failedCalls.recoveredBy)))
    .returning({ seq: failedCalls.seq })
    .all()
    .map((row) => row.seq);
}

/** Sizes are read before bodies, so that a page never loads more than it returns. */
function pageEnd(db: SessionDb, after: number, limit: number): { last: number; more: boolean } {
  const sizes = db
    .select({ seq: events.seq, bytes: events.bytes })
    .from(events)
    .where(gt(events.seq, after))
    .orderBy(asc(events.seq))
    .limit(limit + 1)
    .all();
  let last = after;
  let bytes = 0;
  for (const size of sizes.slice(0, limit)) {
    bytes += size.bytes;
    if (bytes > PAGE_BYTES && last > after) break;
    last = size.seq;
  }
  return { last, more: (sizes.at(-1)?.seq ?? after) > last };
}

export function readPage(db: SessionDb, after: number, limit = PAGE_EVENTS): TimelinePage {
  const { last, more } = pageEnd(db, after, limit);
  const rows = db
    .select({ body: events.body, recoveredBy: failedCalls.recoveredBy })
    .from(events)
    .leftJoin(failedCalls, eq(failedCalls.seq, events.seq))
    .where(between(events.seq, after + 1, last))
    .orderBy(asc(events.seq))
    .all();
  const page: TimelineEvent[] = rows.map(({ body, recoveredBy }) => ({
    ...fromJson(body),
    ...(recoveredBy !== null && { recovered_by: recoveredBy }),
    exchanges: [],
  }));
  const made = db
    .select()
    .from(exchanges)
    .where(between(exchanges.seq, after + 1, last))
    .orderBy(asc(exchanges.seq), asc(exchanges.position))
    .all();
  for (const row of made) page[row.seq - after - 1]?.exchanges.push(fromRow(row));
  return { events: page, next: more ? last : null };
}

/** The events that may carry a hold, without their exchanges. They are read one at a time, as together they can be large. */
export function* eventsWithHolds(db: SessionDb): Generator<TimelineEvent> {
  const found = db
    .select({ seq: events.seq })
    .from(events)
    .where(like(events.body, '%"hold":{%'))
    .orderBy(asc(events.seq));
  for (const { seq } of found.all()) {
    const row = db.select({ body: events.body }).from(events).where(eq(events.seq, seq)).get();
    if (row) yield { ...fromJson(row.body), exchanges: [] };
  }
}
