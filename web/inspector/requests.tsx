import type { CallInput, CallReply } from '../../workers/contract/call.ts';
import { ApiError, api } from '../lib/api.ts';
import { buyerContext } from '../rail/buyer-context.tsx';
import type { LiveSession } from '../session/live-session.ts';
import { confirm } from '../ui/dialog.tsx';
import { headersTyped, parseHeaders } from './headers.ts';
import { addressOf, type Target } from './target.ts';

/** Posts to an inspect route, in the session and with the headers typed for this store. */
export function visit<Reply>(
  session: LiveSession,
  target: Target,
  path: string,
  body: object,
  label: string,
): Promise<Reply> {
  const typed = headersTyped(addressOf(target));
  const extras = { session_id: session.id, ...(typed && { headers: parseHeaders(typed).headers }) };
  return session.track(label, (signal) => api.post<Reply>(path, { ...body, ...extras }, signal));
}

function confirmOrder(input: CallInput): Promise<boolean> {
  return confirm({
    title: 'Place a real order?',
    body: (
      <p>
        <strong>{addressOf(input)}</strong> is not one of our test stores. Calling <code>{input.tool}</code> may place
        an order there, and charge the payment method in the arguments.
      </p>
    ),
    action: 'Place the order',
    danger: true,
  });
}

/** Null when the person declined the order. The API has the last word on what counts as one, so its refusal asks too. */
export async function sendCall(session: LiveSession, input: CallInput, askFirst: boolean): Promise<CallReply | null> {
  const send = (leave: Pick<CallInput, 'allow_purchase'>): Promise<CallReply> =>
    visit(
      session,
      input,
      '/inspect/call',
      { ...input, ...leave, buyer_context: buyerContext.peek() },
      `Calling ${input.tool}`,
    );
  try {
    if (!askFirst) return await send({});
  } catch (error) {
    if (!(error instanceof ApiError && error.code === 'purchase_not_allowed')) throw error;
  }
  return (await confirmOrder(input)) ? send({ allow_purchase: true }) : null;
}
