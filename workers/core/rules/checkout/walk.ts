import {
  type BasketKind,
  homeAddress,
  itemsOf,
  lacksBasket,
  OTHER_BUYER,
  otherCurrency,
  TestBasket,
} from '../../scenarios/basket.ts';
import { defineProbe, type Fixtures, type Probe, type ProbeContext } from '../../scenarios/scenario.ts';
import { addressesFor, BUYER } from '../../shopper/buyer.ts';
import { versionHas } from '../../ucp/dialect.ts';
import type { Change } from '../../ucp/requests.ts';
import { codesToTry } from '../discounts/applied.ts';
import { groupsOf, lacksDelivery } from '../fulfillment/delivery.ts';

// One basket goes from plain to full, one change at a time, and another goes from full to plain. Each state on the way is
// reached by two different changes, so whatever a store fails to work out again shows as a difference between the two.

const CHANGES = [
  'quantity',
  'line',
  'codes',
  'option',
  'second-quantity',
  'currency',
  'buyer',
  'street',
  'country',
] as const;
const STEPS = ['open', ...CHANGES, 'read', 'convert', 'change-converted'] as const;
type Kind = (typeof CHANGES)[number];
type Step = (typeof STEPS)[number];

const TAGGED_BUYER = { ...OTHER_BUYER, email: 'other.buyer+ucp@example.com', phone_number: '+16175550123' };
/** A gift: for somebody other than the buyer, at an address with a second line. */
const RECIPIENT = {
  first_name: 'Inès',
  last_name: 'de Test',
  phone_number: '+12125550147',
  street_address: '27 Sample Avenue',
  extended_address: 'Apt 315',
};
/** Its postal code is no number. */
const BOSTON = { address_locality: 'Boston', address_region: 'MA', postal_code: '02108' };

function changesAt(known: Fixtures, kind: BasketKind): Kind[] {
  const [hasOther, ships] = [itemsOf(known).length > 1, kind === 'checkout' && !lacksDelivery(known)];
  const possible: Partial<Record<Kind, boolean>> = {
    line: hasOther,
    codes: codesToTry(known).length > 0,
    option: ships,
    'second-quantity': hasOther && kind === 'checkout',
    currency: versionHas(known.store.version, 'marketContext'),
    street: ships,
    country: ships,
  };
  return CHANGES.filter((change) => possible[change] ?? true);
}

function addressAfter(made: Kind[], known: Fixtures): Change['address'] {
  const home = homeAddress(known);
  if (made.includes('country'))
    return addressesFor(null).find((each) => each.address_country !== home?.address_country);
  return made.includes('street') ? { ...home, ...RECIPIENT, ...(home?.address_country === 'US' && BOSTON) } : home;
}

class Walk {
  readonly basket: TestBasket<Step>;
  readonly changes: Kind[];
  readonly #context: ProbeContext<Step>;
  readonly #kind: BasketKind;

  constructor(context: ProbeContext<Step>, kind: BasketKind) {
    this.basket = new TestBasket(context, kind);
    this.changes = changesAt(context, kind);
    this.#context = context;
    this.#kind = kind;
  }

  /** Brings the basket to the state after so many of the changes. False when the store would not have it. */
  async reach(step: Step, count: number): Promise<boolean> {
    const { basket } = this;
    const made = this.changes.slice(0, count);
    const contents = this.#contents(made);
    if (this.#kind === 'cart') return (await basket.write(step, contents)).accepted;
    const moves = this.changes.includes('street') && ['open', 'street', 'country'].includes(step);
    const change = { ...contents, ...(moves && { address: addressAfter(made, this.#context) }) };
    if (
      step !== 'option' &&
      !(basket.held ? (await basket.write(step, change)).accepted : await basket.open(step, change))
    )
      return false;
    const [group] = groupsOf(basket.held?.raw);
    const optionId = group?.options.at(made.includes('option') ? -1 : 0)?.id;
    if (group && optionId && optionId !== group.selectedOptionId)
      await basket.write(step, { ...contents, option: { groupId: group.id, optionId }, selectFirst: true });
    return true;
  }

  #contents(made: Kind[]): Change {
    const { basket, changes } = this;
    const known = this.#context;
    const [one, other = one] = itemsOf(known);
    const first = basket.line(one, made.includes('quantity') ? 3 : 1);
    const second = made.includes('line') ? [basket.line(other, made.includes('second-quantity') ? 1 : 2)] : [];
    // The two baskets list their lines in opposite orders.
    const isFirstFirst = (basket.held?.lineItems?.length ?? 2) > 1 && basket.held?.lineItems?.[0]?.itemId !== other;
    const currency = made.includes('currency') ? otherCurrency(known) : known.session?.last.currency?.toUpperCase();
    return {
      lines: isFirstFirst ? [first, ...second] : [...second, first],
      buyer: made.includes('buyer') ? TAGGED_BUYER : BUYER,
      ...(changes.includes('codes') && { codes: made.includes('codes') ? codesToTry(known) : [] }),
      ...(changes.includes('currency') && { context: { currency } }),
    };
  }
}

/** A full cart becomes a checkout, which is then changed. */
async function convert(context: ProbeContext<Step>, cart: TestBasket<Step>): Promise<void> {
  const checkout = new TestBasket(context);
  const [item] = itemsOf(context);
  await checkout.write('convert', { cartId: cart.held?.id, lines: [checkout.line(item, 1)] });
  if (!checkout.held) return;
  await checkout.write('change-converted', { lines: [checkout.line(item, 2)], buyer: BUYER });
  await checkout.send('read', 'get');
}

function walks(kind: BasketKind, priority: number): Probe<Step>[] {
  const shared = { priority, once: true, steps: STEPS, skipIf: lacksBasket(kind) } as const;
  const out = defineProbe({
    ...shared,
    id: `${kind}-filled`,
    requests: kind === 'cart' ? 16 : 22,
    async run(context) {
      const walk = new Walk(context, kind);
      if (!(await walk.reach('open', 0))) return;
      for (const [index, change] of walk.changes.entries()) {
        if (!(await walk.reach(change, index + 1))) return;
        // A cache may be cleared by some changes and not by others.
        await walk.basket.send('read', 'get');
      }
      if (kind === 'cart' && !lacksBasket('checkout')(context)) await convert(context, walk.basket);
    },
  });
  const back = defineProbe({
    ...shared,
    id: `${kind}-emptied`,
    requests: kind === 'cart' ? 7 : 13,
    async run(context) {
      const walk = new Walk(context, kind);
      if (!(await walk.reach('open', walk.changes.length))) return;
      for (const [index, change] of [...walk.changes.entries()].reverse())
        if (!(await walk.reach(change, index))) return;
    },
  });
  return [out, back];
}

export const CHECKOUT_WALKS = walks('checkout', 29);
export const CART_WALKS = walks('cart', 28);
export const WALKS = [...CHECKOUT_WALKS, ...CART_WALKS];
