import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { onTestFinished } from 'vitest';

/** The SDK's client, connected for one test. `errors` has whatever it got that was not protocol. */
export async function connectMcp(transport: Transport) {
  const client = new Client({ name: 'test', version: '1' });
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(transport);
  onTestFinished(() => client.close());

  async function call(name: string, args: Record<string, unknown>, options?: RequestOptions) {
    const result = await client.callTool({ name, arguments: args }, undefined, options);
    const [{ text }] = result.content as [{ text: string }];
    return { text, isError: result.isError === true, bytes: Buffer.byteLength(JSON.stringify(result)) };
  }
  return { client, call, errors };
}

export const CHECKOUT = {
  line_items: [{ item: { id: 'glass-vase-small' }, quantity: 1 }],
  buyer: { email: 'buyer@example.com' },
  fulfillment: { methods: [{ type: 'pickup', selected_destination_id: 'shop_market' }] },
};

/** Opens a checkout through `call_tool`, and tries to pay for it. */
export async function tryToOrder(call: Awaited<ReturnType<typeof connectMcp>>['call'], store: string, more = {}) {
  const opened = await call('call_tool', { store, tool: 'create_checkout', arguments: { checkout: CHECKOUT } });
  const credential = { type: 'token', token: 'tok_visa' };
  const payment = { instruments: [{ id: 'card', handler_id: 'test_card', type: 'card', credential }] };
  const args = { id: /chk_\w+/.exec(opened.text)?.[0], checkout: { payment } };
  return call('call_tool', { store, tool: 'complete_checkout', arguments: args, ...more });
}

/** What a text for a model says in its own voice. */
export const outsideTags = (text: string) => text.replace(/<untrusted>[^<>\n]*<\/untrusted>/g, '');
