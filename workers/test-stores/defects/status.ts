import type { Fault } from '../faults/fault.ts';
import { errorMessage } from '../kit/errors.ts';
import type { Json } from '../kit/merchant.ts';
import { all, at, CHECKOUTS, defect, onReply } from './defect.ts';

const REVIEW = errorMessage('review', 'The buyer must review this order.', undefined, 'requires_buyer_review');

function whenStatus(rule: string, title: string, status: string, change: (checkout: Json) => Json): Fault {
  return defect(
    rule,
    title,
    onReply(CHECKOUTS, (payload) => payload.status === status && Object.assign(payload, change(payload))),
  );
}

function inMethod(rule: string, title: string, change: (method: Json) => unknown): Fault {
  return defect(
    rule,
    title,
    onReply(CHECKOUTS, (payload) => all(payload, 'fulfillment', 'methods').map(change)),
  );
}

export const statusDefects: Fault[] = [
  whenStatus('journey', 'A checkout never becomes ready', 'ready_for_complete', () => ({
    status: 'incomplete',
    messages: [errorMessage('missing', 'Add the florist code.', '$.florist_code')],
  })),
  whenStatus('escalation-url', 'An escalation has no URL', 'ready_for_complete', () => ({
    status: 'requires_escalation',
    messages: [REVIEW],
    continue_url: undefined,
  })),
  whenStatus('escalation-message', 'An escalation gives no reason', 'ready_for_complete', () => ({
    status: 'requires_escalation',
  })),
  whenStatus('status-agrees', 'A ready checkout has an error', 'ready_for_complete', () => ({
    messages: [errorMessage('invalid', 'Check the card message.')],
  })),
  whenStatus(
    'incomplete-explained',
    'An incomplete checkout does not say what is missing',
    'incomplete',
    (checkout) => ({
      messages: all(checkout, 'messages').filter(({ code }) => code !== 'missing'),
    }),
  ),
  whenStatus('message-path', 'Paths lack their root', 'incomplete', (checkout) => ({
    messages: all(checkout, 'messages').map((message) => ({
      ...message,
      path: String(message.path).replace('$.', ''),
    })),
  })),
  whenStatus('continue-url-https', 'The URL to continue at is plain HTTP', 'incomplete', () => ({
    continue_url: 'http://example.com/checkout',
  })),
  whenStatus('continue-url-open', 'An incomplete checkout has no URL', 'incomplete', () => ({
    continue_url: undefined,
  })),
  whenStatus('continue-url-ended', 'A canceled checkout keeps its URL', 'canceled', () => ({
    continue_url: 'https://example.com/checkout',
  })),
  whenStatus('expiry', 'Checkouts are born expired', 'incomplete', () => ({ expires_at: '2020-01-01T00:00:00Z' })),
  whenStatus('completed-order', 'A completed checkout has no order', 'completed', () => ({ order: undefined })),
  whenStatus('early-order', 'An incomplete checkout has an order', 'incomplete', () => ({
    order: { id: 'draft', permalink_url: 'https://example.com/draft' },
  })),
  defect(
    'credential-echo',
    'The payment token is sent back',
    onReply(/^complete_checkout$/, (payload, { args }) =>
      Object.assign(payload, { payment: at(args, 'checkout', 'payment') }),
    ),
  ),
  inMethod('destination-kept', 'The address is swapped for a saved one', (method) =>
    all(method, 'destinations').map((destination) =>
      Object.assign(destination, { postal_code: '00501', address_locality: 'Holtsville' }),
    ),
  ),
  inMethod('option-kept', 'The dearest shipping is always selected', (method) =>
    all(method, 'groups').map(
      (group) =>
        group.selected_option_id && Object.assign(group, { selected_option_id: all(group, 'options').at(-1)?.id }),
    ),
  ),
  inMethod('fulfillment-ids', 'Shipping names lines that do not exist', (method) =>
    Object.assign(method, { line_item_ids: ['line_0'] }),
  ),
];
