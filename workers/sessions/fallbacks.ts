import { and, eq, type SQL } from 'drizzle-orm';
import type { FallbackFilter, RememberedFallback } from '../contract/sessions.ts';
import type { FallbackMemory } from '../core/client/deliver.ts';
import { fallbacks } from './schema.ts';
import type { SessionState } from './state.ts';

function matching({ merchant, tool }: FallbackFilter): SQL | undefined {
  return and(
    merchant === undefined ? undefined : eq(fallbacks.merchant, merchant),
    tool === undefined ? undefined : eq(fallbacks.tool, tool),
  );
}

export function listFallbacks(state: SessionState, filter: FallbackFilter = {}): RememberedFallback[] {
  const rows = state.db.select().from(fallbacks).where(matching(filter)).all();
  return rows.map(({ failure, ...row }) => ({ ...row, ...(failure && { failure }) }));
}

export function fallbackMemory(state: SessionState): FallbackMemory {
  return {
    causeOf(merchant, tool) {
      const [known] = state.deleted ? [] : listFallbacks(state, { merchant, tool });
      return known && { reason: known.reason, failure: known.failure };
    },
    remember(merchant, tool, cause): void {
      if (!state.deleted)
        state.db
          .insert(fallbacks)
          .values({ merchant, tool, ...cause })
          .onConflictDoNothing()
          .run();
    },
  };
}

export function resetFallbacks(state: SessionState, filter: FallbackFilter): void {
  const tools = listFallbacks(state, filter).map(({ merchant, tool }) => ({ merchant, tool }));
  if (tools.length === 0) return;
  state.record(() => {
    state.db.delete(fallbacks).where(matching(filter)).run();
    return { type: 'fallbacks_reset', at: new Date().toISOString(), tools, exchanges: [] };
  });
}
