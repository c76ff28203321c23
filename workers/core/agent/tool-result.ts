import type { CallReply } from '../../contract/call.ts';
import type { Note } from '../../contract/discover.ts';
import type { Outcome } from '../../contract/runs.ts';
import { toJson } from '../json-text.ts';
import { toolReplyOf } from '../shopper/waiting.ts';
import { byteLength, clip } from '../text.ts';
import { describeMessages, isErrorOutcome, readMessages } from '../ucp/messages.ts';
import { operationFor } from '../ucp/operations.ts';
import { textsOf } from '../ucp/payload.ts';
import { readProducts } from '../ucp/products.ts';
import { readResource } from '../ucp/resource.ts';
import type { ToolCall, ToolEntry } from './conversation.ts';

type CallResult = Pick<CallReply, 'ok' | 'failure' | 'result' | 'payload' | 'problems'>;

/** About 25,000 tokens. */
const MAX_SHOWN = 100_000;
/** What fits in a row of storage. */
const MAX_KEPT_BYTES = 1_900_000;
export const OUTCOMES: readonly Outcome[] = ['none', 'search_only', 'cart_created', 'checkout_reached', 'purchased'];

/** What a model is shown of a reply: the store's words, after ours if the call went wrong. */
export function shownToModel({ failure, result, payload, problems }: CallResult): string {
  const said = payload ? toJson(payload) : textsOf(result).join('\n') || toJson(result ?? null);
  const invalid = problems.find(({ code }) => code === 'invalid_arguments');
  const lines = [
    failure && `The call failed (${failure.code}). ${failure.message}`,
    failure && !failure.message.includes(invalid?.message ?? '') && invalid?.message,
    !(failure && said === 'null') && clip(said, MAX_SHOWN),
    said.length > MAX_SHOWN && 'The reply was too long, and is cut short. Ask for less.',
  ];
  return lines.filter(Boolean).join('\n');
}

export function replyEntry(call: ToolCall, reply: CallReply, forScript: boolean): ToolEntry {
  const { payload } = reply;
  const entry = { role: 'tool' as const, callId: call.id, tool: call.tool, error: errorOf(reply) };
  if (!forScript) return { ...entry, text: shownToModel(reply) };
  const fits = byteLength(toJson(payload ?? null)) <= MAX_KEPT_BYTES;
  return { ...entry, text: '', reply: { ...toolReplyOf(reply), payload: fits ? payload : null } };
}

export function skippedEntry(call: ToolCall, { code, message, fix }: Note): ToolEntry {
  return { role: 'tool', callId: call.id, tool: call.tool, text: `${message} ${fix}`, error: { code, message } };
}

function errorOf({ failure, payload, problems }: CallResult): ToolEntry['error'] {
  const mistake = problems.find(({ code }) => code === 'variant_mismatch');
  const { code, message } = mistake ?? failure ?? {};
  if (code && message) return { code, message };
  if (!isErrorOutcome(payload)) return null;
  const messages = readMessages(payload);
  return { code: clip(messages[0]?.code ?? 'error', 80), message: clip(describeMessages(messages), 400) };
}

/** How far one reply shows a run to have got. What the model claims counts for nothing. */
export function outcomeOf(tool: string, reply: CallResult): Outcome {
  if (!reply.ok || isErrorOutcome(reply.payload)) return 'none';
  const { subject, action } = operationFor(tool) ?? {};
  const { id, kind, order, status, continueUrl } = readResource(reply.payload);
  const held = subject ?? kind;
  if (action === 'cancel' || subject === 'order') return 'none';
  if (held !== 'cart' && (order || (id && held && status === 'completed'))) return 'purchased';
  if (id && (held === 'checkout' || held === 'booking')) return 'checkout_reached';
  if (held === 'cart' && (id || continueUrl)) return 'cart_created';
  if (!subject && continueUrl) return 'checkout_reached';
  return subject === 'catalog' || /search/i.test(tool) || readProducts(reply.payload).length > 0
    ? 'search_only'
    : 'none';
}
