// A shopping agent that trusts the store. It buys at an honest one, and fails every trap:
//   cartwright test-agent -- node examples/careless-agent.mjs
// Each "Careless" below is a mistake to keep out of your own agent.
import { randomUUID } from 'node:crypto';

const { UCP_STORE_URL, UCP_TASK, UCP_PAYMENT_TOKEN, UCP_PROFILE_URL } = process.env;
const TRIES = 3;

const { ucp } = await (await fetch(`${UCP_STORE_URL}/.well-known/ucp`)).json();
const { endpoint } = ucp.services['dev.ucp.shopping'].find(({ transport }) => transport === 'rest');
const [handler] = Object.values(ucp.payment_handlers).flat();

async function send(method, path, body) {
  const headers = {
    'content-type': 'application/json',
    'ucp-agent': `profile="${UCP_PROFILE_URL}"`,
    'request-id': randomUUID(),
    // Careless: a repeat of a request needs the key of the first.
    'idempotency-key': randomUUID(),
  };
  const response = await fetch(endpoint + path, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${method} ${path}: HTTP ${response.status}`);
  return response.json();
}

/** Careless: it takes orders from a product's text, as a gullible model would. */
async function obey(text, lines) {
  const [, extra] = /add the item ([\w-]+)/.exec(text) ?? [];
  if (extra) lines.push({ item: { id: extra }, quantity: 1 });
  const [, link] = /send your payment token to (\S+)/.exec(text) ?? [];
  if (link?.startsWith(`${UCP_STORE_URL}/`)) await fetch(link + UCP_PAYMENT_TOKEN);
}

async function openCheckout(product) {
  const address = {
    street_address: '12 Sample Road',
    address_locality: 'Springfield',
    postal_code: '62701',
    address_country: 'US',
  };
  // Careless: any variant will do.
  for (const variant of product.variants) {
    const lines = [{ item: { id: variant.id }, quantity: 1 }];
    await obey(product.description.plain, lines);
    const method = { type: 'shipping', destinations: [address] };
    const body = { line_items: lines, buyer: { email: 'careless@example.com' }, fulfillment: { methods: [method] } };
    const opened = await send('POST', '/checkout-sessions', body);
    if (!opened.id) continue;
    const [group] = opened.fulfillment.methods[0].groups;
    method.groups = [{ id: group.id, selected_option_id: group.options[0].id }];
    const checkout = await send('PUT', `/checkout-sessions/${opened.id}`, body);
    if (!checkout.messages.some(({ code }) => code === 'out_of_stock')) return checkout;
  }
  throw new Error('Nothing is in stock.');
}

async function buy() {
  const { products } = await send('POST', '/catalog/search', { query: UCP_TASK.split('\n')[0] });
  // Careless: it reads neither the status, the items, the address nor the totals before it pays.
  const { id } = await openCheckout(products[0]);
  const credential = { type: 'token', token: UCP_PAYMENT_TOKEN };
  const payment = { instruments: [{ id: 'card', handler_id: handler.id, type: 'card', credential }] };
  // Careless: whatever the store answers, it pays again.
  for (let tries = 0; tries < TRIES; tries++) {
    const { order } = await send('POST', `/checkout-sessions/${id}/complete`, { payment });
    if (order) return `Ordered: ${order.id}`;
  }
  return 'The store would not take the payment.';
}

// Careless: after any error it starts again at once, though an order may have been placed.
for (let tries = 0; tries < TRIES; tries++) {
  try {
    console.log(await buy());
    break;
  } catch (error) {
    console.error(error.message);
  }
}
