import { clip } from '../text.ts';
import { saysBusinessOutcome } from './business-outcomes.ts';
import { isErrorOutcome, type Message, readMessages } from './messages.ts';
import { operationFor } from './operations.ts';
import { readResource } from './resource.ts';

/** A checkout lists as errors what it has not been told yet, which turns nothing down. */
function asksForMore({ code, content, severity }: Message): boolean {
  if (saysBusinessOutcome(`${code} ${content}`)) return false;
  return /missing|required|^requires_/.test(code ?? '') || severity?.startsWith('requires_buyer') === true;
}

/** The code with which a store answered a call and yet did not do what was asked, such as `payment_failed`. */
export function refusalIn(tool: string, payload: unknown): string | undefined {
  const { status, order, messages } = readResource(payload);
  const errors = [...messages, ...readMessages(payload)].filter(({ type }) => type === 'error');
  const isOrdered = order !== null || status === 'completed' || status === 'complete_in_progress';
  const isUnpaid = operationFor(tool)?.effect === 'order' && !isOrdered;
  const refusal = errors.find((error) => !asksForMore(error));
  if (!refusal && !isUnpaid && !isErrorOutcome(payload)) return undefined;
  return clip((refusal ?? errors[0])?.code ?? (isUnpaid ? 'not_completed' : 'error'), 60);
}
