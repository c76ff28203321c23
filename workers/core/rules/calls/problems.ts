import type { Failure } from '../../../contract/common.ts';
import type { Note } from '../../../contract/discover.ts';
import { storeSaid } from '../../failures/define.ts';
import { toolProblem } from '../../failures/problems.ts';
import { asObject, type JsonObject, objectsIn } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { validateArguments } from '../../schema/validate.ts';
import { clip } from '../../text.ts';
import type { Attempt } from '../../transports/connection.ts';
import { restTools } from '../../transports/rest-tools.ts';
import { describeMessages, readErrorBody } from '../../ucp/messages.ts';
import { operationFor } from '../../ucp/operations.ts';
import { readId } from '../../ucp/payload.ts';
import { isTerminal, type Resource, readResource } from '../../ucp/resource.ts';
import type { Store } from '../../ucp/store.ts';
import { ABOUT_ITEM, SOLD_OUT, saysUnknownItem } from '../../ucp/unknown-item.ts';
import { dropsPickup } from '../fulfillment/delivery.ts';
import { evaluate, type Rule } from '../rule.ts';

const MAX_FIELDS_NAMED = 5;
const BROKEN_TRANSPORT = ['http_error', 'invalid_jsonrpc', 'server_error'];

interface CallFacts {
  /** Every failure on the way, the last included. */
  failures: readonly Failure[];
  /** Absent when the store could not be reached. */
  made?: { tool: string; attempt: Attempt; store: Store };
}

function problemRule(
  id: keyof typeof toolProblem.entries,
  title: string,
  find: (facts: CallFacts) => Note | false | undefined,
): Rule<CallFacts> {
  return {
    id,
    title,
    severity: 'error',
    fix: toolProblem.entries[id].fix,
    check: (facts) => [find(facts) || []].flat(),
  };
}

const CALL_RULES = [
  problemRule(
    'invalid_arguments',
    "The arguments fit the tool's schema",
    ({ made }) =>
      made &&
      (schemaErrors(made.tool, made.attempt, made.store) ??
        (!variantMismatch(made.tool, made.attempt) && rejection(made.attempt))),
  ),
  problemRule(
    'variant_mismatch',
    'The store knows each variant id',
    ({ made }) => made && variantMismatch(made.tool, made.attempt),
  ),
  problemRule(
    'missing_checkout_url',
    'An open checkout has a `continue_url`',
    ({ made }) => made && missingCheckoutUrl(made.tool, made.attempt),
  ),
  problemRule('pickup_dropped', 'Pickup is kept or refused', ({ made }) => {
    const { arguments: sent, error, payload } = made?.attempt ?? {};
    return !error && dropsPickup(sent?.checkout ?? sent, readResource(payload)) && toolProblem('pickup_dropped');
  }),
  problemRule(
    'timeout',
    'The store answers in time',
    ({ failures }) => failures.some(({ code }) => code === 'timeout') && toolProblem('timeout'),
  ),
  problemRule('transport_error', 'The transport works', ({ failures }) => {
    const broken = failures.find(isBrokenTransport);
    return broken && toolProblem('transport_error', { detail: broken.message });
  }),
];

/** Labels a call with what would stop an agent, whether or not it succeeded in the end. */
export function problemsOf(facts: CallFacts): Note[] {
  return evaluate(CALL_RULES, facts).flatMap(({ rule, violations }) =>
    violations.map(({ message, fix = rule.fix }) => ({ code: rule.id, message, fix })),
  );
}

function isBrokenTransport({ layer, code, status = 0 }: Failure): boolean {
  if (layer === 'network') return code !== 'timeout' && code !== 'cancelled';
  // A declined payment or a reused key is the store's considered answer.
  return BROKEN_TRANSPORT.includes(code) && status !== 402 && status !== 409;
}

/** Over REST the schema is our own summary, so it is consulted only to explain a rejection. */
function schemaErrors(
  tool: string,
  { transport, listed, error, arguments: sent }: Attempt,
  store: Store,
): Note | undefined {
  const explainsRest = transport === 'rest' && error?.failure.code === 'invalid_arguments';
  const described = explainsRest ? restTools(store).find(({ name }) => name === tool) : listed;
  return described ? argumentsProblem(described.inputSchema, sent) : undefined;
}

export function argumentsProblem(schema: unknown, sent: unknown): Note | undefined {
  const errors = validateArguments(schema, sent);
  if (errors.length === 0) return undefined;
  const named = errors.slice(0, MAX_FIELDS_NAMED).map(({ path, message }) => `${clip(path)} ${message}.`);
  if (errors.length > named.length) named.push(`And ${errors.length - named.length} more.`);
  return toolProblem('invalid_arguments', { detail: named.join(' ') });
}

function rejection({ error }: Attempt): Note | undefined {
  if (error?.failure.code !== 'invalid_arguments') return undefined;
  return toolProblem('invalid_arguments', {
    case: 'rejected',
    detail: storeSaid(error.failure.store_message),
  });
}

/** Some stores drop a line whose id they do not know, and say nothing. */
function droppedSilently(lines: JsonObject[], { lineItems, messages }: Resource): string | undefined {
  const ids = new Set(lines.flatMap((line) => readId(asObject(line.item).id ?? line.product_variant_id) ?? []));
  const isExplained = messages.some(
    (message) => ABOUT_ITEM.test(describeMessages([message])) || SOLD_OUT.test(message.code ?? ''),
  );
  if (!lineItems || lineItems.length >= ids.size || isExplained || lines.some(({ quantity }) => quantity === 0))
    return undefined;
  const kept = new Set(lineItems.map(({ itemId }) => itemId));
  const dropped = [...ids].find((id) => !kept.has(id));
  return dropped && `It left ${toJson(clip(dropped))} out of its reply without saying why.`;
}

function variantMismatch(tool: string, { arguments: sent, payload, error }: Attempt): Note | undefined {
  const body = asObject(sent[operationFor(tool)?.bodyKey ?? ''] ?? sent);
  const lines = objectsIn(body.line_items ?? body.add_items);
  if (lines.length === 0 || error?.failure.code === 'tool_not_found') return undefined;
  const resource = readResource(payload);
  const words = error && payload === null ? error.failure.store_message : undefined;
  const complaints = (error ? readErrorBody(payload ?? words) : resource.messages).filter(saysUnknownItem);
  // A checkout made from a cart takes the cart's lines in place of ours.
  const keepsOurLines = !error && !(tool === 'create_checkout' && 'cart_id' in body);
  const detail = clip(describeMessages(complaints), 400) || (keepsOurLines && droppedSilently(lines, resource));
  return detail ? toolProblem('variant_mismatch', { detail }) : undefined;
}

function missingCheckoutUrl(tool: string, { error, payload }: Attempt): Note | undefined {
  const subject = operationFor(tool)?.subject;
  if (error || (subject !== 'checkout' && subject !== 'booking')) return undefined;
  const { id, status, continueUrl } = readResource(payload);
  const isOpen = id !== null && !isTerminal(status) && status !== 'complete_in_progress';
  return isOpen && !/^https?:\/\//i.test(continueUrl ?? '') ? toolProblem('missing_checkout_url') : undefined;
}
