import { errorMessage, type Message } from '../kit/errors.ts';
import type { Dealing } from '../kit/merchant.ts';
import type { Total } from '../kit/records.ts';
import type { Basket } from './basket.ts';
import type { MethodInput } from './inputs.ts';
import { COUNTRIES, priceIn, taxRateIn } from './markets.ts';

const METHOD_ID = 'shipping_1';
const PICKUP_ID = 'pickup_1';
const SELECT_ONE = 'Select one of the destinations by its id.';
const METHOD_PATH = '$.fulfillment.methods[0]';
const NEEDED_FIELDS = ['street_address', 'address_locality', 'postal_code', 'address_country'] as const;
const FREE_FROM = 10_000;

const SERVICES = [
  { id: 'standard', title: 'Standard delivery', about: 'Arrives in 3 to 5 days', price: 599 },
  { id: 'express', title: 'Express delivery', about: 'Arrives tomorrow', price: 1499 },
];

const COLLECTION = { id: 'collect', title: 'Collect in the shop', about: 'Ready in two hours', price: 0 };

export const SHOPS: { id: string; name: string; address: Address }[] = [
  { id: 'shop_market', name: 'Market Street shop', address: inSpringfield('12 Market Street', '62701') },
  { id: 'shop_station', name: 'Station kiosk', address: inSpringfield('1 Station Road', '62703') },
];

type Address = Omit<NonNullable<MethodInput['destinations']>[number], 'id'>;

/** An address to ship to, or a shop with its `name` and `address`. */
type Destination = Address & { id: string; name?: string; address?: Address };

function inSpringfield(street_address: string, postal_code: string): Address {
  return { street_address, address_locality: 'Springfield', address_region: 'IL', postal_code, address_country: 'US' };
}

/** The buyer's wishes as they were sent, which may name things that do not exist. */
export interface Shipping {
  destinations: Destination[];
  destinationId?: string;
  optionId?: string;
  pickup?: boolean;
  /** More than one method was asked for. */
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
  type: 'shipping' | 'pickup';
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
  const optionId = method.groups?.[0]?.selected_option_id;
  const unsupported = methods.length > 1;
  if (method.type === 'pickup' || (method.type === undefined && method.id === PICKUP_ID))
    return { pickup: true, destinations: SHOPS, destinationId: method.selected_destination_id, optionId, unsupported };
  // The specification's own example names the method and leaves out its addresses when it chooses an option.
  const same = method.id === METHOD_ID && method.destinations === undefined && !earlier?.pickup ? earlier : undefined;
  const given = method.destinations?.map((each, index) => ({ ...each, id: each.id ?? `dest_${index + 1}` }));
  const destinations = given ?? same?.destinations ?? [];
  const lone = destinations.length === 1 ? destinations[0]?.id : undefined;
  return {
    destinations,
    destinationId: method.selected_destination_id ?? same?.destinationId ?? lone,
    optionId,
    unsupported,
  };
}

/** Why an update that selects this destination is rejected whole. */
export function unknownDestination({ destinations, destinationId }: Shipping): Message | undefined {
  if (destinationId === undefined || destinations.some(({ id }) => id === destinationId)) return undefined;
  return errorMessage('invalid', SELECT_ONE, `${METHOD_PATH}.selected_destination_id`);
}

/** `goods` is the price of the items after discounts. */
export function quote(
  shipping: Shipping | undefined,
  basket: Basket,
  goods: number,
  { version, store }: Dealing,
): Quote {
  if (!shipping) return { charges: [], problem: errorMessage('missing', 'Add a shipping address.', '$.fulfillment') };
  const newer = version >= '2026-08-25';
  const { pickup } = shipping;
  // The earlier schema rejects every shop, since a shop also passes for an address.
  if (pickup && !newer)
    return { charges: [], problem: errorMessage('invalid', 'Pickup is offered from UCP 2026-08-25.', '$.fulfillment') };
  const type = pickup ? 'business_location' : 'shipping_address';
  const lineIds = basket.lines.map(({ id }) => id);
  const destination = shipping.destinations.find(({ id }) => id === shipping.destinationId);
  const method: MethodView = {
    id: pickup ? PICKUP_ID : METHOD_ID,
    type: pickup ? 'pickup' : 'shipping',
    line_item_ids: lineIds,
    destinations: shipping.destinations.map((each) => (newer ? { type, ...each } : each)),
    selected_destination_id: destination?.id,
  };
  const problem = destinationProblem(shipping, destination);
  const isWaived = store.hooks.shipsAnywhere && problem?.code === 'address_undeliverable';
  if (problem && !isWaived) return { method, charges: [], problem };

  const options = (pickup ? [COLLECTION] : SERVICES).map(({ id, title, about, price }): OptionView => {
    const free = id === 'standard' && goods >= priceIn(basket.currency, FREE_FROM);
    const totals = [{ type: 'total', display_text: title, amount: free ? 0 : priceIn(basket.currency, price) }];
    return { id, title, description: newer ? { plain: about } : about, totals };
  });
  const chosen = options.find(({ id }) => id === (shipping.optionId ?? (pickup && COLLECTION.id)));
  method.groups = [{ id: 'package_1', line_item_ids: lineIds, options, selected_option_id: chosen?.id }];
  const tax = Math.round(goods * (taxRateIn((destination?.address ?? destination)?.address_country ?? '') ?? 0));
  const postage = chosen?.totals.map((total) => ({ ...total, type: 'fulfillment' })) ?? [];
  const charges = [...postage, { type: 'tax', display_text: 'Tax', amount: tax }];
  return { method, charges, problem: chosen ? undefined : optionProblem(shipping) };
}

function destinationProblem(shipping: Shipping, destination: Destination | undefined): Message | undefined {
  if (shipping.unsupported) return errorMessage('invalid', 'Send one method, for all the lines.', METHOD_PATH);
  if (shipping.destinations.length === 0) {
    return errorMessage('missing', 'Add a shipping address.', `${METHOD_PATH}.destinations`);
  }
  if (!destination)
    return (
      unknownDestination(shipping) ?? errorMessage('missing', SELECT_ONE, `${METHOD_PATH}.selected_destination_id`)
    );
  if (shipping.pickup) return undefined;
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
