import { and, eq } from 'drizzle-orm';
import type { CallInput } from '../contract/call.ts';
import { addressOf } from '../core/inspect/connect.ts';
import { operationFor } from '../core/ucp/operations.ts';
import { allowedTools } from './schema.ts';
import type { SessionState } from './state.ts';

/** Whether a person has allowed this tool of unknown effect at this store, on a screen or in a run. */
export function isToolAllowed(state: SessionState, merchant: string, tool: string): boolean {
  const matching = and(eq(allowedTools.merchant, merchant), eq(allowedTools.tool, tool));
  return state.db.select().from(allowedTools).where(matching).get() !== undefined;
}

/** Stores the permission that a call asks to have remembered, or gives the call one that was stored. */
export function withRememberedTool<Input extends CallInput>(state: SessionState, input: Input): Input {
  const { tool } = input;
  if (operationFor(tool)) return input;
  const merchant = addressOf(input).host;
  if (input.remember_tool && input.allow_tools?.includes(tool)) {
    state.db.insert(allowedTools).values({ merchant, tool }).onConflictDoNothing().run();
  }
  return isToolAllowed(state, merchant, tool) ? { ...input, allow_tools: [tool] } : input;
}
