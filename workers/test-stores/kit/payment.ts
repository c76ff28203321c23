import { errorMessage, type Message } from './errors.ts';
import type { Json } from './merchant.ts';

export const HANDLER_ID = 'test_card';

interface Instrument {
  id: string;
  handler_id: string;
  type: string;
  selected?: boolean;
  credential?: { type: string; token?: string };
}

export function paymentHandlers(version: string): Record<string, Json[]> {
  const handler = {
    id: HANDLER_ID,
    version,
    spec: 'https://example.com/test-card',
    schema: 'https://example.com/test-card/schema.json',
    available_instruments: [{ type: 'card' }],
    config: { processor: 'cartwright-test' },
  };
  return { 'com.example.test_card': [handler] };
}

/** Tries to take a payment, and gives the reason if that fails. No message repeats the credential. */
export function charge(instruments: Instrument[] = []): Message | undefined {
  const [instrument, ...others] = instruments;
  if (!instrument) return failed('Send one payment instrument.', '');
  if (others.length > 0) return failed('A payment cannot be split. Send exactly one instrument.', '');
  if (instrument.handler_id !== HANDLER_ID) return failed(`The only handler_id is "${HANDLER_ID}".`, '[0].handler_id');
  const token = instrument.credential?.token;
  if (token === 'tok_visa') return undefined;
  if (token === 'tok_decline') return failed('The card was declined. Try another card.', '[0]');
  return failed('The credential does not hold one of the test tokens.', '[0].credential');
}

function failed(content: string, path: string): Message {
  return errorMessage('payment_failed', content, `$.payment.instruments${path}`);
}

/** An instrument as it may be kept and shown: without its credential. */
export function receiptFor({ id, handler_id, type }: Instrument): Json {
  return { id, handler_id, type, selected: true, display: { brand: 'visa', last_digits: '4242' } };
}
