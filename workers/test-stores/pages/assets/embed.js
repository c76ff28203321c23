// The store's side of the Embedded Checkout Protocol.
const DELEGABLE = ['payment.credential', 'fulfillment.address_change'];
const query = new URLSearchParams(location.search);
const waiting = new Map();
let lastId = 0;
let port;
// Only ec.ready, which holds nothing private, is posted before the host's origin is known.
let hostOrigin = '*';

export const embedded = window.parent !== window && query.has('ec_version');
export const colorScheme = query.get('ec_color_scheme');

function post(message) {
  if (port) port.postMessage({ jsonrpc: '2.0', ...message });
  else window.parent.postMessage({ jsonrpc: '2.0', ...message }, hostOrigin);
}

function receive({ data }) {
  waiting.get(data?.id)?.(data);
  waiting.delete(data?.id);
}

window.addEventListener('message', (event) => {
  if (event.source !== window.parent || port || !waiting.has(event.data?.id)) return;
  if (hostOrigin === '*') hostOrigin = event.origin;
  if (event.origin === hostOrigin) receive(event);
});

/** Asks the host, and gives its result. Throws what the host said if it refuses. */
export async function request(method, params) {
  const id = `shop_${++lastId}`;
  const { result, error } = await new Promise((resolve) => {
    waiting.set(id, resolve);
    post({ id, method, params });
  });
  if (error || result?.ucp?.status === 'error') throw new Error(error?.message ?? result.messages?.[0]?.content);
  return result;
}

export function notify(method, checkout) {
  if (hostOrigin !== '*') post({ method, params: { checkout } });
}

/** Gives the delegations that the host asked for and the shop accepts. */
export async function shakeHands() {
  const delegate = DELEGABLE.filter((name) => query.get('ec_delegate')?.split(',').includes(name));
  const { upgrade } = await request('ec.ready', { delegate });
  if (upgrade?.port) {
    port = upgrade.port;
    port.onmessage = receive;
    await request('ec.ready', { delegate });
  }
  return delegate;
}
