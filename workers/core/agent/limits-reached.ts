import type { ModelName, RunError } from '../../contract/runs.ts';
import { runEnding } from '../failures/run.ts';
import { toJson } from '../json-text.ts';
import { clip, formatCount, plural } from '../text.ts';
import { estimateTokens } from '../tokens.ts';
import { type Entry, sinceLastMessage } from './conversation.ts';

/** The most frequent of some items, the latest on a tie, if any comes twice. */
function mostRepeated<Item>(items: Item[], keyOf: (item: Item) => string): { item: Item; times: number } | undefined {
  const counts = new Map<string, number>();
  let most: { item: Item; times: number } | undefined;
  for (const item of items) {
    const times = (counts.get(keyOf(item)) ?? 0) + 1;
    counts.set(keyOf(item), times);
    if (times >= (most?.times ?? 2)) most = { item, times };
  }
  return most;
}

/** Points at the loop that used the turns. `judgeTask` moves the blame if the calls show a fault of the store's. */
export function turnLimitError(entries: readonly Entry[], maxTurns: number, model: ModelName): RunError {
  if (model === 'scripted') {
    const detail = `The limit was ${plural(maxTurns, 'step')}.`;
    return { ...runEnding('turn_limit', { case: 'script', detail }), blame: 'cartwright' };
  }
  const recent = sinceLastMessage(entries);
  const errors = recent.flatMap((entry) =>
    entry.role === 'tool' && entry.error ? { ...entry.error, tool: entry.tool } : [],
  );
  const calls = recent.flatMap((entry) => (entry.role === 'assistant' ? entry.calls : []));
  const error = mostRepeated(errors, ({ tool, code }) => `${tool} ${code}`);
  const call = mostRepeated(calls, ({ tool, arguments: args }) => `${tool} ${toJson(args)}`);
  if (error && error.times >= (call?.times ?? 0)) {
    const { tool, code, message } = error.item;
    const detail = `${clip(tool, 80)} failed ${error.times} times with ${code}: ${clip(message, 400)}`;
    return { ...runEnding('turn_limit', { case: 'repeated_error', detail }), blame: 'model' };
  }
  if (call) {
    const { tool, arguments: args } = call.item;
    const detail = `It called ${clip(tool, 80)} ${call.times} times with ${clip(toJson(args))}.`;
    return { ...runEnding('turn_limit', { case: 'repeated_call', detail }), blame: 'model' };
  }
  const last = calls.at(-1);
  const detail = `The limit was ${plural(maxTurns, 'turn')}${last ? `, and the last call was ${clip(last.tool, 80)}` : ''}.`;
  return { ...runEnding('turn_limit', { detail }), blame: 'model' };
}

/** Names what used the budget. A reply is paid for again on each turn that follows it. */
export function tokenLimitError(entries: readonly Entry[], toolTokens: number, used: number, max: number): RunError {
  const costs = new Map<string, number>();
  let turnsAfter = 0;
  for (const entry of entries.toReversed()) {
    if (entry.role === 'assistant') turnsAfter++;
    if (entry.role !== 'tool') continue;
    const name = `replies of ${clip(entry.tool, 80)}`;
    costs.set(name, (costs.get(name) ?? 0) + estimateTokens(entry.text) * turnsAfter);
  }
  const replies = [...costs].sort((a, b) => b[1] - a[1]).slice(0, 3);
  const spenders = [...replies, ['the tool definitions', toolTokens * turnsAfter] as const];
  const listed = spenders.map(([name, tokens]) => `${name}, ${formatCount(tokens)}`).join('; ');
  const detail = `It used ${formatCount(used)} of ${plural(max, 'token')}. By our estimate: ${listed}.`;
  const storesShare = spenders.reduce((sum, [, tokens]) => sum + tokens, 0) / used;
  return { ...runEnding('token_limit', { detail }), blame: storesShare > 0.5 ? 'store' : 'model' };
}
