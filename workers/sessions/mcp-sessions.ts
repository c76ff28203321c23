import { mcpSessions, scopeOf } from '../runtime/request-context.ts';
import type { SessionState } from './state.ts';

/** Deployed, this object may have an isolate to itself, where no other request would end what is idle. */
export function watchMcpSessions({ deleted, row, deadlines }: SessionState): void {
  const idleAt = deleted ? undefined : mcpSessions.idleAt(scopeOf(row.workspaceId, row.id));
  if (idleAt !== undefined) deadlines.ensure('mcp_sessions', '', idleAt);
}

export async function endIdleMcpSessions(state: SessionState): Promise<void> {
  await mcpSessions.endIdle();
  watchMcpSessions(state);
}
