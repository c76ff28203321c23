import type { Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';
import { toolProblem } from '../failures/problems.ts';
import { asObject, objectsIn } from '../json.ts';
import { validateArguments } from '../schema/validate.ts';
import { clip } from '../text.ts';
import type { Delivered } from '../transports/fallback.ts';
import type { Attempt } from '../transports/link.ts';
import { describeMessages, type Message, readErrorBody } from '../ucp/messages.ts';
import { operationFor } from '../ucp/operations.ts';
import { isTerminal, readResource } from '../ucp/resource.ts';

const MAX_FIELDS_NAMED = 5;
const BROKEN_TRANSPORT = ['http_error', 'invalid_jsonrpc', 'server_error'];
const ABOUT_ITEM = /\b(variant|merchandise|product|item|sku)s?\b|line_items/i;
const NOT_KNOWN = /not found|not exist|unknown|invalid|no such|not (a|in|for sale)\b|unrecogni[sz]ed/i;
const SOLD_OUT = /stock|sold out|inventory|quantity/i;

/** Labels a call with what would stop an agent, whether or not it succeeded in the end. */
export function problemsOf(tool: string, { final, setbacks }: Delivered): Note[] {
  const failures = [...setbacks, ...(final.fault ? [final.fault.failure] : [])];
  const timeout = failures.find(({ code }) => code === 'timeout');
  const broken = failures.find(isBrokenTransport);
  const unknownVariant = variantMismatch(tool, final);
  return [
    misfit(final) ?? (unknownVariant ? undefined : rejection(final)),
    timeout && toolProblem('timeout'),
    unknownVariant,
    missingCheckoutUrl(tool, final),
    broken && toolProblem('transport_error', { detail: broken.message }),
  ].filter((problem) => problem !== undefined);
}

function isBrokenTransport({ layer, code, status = 0 }: Failure): boolean {
  if (layer === 'network') return code !== 'timeout';
  // A declined payment or a reused key is the store's considered answer.
  return BROKEN_TRANSPORT.includes(code) && status !== 402 && status !== 409;
}

function misfit({ listed, arguments: sent }: Attempt): Note | undefined {
  return listed ? argumentsProblem(listed.inputSchema, sent) : undefined;
}

export function argumentsProblem(schema: unknown, sent: unknown): Note | undefined {
  const errors = validateArguments(schema, sent);
  if (errors.length === 0) return undefined;
  const named = errors.slice(0, MAX_FIELDS_NAMED).map(({ path, message }) => `${clip(path)} ${message}.`);
  if (errors.length > named.length) named.push(`And ${errors.length - named.length} more.`);
  return toolProblem('invalid_arguments', { detail: named.join(' ') });
}

function rejection({ fault }: Attempt): Note | undefined {
  if (fault?.failure.code !== 'invalid_arguments') return undefined;
  return toolProblem('invalid_arguments', {
    case: 'rejected',
    detail: /The store said: .*/s.exec(fault.failure.message)?.[0],
  });
}

function saysUnknownItem({ type, code, content, path }: Message): boolean {
  const words = `${code ?? ''} ${content}`.replaceAll('_', ' ');
  if (type === 'info' || SOLD_OUT.test(words)) return false;
  if (code === 'item_unavailable' && path?.endsWith('item.id')) return true;
  return (
    NOT_KNOWN.test(words) &&
    ABOUT_ITEM.test(`${words} ${path ?? ''}`) &&
    !/invalid (arguments|param|input)/i.test(words)
  );
}

function variantMismatch(tool: string, { arguments: sent, payload, fault }: Attempt): Note | undefined {
  const body = asObject(sent[operationFor(tool)?.bodyKey ?? ''] ?? sent);
  if (objectsIn(body.line_items ?? body.add_items).length === 0) return undefined;
  const words = fault && payload === null ? /The store said: (.*)/s.exec(fault.failure.message)?.[1] : undefined;
  const messages = fault ? readErrorBody(payload ?? words) : readResource(payload).messages;
  const complaints = messages.filter(saysUnknownItem);
  return complaints.length > 0
    ? toolProblem('variant_mismatch', { detail: clip(describeMessages(complaints), 400) })
    : undefined;
}

function missingCheckoutUrl(tool: string, { fault, payload }: Attempt): Note | undefined {
  if (fault || operationFor(tool)?.subject !== 'checkout') return undefined;
  const { id, status, continueUrl } = readResource(payload);
  const isOpen = id !== null && !isTerminal(status) && status !== 'complete_in_progress';
  return isOpen && !/^https?:\/\//i.test(continueUrl ?? '') ? toolProblem('missing_checkout_url') : undefined;
}
