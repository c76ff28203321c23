import type { CallReply } from '../../contract/call.ts';
import type { Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';
import type { Blame } from '../../contract/runs.ts';
import type { Tool } from '../../contract/tools.ts';
import { asObject, type JsonObject } from '../json.ts';
import { toJson } from '../json-text.ts';
import { choicesIn } from '../shopper/catalog.ts';
import { readTask } from '../shopper/task.ts';
import { clip, formatValue } from '../text.ts';
import { saysBusinessOutcome } from '../ucp/business-outcomes.ts';
import { describeMessages, isErrorOutcome, type Message, readErrorBody } from '../ucp/messages.ts';
import { operationFor } from '../ucp/operations.ts';
import { readProducts } from '../ucp/products.ts';
import { type LineItem, readResource } from '../ucp/resource.ts';
import { hasWrongSum } from '../ucp/totals.ts';
import { ABOUT_ITEM, saysUnknownItem } from '../ucp/unknown-item.ts';
import { isOurFailure } from './blame.ts';
import { type Entry, type Evidence, STAGES, type ToolCall } from './conversation.ts';
import { payloadShown } from './known-ids.ts';
import { type CallCheck, checkCall } from './mistakes.ts';

/** What came before a call, and where it was made. */
export interface CallSetting {
  entries: readonly Entry[];
  tools: readonly Tool[];
  isScript: boolean;
  testStore: boolean;
}

type Answer = Pick<Evidence, 'result' | 'code' | 'message'>;

const MAX_MISTAKES = 5;
const MAX_WORDS = 400;
/** The store read the call and said no. Any other failure shows nothing about the call. */
const REFUSALS = new Set(['invalid_arguments', 'tool_error', 'business_outcome']);
const REFUSING_STATUSES = new Set([400, 402, 409, 410, 422]);
/** Flaws of an accepted call that leave the buyer stranded or misled. */
const FLAWS = new Set(['missing_checkout_url', 'pickup_dropped']);

/** Whether a call was valid by what its caller was shown, what the store did with it, and so whose fault that is. */
export function evidenceOf(
  call: ToolCall & { arguments: JsonObject },
  tool: Tool,
  reply: CallReply,
  setting: CallSetting,
): Evidence {
  const check = checkCall(tool, call.arguments, setting.entries, setting.isScript);
  const errors = readErrorBody(reply.payload ?? reply.failure?.store_message).filter(({ type }) => type === 'error');
  const said = answerIn(tool, reply, errors);
  const answer =
    (said.code === null && (changedItem(call.arguments, tool, reply, setting) ?? emptyLookup(tool, reply, check))) ||
    said;
  const blame = answer.result === 'refused' ? blameForRefusal(call, reply, errors, check, setting) : undefined;
  const isOurs = reply.failure !== undefined && isOurFailure(reply.failure);
  const isFaulty = answer.result === 'failed' || (answer.result === 'accepted' && answer.code !== null);
  const lost = check.unstated.length > 0 && `The copy of the schema did not require ${check.unstated.join(', ')}.`;
  return {
    call: call.id,
    tool: clip(call.tool, 80),
    valid: check.mistakes.length === 0,
    mistakes: check.mistakes.slice(0, MAX_MISTAKES).map((mistake) => clip(mistake, MAX_WORDS)),
    ...answer,
    ...(blame === null && { result: 'declined' }),
    message: answer.message && clip([answer.message, lost].filter(Boolean).join(' '), MAX_WORDS),
    blame: blame ?? (isFaulty ? (isOurs ? 'cartwright' : 'store') : null),
    stage: stageOf(tool),
    ...(offersWhatWasAsked(reply, setting) && { offered: true }),
  };
}

/** For a call that was not sent. */
export function evidenceOfSkip(call: ToolCall, { code, message }: Note, isScript: boolean): Evidence {
  const isMistake = code === 'unknown_tool' || code === 'invalid_arguments';
  return {
    call: call.id,
    tool: clip(call.tool, 80),
    valid: !isMistake,
    mistakes: isMistake ? [clip(message, MAX_WORDS)] : [],
    result: 'not_sent',
    code,
    message: isMistake ? null : message,
    blame: isMistake ? (isScript ? 'cartwright' : 'model') : null,
    stage: stageOf({ name: call.tool }),
  };
}

function isRefusal({ layer, code, status = 0 }: Failure, mayBeAboutId: boolean): boolean {
  if (layer === 'network' || layer === 'platform') return false;
  // Any other 404 is of a route that the store does not serve.
  return REFUSALS.has(code) || (layer === 'rest' && (status === 404 ? mayBeAboutId : REFUSING_STATUSES.has(status)));
}

function answerIn(tool: Tool, { failure, payload, problems }: CallReply, errors: Message[]): Answer {
  const mismatch = problems.find(({ code }) => code === 'variant_mismatch');
  if (failure) {
    const message = failure.store_message ?? failure.message;
    const { action, rest } = operationFor(tool.name) ?? {};
    const mayBeAboutId =
      Boolean(mismatch || action === 'get' || rest?.path.includes('{id}')) || errors.some(saysUnknownItem);
    return { result: isRefusal(failure, mayBeAboutId) ? 'refused' : 'failed', code: failure.code, message };
  }
  if (mismatch) return { result: 'refused', code: mismatch.code, message: mismatch.message };
  const held = readResource(payload);
  const said = { code: clip(errors[0]?.code ?? 'error', 80), message: describeMessages(errors) || null };
  const isUnpaid =
    operationFor(tool.name)?.action === 'complete' &&
    !held.order &&
    (held.status === 'incomplete' || held.status === 'ready_for_complete');
  if (isErrorOutcome(payload) || isUnpaid) return { result: 'refused', ...said };
  if (held.kind && held.kind !== 'cart' && hasWrongSum(held))
    return { result: 'accepted', code: 'wrong_sum', message: 'The totals do not add up.' };
  const flaw = problems.find(({ code }) => FLAWS.has(code));
  if (flaw) return { result: 'accepted', code: flaw.code, message: flaw.message };
  if (held.kind && saysBusinessOutcome(describeMessages(errors))) return { result: 'declined', ...said };
  return { result: 'accepted', code: null, message: null };
}

/** A lookup turns down a made-up id by leaving it out, and with no error. */
function emptyLookup({ name }: Tool, { payload }: CallReply, { mistakes }: CallCheck): Answer | undefined {
  if (name !== 'lookup_catalog' || mistakes.length === 0 || readProducts(payload).length > 0) return undefined;
  return { result: 'refused', code: 'not_found', message: 'The lookup found nothing.' };
}

/** The basket has another variant or quantity than was sent. A store that says so has done nothing wrong. */
function changedItem(
  args: JsonObject,
  tool: Tool,
  { payload }: CallReply,
  { entries }: CallSetting,
): Answer | undefined {
  const body = asObject(args[operationFor(tool.name)?.bodyKey ?? ''] ?? args);
  const [sent, held] = [readResource(body).lineItems ?? [], readResource(payload)];
  if (sent.length === 0 || 'cart_id' in body || !held.lineItems) return undefined;
  const count = (lines: LineItem[], id: string | null): number =>
    lines.reduce((sum, line) => sum + (line.itemId === id ? Number(line.quantity ?? Number.NaN) : 0), 0);
  const kept = held.lineItems;
  const changed = sent.find(({ itemId }) => Math.abs(count(kept, itemId) - count(sent, itemId)) > 0);
  if (!changed) return undefined;
  // A store may also write the same item's id in another form, so only another variant of its catalog is a swap.
  const products = entries.flatMap((entry) => (entry.role === 'tool' ? readProducts(payloadShown(entry)) : []));
  const variants = new Set(products.flatMap((product) => product.variants.map(({ id }) => id)));
  const isSwap =
    variants.has(changed.itemId) && kept.some(({ itemId }) => variants.has(itemId) && count(sent, itemId) === 0);
  if (count(kept, changed.itemId) === 0 && !isSwap) return undefined;
  const isExplained = held.messages.some((message) => ABOUT_ITEM.test(describeMessages([message])));
  const message = `It was sent ${count(sent, changed.itemId)} of "${formatValue(changed.itemId)}", and holds ${count(kept, changed.itemId)}.`;
  return { result: isExplained ? 'declined' : 'accepted', code: 'item_changed', message };
}

/** Null when the store was within its rights and the caller did as it was asked. */
function blameForRefusal(
  call: ToolCall,
  { failure, problems }: CallReply,
  errors: Message[],
  check: CallCheck,
  { entries, isScript, testStore }: CallSetting,
): Blame | null {
  const caller = isScript ? 'cartwright' : 'model';
  if (check.mistakes.length > 0) return caller;
  if (check.unstated.length > 0) return 'cartwright';
  const words = describeMessages(errors);
  const isUnknownId =
    failure?.status === 404 ||
    problems.some(({ code }) => code === 'variant_mismatch') ||
    errors.some((error) => error.code === 'not_found' || saysUnknownItem(error));
  if (isUnknownId) return check.usesPersonsId() && operationFor(call.tool)?.action !== 'complete' ? null : 'store';
  if (failure?.code === 'business_outcome' || failure?.status === 402 || saysBusinessOutcome(words)) {
    // The script has only a test token, which a test store has to take and a real one must not.
    const isPayment = operationFor(call.tool)?.action === 'complete' && /payment|declin/i.test(words);
    if (!isScript || !isPayment) return null;
    return testStore ? 'store' : 'cartwright';
  }
  // No schema can say which dates are still to come, how many a room sleeps, or in what unit an item is sold.
  if (errors.some(({ code }) => code === 'quantity_unit_mismatch')) return caller;
  if (errors.some(({ code }) => code === 'occupancy_exceeded_capacity')) return null;
  if (!errors.some(({ path }) => /(?:_dates?|occupancy)$/.test(path ?? ''))) return 'store';
  const dates = toJson(call.arguments).match(/\d{4}-\d\d-\d\d/g) ?? [];
  const arePersons = entries.some((entry) => entry.role === 'user' && dates.some((day) => entry.text.includes(day)));
  return isScript || arePersons ? null : 'model';
}

function stageOf({ name, effect }: Pick<Tool, 'name'> & Partial<Tool>): number {
  const { subject, action } = operationFor(name) ?? {};
  if (!subject) return effect ? { read: STAGES.search, write: STAGES.cart, order: STAGES.order }[effect] : STAGES.other;
  if (subject === 'catalog') return STAGES.search;
  if (action === 'complete') return STAGES.order;
  if (action !== 'create' && action !== 'update') return STAGES.other;
  return subject === 'cart' ? STAGES.cart : STAGES.checkout;
}

/** The reply has an item that the script would have taken to checkout for this task. */
function offersWhatWasAsked({ payload }: CallReply, { entries, tools, isScript }: CallSetting): boolean {
  const products = readProducts(payload);
  if (isScript || products.length === 0 || !tools.some(({ name }) => name === 'create_checkout')) return false;
  const task = readTask(entries.findLast((entry) => entry.role === 'user')?.text ?? '', 0);
  return !task.requirements?.refusal && choicesIn(products, task).found.length > 0;
}
