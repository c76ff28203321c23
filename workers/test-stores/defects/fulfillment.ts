import type { Fault } from '../faults/fault.ts';
import { protocolError } from '../kit/errors.ts';
import type { Json } from '../kit/merchant.ts';
import { all, at, CATALOG, CHECKOUTS, defect, onArguments, onReply, productsIn, raise, totalIn } from './defect.ts';

function methodIn(checkout: unknown): Json {
  return at(checkout, 'fulfillment', 'methods', 0);
}

function groupIn(checkout: unknown): Json {
  return at(methodIn(checkout), 'groups', 0);
}

function inOptions(rule: string, title: string, change: (first: Json, last: Json) => unknown): Fault {
  const changeBoth = (payload: Json): unknown =>
    change(at(groupIn(payload), 'options', 0), at(groupIn(payload), 'options', 1));
  return defect(rule, title, onReply(CHECKOUTS, changeBoth));
}

/** Takes no notice of an error, and is ready if it was the only one. */
function overlook(payload: Json, matches: (message: Json) => boolean): boolean {
  const messages = all(payload, 'messages');
  if (!messages.some(matches)) return false;
  payload.messages = messages.filter((message) => !matches(message));
  if (all(payload, 'messages').every(({ type }) => type !== 'error')) payload.status = 'ready_for_complete';
  return true;
}

export const fulfillmentDefects: Fault[] = [
  defect(
    'option-accepted',
    'Choosing express delivery crashes',
    onArguments(/^update_checkout$/, ({ checkout }) => {
      if (groupIn(checkout).selected_option_id === 'express') throw protocolError('internal_error', 'No such rate.');
    }),
  ),
  defect(
    'option-unknown',
    'Any option id is taken, free of charge',
    onReply(/^update_checkout$/, (payload, { args }) => {
      if (overlook(payload, ({ code, path }) => code === 'invalid' && /selected_option_id/.test(String(path))))
        groupIn(payload).selected_option_id = groupIn(args.checkout).selected_option_id;
    }),
  ),
  inOptions('option-titles', 'Two options have one title', (first, last) =>
    Object.assign(last, { title: first.title }),
  ),
  inOptions('option-wording', 'An option shows its code for a title', (first) =>
    Object.assign(first, { title: 'flat_rate:1', description: undefined }),
  ),
  inOptions('option-ids', 'Two options have one id', (first, last) => Object.assign(last, { id: first.id })),
  inOptions('option-description', 'A description repeats the title', (first) =>
    Object.assign(first, { description: { plain: first.title } }),
  ),
  defect(
    'single-group',
    'Each line is a group of its own',
    onReply(CHECKOUTS, (payload) => {
      const group = groupIn(payload);
      if (group.id === undefined || group.selected_option_id) return;
      methodIn(payload).groups = all(payload, 'line_items').map(({ id }, index) => ({
        ...group,
        id: `package_${index + 1}`,
        line_item_ids: [id],
      }));
    }),
  ),
  defect(
    'destination-selected',
    'Pickup is always at the first shop',
    onArguments(/^update_checkout$/, ({ checkout }) => {
      const method = methodIn(checkout);
      if (method.type === 'pickup' && method.selected_destination_id) method.selected_destination_id = 'shop_market';
    }),
  ),
  defect(
    'destination-unknown',
    'An unknown destination is ignored',
    onReply(/^update_checkout$/, (payload) =>
      overlook(payload, ({ code, path }) => code === 'invalid' && /selected_destination_id/.test(String(path))),
    ),
  ),
  defect(
    'address-requoted',
    'Tax stays at the rate of the first address',
    onReply(CHECKOUTS, (payload, { visit: { storage } }) => {
      const [tax, subtotal] = [totalIn(payload, 'tax'), totalIn(payload, 'subtotal')];
      if (tax.amount === undefined) return;
      const key = `tax/${payload.id}/${subtotal.amount}/${totalIn(payload, 'discount').amount}`;
      const first = storage.get<number>(key) ?? Number(tax.amount);
      storage.put(key, first);
      for (const total of [totalIn(payload), tax]) raise(total, first - Number(tax.amount));
    }),
  ),
  defect(
    'basket-requoted',
    'Delivery that was once free stays free',
    onReply(CHECKOUTS, (payload, { visit: { storage } }) => {
      const price = totalIn(at(groupIn(payload), 'options', 0));
      if (price.amount === 0 && methodIn(payload).type === 'shipping') storage.put(`free/${payload.id}`, true);
      if (!price.amount || !storage.get(`free/${payload.id}`)) return;
      const charges =
        groupIn(payload).selected_option_id === 'standard' ? [totalIn(payload), totalIn(payload, 'fulfillment')] : [];
      for (const total of [...charges, price]) raise(total, -Number(price.amount));
    }),
  ),
  defect(
    'undeliverable-unready',
    'An undeliverable address is only a warning',
    onReply(/^update_checkout$/, (payload) => {
      const refusal = all(payload, 'messages').find(({ code }) => code === 'address_undeliverable');
      if (overlook(payload, (message) => message === refusal))
        all(payload, 'messages').push({ ...refusal, type: 'warning', severity: undefined });
    }),
  ),
  defect(
    'pickup-answered',
    'A pickup method is dropped',
    onArguments(
      CHECKOUTS,
      (args) => methodIn(args.checkout).type === 'pickup' && delete at(args, 'checkout').fulfillment,
    ),
  ),
  defect(
    'pickup-location',
    'The catalog names a shop that the checkout does not know',
    onReply(CATALOG, (payload) => {
      for (const variant of productsIn(payload).flatMap((product) => all(product, 'variants')))
        variant.fulfillment = { methods: [{ type: 'pickup', location: 'shop_harbor' }] };
    }),
  ),
  defect(
    'lines-delivered',
    'Only the first line is shipped',
    onReply(CHECKOUTS, (payload) =>
      [methodIn(payload), groupIn(payload)].map((holder) => all(holder, 'line_item_ids').splice(1)),
    ),
  ),
  defect(
    'delivery-chosen',
    'Goods are ready with no method',
    onReply(CHECKOUTS, (payload) => {
      if (payload.status === 'incomplete' && overlook(payload, ({ path }) => path === '$.fulfillment'))
        payload.fulfillment = { methods: [] };
    }),
  ),
];
