import type { Exchange } from '../../contract/common.ts';
import type { CallEvidence, RunError, TokenCount } from '../../contract/runs.ts';
import type { JsonObject } from '../json.ts';
import type { ToolReply } from '../shopper/journey.ts';

/** A call that a model asked for, in the store's own names. */
export interface ToolCall {
  /** Unique in the run. Providers' own ids repeat, or are missing. */
  id: string;
  tool: string;
  /** Null when the model wrote something other than a JSON object. */
  arguments: JsonObject | null;
}

interface AssistantEntry {
  role: 'assistant';
  text: string;
  calls: ToolCall[];
  /** What this model needs to be shown of its turn again, such as a provider's signed reasoning. Plain JSON. */
  memory: unknown;
  /** The script could not do the task: it does not understand it, or the store's replies led nowhere. */
  gaveUp?: 'task' | 'store';
}

/** How far into a purchase a call is. */
export const STAGES = { other: 0, search: 1, cart: 2, checkout: 3, order: 4 } as const;

export interface Evidence extends CallEvidence {
  stage: number;
  /** The reply had an item on sale that fits the task. */
  offered?: true;
}

export interface ToolEntry {
  role: 'tool';
  callId: string;
  tool: string;
  /** What the model is shown. */
  text: string;
  /** Set when the call failed, was not sent, or the store answered with an error. */
  error: { code: string; message: string } | null;
  /** For the script, which reads data and not text. */
  reply?: ToolReply;
  /** Absent from what release 0.1.0 stored. */
  evidence?: Evidence;
}

export type Entry = { role: 'user'; text: string } | AssistantEntry | ToolEntry;

export type TurnEnding =
  | ({ kind: 'answered' } & Omit<AssistantEntry, 'role'>)
  | { kind: 'cut_off'; text: string; reason: string }
  | { kind: 'failed'; text: string; error: RunError };

export type Turn = TurnEnding & { tokens: TokenCount; estimated: boolean; exchanges: Exchange[] };

export interface TurnRequest {
  entries: readonly Entry[];
  /** Counts from 1. */
  number: number;
  /** The previous turn was cut off. */
  secondAttempt: boolean;
  signal: AbortSignal;
  /** `text` replaces whatever the turn has said from `offset` on. A request that is sent again goes back to 0. */
  onText(text: string, offset: number): void;
}

/** A provider's model, or the script. It keeps nothing between turns, so a run can resume anywhere. */
export interface Agent {
  /** The estimated cost of the tool definitions, as the model is shown them. */
  toolTokens: number;
  takeTurn(request: TurnRequest): Promise<Turn>;
  /** Makes the streamed words of a turn that never ended fit to store. */
  textToKeep?(text: string): string;
}

export function callId(turn: number, index: number): string {
  return `${turn}.${index}`;
}

/** The entries after the person's latest message. */
export function sinceLastMessage(entries: readonly Entry[]): Entry[] {
  return entries.slice(entries.findLastIndex((entry) => entry.role === 'user') + 1);
}

export function resultsById(entries: readonly Entry[]): Map<string, ToolEntry> {
  return new Map(entries.flatMap((entry) => (entry.role === 'tool' ? [[entry.callId, entry]] : [])));
}
