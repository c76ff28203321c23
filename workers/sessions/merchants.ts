import { sql } from 'drizzle-orm';
import type { SessionDb } from './schema.ts';

type Host = { ctx: DurableObjectState; db: SessionDb };

const KEY = 'merchants';
const MOST_LISTED = 20;

/** The stores that a session has contacted, in the order of their first events. */
export function merchantsOf({ ctx, db }: Host): string[] {
  const kept = ctx.storage.kv.get<string[]>(KEY);
  if (kept) return kept;
  const found = db.all<{ merchant: string }>(sql`
    select body ->> 'merchant' as merchant from events where merchant is not null
    group by merchant order by min(seq) limit ${MOST_LISTED}`);
  const merchants = found.map(({ merchant }) => merchant);
  ctx.storage.kv.put(KEY, merchants);
  return merchants;
}

export function noteMerchant(state: Host, merchant: string): void {
  state.ctx.storage.kv.put(KEY, [...new Set([...merchantsOf(state), merchant])].slice(0, MOST_LISTED));
}
