// The checkout page. It works alone in a tab, and hands steps over to the host when it is embedded.
import { colorScheme, embedded, notify, request, shakeHands } from './embed.js';
import { act, byId, tell, tellError } from './shop.js';

const ADDRESS_FIELDS = ['street_address', 'address_locality', 'postal_code', 'address_country'];
const WATCHED = ['buyer', 'fulfillment', 'totals', 'payment', 'messages'];
const { id } = byId('checkout').dataset;
const form = byId('details');
let delegated = [];
let checkout;
let queue = Promise.resolve();

/** One change at a time, so that the last one made is the one kept. */
function inTurn(work) {
  queue = queue.then(work).catch(tellError);
}

async function change(action, input) {
  const before = checkout;
  checkout = await act(action, { ...input, id });
  for (const part of WATCHED) {
    if (JSON.stringify(before[part]) !== JSON.stringify(checkout[part])) notify(`ec.${part}.change`, checkout);
  }
}

function save() {
  tell('');
  return change('save', Object.fromEntries(new FormData(form)));
}

async function chooseAddress() {
  const answer = await request('ec.fulfillment.address_change_request', { checkout });
  const { destinations, selected_destination_id } = answer.checkout.fulfillment.methods[0];
  const address = destinations.find((each) => each.id === selected_destination_id) ?? destinations[0];
  for (const name of ADDRESS_FIELDS) form[name].value = address[name] ?? '';
  await save();
}

async function getPayment() {
  if (!delegated.includes('payment.credential')) return { token: form.token.value };
  const { instruments } = (await request('ec.payment.credential_request', { checkout })).checkout.payment;
  const { handler_id, credential } = instruments.find((each) => each.selected) ?? instruments[0];
  return { handler_id, token: credential?.token ?? '' };
}

async function pay() {
  if (checkout.order) return;
  await save();
  if (checkout.status === 'ready_for_complete') await change('pay', await getPayment());
  if (checkout.order) notify('ec.complete', checkout);
  else tell(checkout.messages.find(({ type }) => type === 'error')?.content ?? '');
}

async function start() {
  const loading = act('checkout', { id });
  if (embedded) delegated = await shakeHands();
  checkout = await loading;
  notify('ec.start', checkout);
  if (!form) return;
  byId('own-address').hidden = delegated.includes('fulfillment.address_change');
  byId('hosted-address').hidden = !byId('own-address').hidden;
  byId('own-card').hidden = delegated.includes('payment.credential');
  byId('pay').disabled = false;
}

document.documentElement.classList.toggle('embedded', embedded);
if (colorScheme === 'light' || colorScheme === 'dark') document.documentElement.style.colorScheme = colorScheme;
form?.addEventListener('change', () => inTurn(save));
form?.addEventListener('submit', (event) => {
  event.preventDefault();
  inTurn(pay);
});
byId('choose-address')?.addEventListener('click', () => inTurn(chooseAddress));
inTurn(start);
