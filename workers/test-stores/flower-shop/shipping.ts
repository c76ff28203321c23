import { errorMessage, type Message } from '../kit/errors.ts';
import type { Dealing } from '../kit/merchant.ts';
import type { Total } from '../kit/records.ts';
import type { Basket } from './basket.ts';
import type { MethodInput } from './inputs.ts';
import { COUNTRIES, priceIn, taxRateIn } from './markets.ts';

const METHOD_ID = 'shipping_1';
const METHOD_PATH = '$.fulfillment.methods[0]';
const NEEDED_FIELDS = ['street_address', 'address_locality', 'postal_code', 'address_country'] as const;
const FREE_FROM = 10_000;

const SERVICES = [
  { id: 'standard', title: 'Standard delivery', about: 'Arrives in 3 to 5 days', price: 599 },
  { id: 'express', title: 'Express delivery', about: 'Arrives tomorrow', price: 1499 },
];

type Destination = NonNullable<MethodInput['destinations']>[number] & { id: string };

/** The buyer's wishes as they were sent, which may name things that do not exist. */
export interface Shipping {
  destinations: Destination[];
  destinationId?: string;
  optionId?: string;
  /** Pickup, or more than one method, was asked for. */
  unsupported?: boolean;
}

interface OptionView {
  id: string;
  title: string;
  description: string | { plain: string };
  totals: Total[];
}

export interface MethodView {
  id: string;
  type: 'shipping';
  line_item_ids: string[];
  destinations: (Destination & { type?: string })[];
  selected_destination_id?: string;
  groups?: { id: string; line_item_ids: string[]; options: OptionView[]; selected_option_id?: string }[];
}

interface Quote {
  method?: MethodView;
  /** Shipping and tax, as far as they are known. */
  charges: Total[];
  problem?: Message;
}

export function shippingFrom(methods: MethodInput[] = [], earlier?: Shipping): Shipping | undefined {
  const [method] = methods;
  if (!method) return undefined;
  // The specification's own example names the method and leaves out its addresses when it chooses an option.
  const same = method.id === METHOD_ID && method.destinations === undefined ? earlier : undefined;
  const given = method.destinations?.map((each, index) => ({ ...each, id: each.id ?? `dest_${index + 1}` }));
  const destinations = given ?? same?.destinations ?? [];
  const lone = destinations.length === 1 ? destinations[0]?.id : undefined;
  return {
    destinations,
    destinationId: method.selected_destination_id ?? same?.destinationId ?? lone,
    optionId: method.groups?.[0]?.selected_option_id,
    unsupported: method.type === 'pickup' || methods.length > 1,
  };
}

/** `goods` is the price of the items after discounts. */
export function quote(shipping: Shipping | undefined, basket: Basket, goods: number, { version }: Dealing): Quote {
  if (!shipping) return { charges: [], problem: errorMessage('missing', 'Add a shipping address.', '$.fulfillment') };
  const newer = version >= '2026-08-25';
  const lineIds = basket.lines.map(({ id }) => id);
  const destination = shipping.destinations.find(({ id }) => id === shipping.destinationId);
  const method: MethodView = {
    id: METHOD_ID,
    type: 'shipping',
    line_item_ids: lineIds,
    destinations: shipping.destinations.map((each) => (newer ? { type: 'shipping_address', ...each } : each)),
    selected_destination_id: destination?.id,
  };
  const problem = destinationProblem(shipping, destination);
  if (problem) return { method, charges: [], problem };

  const options = SERVICES.map(({ id, title, about, price }): OptionView => {
    const free = id === 'standard' && goods >= priceIn(basket.currency, FREE_FROM);
    const totals = [{ type: 'total', display_text: title, amount: free ? 0 : priceIn(basket.currency, price) }];
    return { id, title, description: newer ? { plain: about } : about, totals };
  });
  const chosen = options.find(({ id }) => id === shipping.optionId);
  method.groups = [{ id: 'package_1', line_item_ids: lineIds, options, selected_option_id: chosen?.id }];
  const tax = Math.round(goods * (taxRateIn(destination?.address_country ?? '') ?? 0));
  const postage = chosen?.totals.map((total) => ({ ...total, type: 'fulfillment' })) ?? [];
  const charges = [...postage, { type: 'tax', display_text: 'Tax', amount: tax }];
  return { method, charges, problem: chosen ? undefined : optionProblem(shipping) };
}

function destinationProblem(shipping: Shipping, destination: Destination | undefined): Message | undefined {
  if (shipping.unsupported) return errorMessage('invalid', 'Send one method, of type shipping.', METHOD_PATH);
  if (shipping.destinations.length === 0) {
    return errorMessage('missing', 'Add a shipping address.', `${METHOD_PATH}.destinations`);
  }
  if (!destination) {
    const code = shipping.destinationId === undefined ? 'missing' : 'invalid';
    return errorMessage(code, 'Select one of the destinations by its id.', `${METHOD_PATH}.selected_destination_id`);
  }
  const path = `${METHOD_PATH}.destinations[${shipping.destinations.indexOf(destination)}]`;
  const lacking = NEEDED_FIELDS.find((field) => !destination[field]?.trim());
  if (lacking) return errorMessage('missing', `The address needs its ${lacking}.`, `${path}.${lacking}`);
  if (taxRateIn(destination.address_country ?? '') !== undefined) return undefined;
  return errorMessage('address_undeliverable', `We deliver to ${COUNTRIES.join(', ')}.`, `${path}.address_country`);
}

function optionProblem({ optionId }: Shipping): Message {
  const path = `${METHOD_PATH}.groups[0].selected_option_id`;
  return errorMessage(optionId === undefined ? 'missing' : 'invalid', 'Choose one of the shipping options.', path);
}
