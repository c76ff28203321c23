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

function confirmTool(input: CallInput): Promise<boolean> {
  return confirm({
    title: 'Allow this tool?',
    body: (
      <p>
        Cartwright cannot know what <code>{input.tool}</code> does at <strong>{addressOf(input)}</strong>. It could
        place an order. If you allow it, you will not be asked about it again in this session.
      </p>
    ),
    action: 'Allow and send',
  });
}

/** Null when the person declined. The API has the last word on what a call needs, so its refusal asks too. */
export async function sendCall(session: LiveSession, input: CallInput, askFirst: boolean): Promise<CallReply | null> {
  const send = (permission: Partial<CallInput>): Promise<CallReply> =>
    visit(
      session,
      input,
      '/inspect/call',
      { buyer_context: buyerContext.peek(), ...input, ...permission },
      `Calling ${input.tool}`,
    );
  try {
    if (!askFirst) return await send({});
  } catch (error) {
    const code = error instanceof ApiError && error.code;
    if (code === 'tool_not_allowed') {
      return (await confirmTool(input)) ? send({ allow_tools: [input.tool], remember_tool: true }) : null;
    }
    if (code !== 'purchase_not_allowed') throw error;
  }
  return (await confirmOrder(input)) ? send({ allow_purchase: true }) : null;
}
