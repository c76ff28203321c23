import type { Blame, Connection, ModelName, Outcome, RunSummary } from '../../workers/contract/runs.ts';
import { PROVIDERS } from '../../workers/core/agent/providers/addresses.ts';
import { formatCount } from '../../workers/core/text.ts';
import type { Tone } from '../ui/verdict.tsx';

export const CONNECTIONS: Record<Connection, string> = {
  auto: 'Auto',
  mcp: 'UCP · MCP',
  rest: 'UCP · REST',
  webmcp: 'Store page (WebMCP)',
};

export const OUTCOME_NAMES: Record<Outcome, string> = {
  none: 'No progress',
  search_only: 'Searched',
  cart_created: 'Made a cart',
  checkout_reached: 'Reached checkout',
  purchased: 'Ordered',
};

export const STATUSES: Record<RunSummary['status'], { label: string; tone: Tone }> = {
  queued: { label: 'Starting', tone: 'info' },
  running: { label: 'Running', tone: 'info' },
  waiting: { label: 'Needs approval', tone: 'warn' },
  finished: { label: 'Finished', tone: 'pass' },
  failed: { label: 'Failed', tone: 'fail' },
  cancelled: { label: 'Canceled', tone: 'skip' },
};

export const BLAME: Record<Blame, string> = {
  store: 'Look at the store',
  model: 'Look at the model',
  provider: "The provider's fault, not the store's",
  cartwright: "Cartwright's side, not the store's",
};

export const FAULTS: Record<Blame, string> = {
  store: "Store's fault",
  model: "Model's fault",
  provider: "Provider's fault",
  cartwright: "Cartwright's side",
};

export function modelLabel(model: ModelName): string {
  return model === 'scripted' ? 'Script (no model)' : `${model.name} · ${PROVIDERS[model.provider].title}`;
}

/** The script reads no tokens, which is not the same as being cheap. */
export function formatTokens(model: ModelName, tokens: number): string {
  return model === 'scripted' ? 'none' : formatCount(tokens);
}

export function runPath(id: string): string {
  return `/agent/runs/${encodeURIComponent(id)}`;
}

/** A run's `comparison_id` names a comparison or an evaluation. */
export function isEvaluation(id: string | null): boolean {
  return id?.startsWith('evl_') ?? false;
}
