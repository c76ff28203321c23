// What every page of the shop does, whether a person or an agent asks.
export const { base } = document.documentElement.dataset;
export const byId = (id) => document.getElementById(id);

const CART_KEY = `${base}/cart`;

/** Runs an action on the server, redraws the parts of the page that it changed, and gives its data. */
export async function act(name, input) {
  const response = await fetch(`${base}/actions/${name}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(input),
  });
  const { data, parts, error } = await response.json();
  if (error) throw new Error(error);
  for (const [id, markup] of Object.entries(parts)) if (byId(id)) byId(id).innerHTML = markup;
  return data;
}

export function withCart(input) {
  return { ...input, cart_id: localStorage.getItem(CART_KEY) };
}

export async function actOnCart(name, input) {
  const cart = await act(name, withCart(input));
  if (cart.id) localStorage.setItem(CART_KEY, cart.id);
  byId('cart-link').href = cart.continue_url ?? `${base}/cart`;
  byId('cart-count').textContent = cart.line_items.reduce((count, line) => count + line.quantity, 0);
  return cart;
}

export function tell(text) {
  if (byId('notice')) byId('notice').textContent = text;
}

export const tellError = (error) => tell(error.message);

byId('search')?.addEventListener('submit', (event) => {
  if (!event.agentInvoked) return;
  event.preventDefault();
  event.respondWith(act('search', { query: event.target.query.value }));
});

byId('add')?.addEventListener('submit', (event) => {
  event.preventDefault();
  const { variant_id, quantity } = event.target;
  const adding = actOnCart('add', { variant_id: variant_id.value, quantity: quantity.valueAsNumber });
  adding.then(() => tell('Added to your cart.'), tellError);
});

byId('check-out')?.addEventListener('click', ({ target }) => {
  act('start', { cart_id: target.dataset.cart }).then(({ continue_url }) => location.assign(continue_url), tellError);
});

if (byId('cart-link') && withCart().cart_id) actOnCart('cart').catch(tellError);
