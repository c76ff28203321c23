import { checkoutIdOf, type Loose, reading, type StoreBug, stored } from './bug.ts';
import { addUp, retaxed, setDiscounts } from './totals.ts';

export const pricingBugs: StoreBug[] = [
  {
    id: 'code-stacks-by-case',
    title: 'Codes are deduplicated before their case is folded, so one code in two spellings applies twice',
    spec: 'discount.md',
    mutation: () => ({
      show(view) {
        const { codes = [], applied = [] } = view.discounts ?? {};
        const again = [...new Set<string>(codes)]
          .map((code) => code.toUpperCase())
          .filter((code, index, all) => all.indexOf(code) < index)
          .flatMap((code) => applied.filter((each: Loose) => each.code === code));
        if (again.length === 0) return;
        retaxed(view, () => setDiscounts(view, [...applied, ...again]));
        view.messages = view.messages.filter(({ code }: Loose) => code !== 'discount_code_already_applied');
      },
    }),
  },
  {
    id: 'codes-cannot-be-cleared',
    title: 'An empty list of discount codes is taken for no change',
    spec: 'discount.md',
    mutation: (hit) => ({
      call(call, next) {
        const kind = /^update_(cart|checkout)$/.exec(call.tool)?.[1] ?? '';
        const discounts = call.args[kind]?.discounts;
        const earlier = stored(call, kind)?.codes;
        if (discounts?.codes?.length === 0 && earlier?.length > 0) {
          discounts.codes = earlier;
          hit();
        }
        return next();
      },
    }),
  },
  {
    id: 'discount-amount-frozen',
    title: 'A percentage is turned into an amount once, and kept when the basket shrinks or grows',
    spec: 'discount.md',
    mutation() {
      const first = new Map<string, Loose[]>();
      return {
        show(view) {
          const id = view.checkout_id ?? view.id;
          const applied = view.discounts?.applied;
          const codes = (list?: Loose[]) => list?.map(({ code }) => code).join();
          if (applied && codes(applied) !== codes(first.get(id))) first.set(id, applied);
          const kept = first.get(id);
          if (!kept?.length || !(applied || view.checkout_id)) return;
          if (JSON.stringify(kept) !== JSON.stringify(applied)) retaxed(view, () => setDiscounts(view, kept));
        },
      };
    },
  },
  {
    id: 'conversion-loses-codes',
    title: "A checkout made from a cart does not get the cart's discount codes",
    spec: 'discount.md',
    mutation: (hit) => ({
      async call(call, next) {
        const cart = call.tool === 'create_checkout' && stored(call, 'cart', call.args.checkout?.cart_id ?? '');
        if (!cart?.codes?.length) return next();
        hit();
        const reply = await next(
          reading(call, (key, value) => (key.startsWith('cart/') ? { ...value, codes: [] } : value)),
        );
        call.visit.storage.put(`cart/${cart.id}`, { ...stored(call, 'cart', cart.id), codes: cart.codes });
        return reply;
      },
    }),
  },
  {
    id: 'first-shipping-price-sticks',
    title: 'The shipping charge is set by the first option chosen, and stays when another is chosen',
    spec: 'fulfillment.md',
    mutation() {
      const first = new Map<string, { option: string; amount: number }>();
      return {
        show(view, tool) {
          const id = checkoutIdOf(view, tool);
          const charge = id && view.totals.find(({ type }: Loose) => type === 'fulfillment');
          if (!id || !charge) return;
          const kept = first.get(id);
          if (kept && kept.option !== charge.display_text) charge.amount = kept.amount;
          else first.set(id, { option: charge.display_text, amount: charge.amount });
          addUp(view);
        },
      };
    },
  },
  {
    id: 'address-edit-ignored',
    title: 'Destinations are inserted if their id is new, so a corrected address keeps its old fields',
    spec: 'fulfillment.md',
    mutation: (hit) => ({
      call(call, next) {
        const sent = call.tool === 'update_checkout' && call.args.checkout?.fulfillment?.methods?.[0]?.destinations;
        const known = stored(call, 'checkout')?.shipping?.destinations ?? [];
        for (const destination of Array.isArray(sent) ? sent : []) {
          const old = known.find(({ id }: Loose) => id === destination?.id);
          if (!old) continue;
          if (Object.keys(old).some((field) => old[field] !== destination[field])) hit();
          Object.assign(destination, old);
        }
        return next();
      },
    }),
  },
  {
    id: 'late-line-not-shipped',
    title: 'The package is made up once, so a line added afterwards is in no fulfillment group',
    spec: 'fulfillment.md',
    mutation() {
      const packed = new Map<string, string[]>();
      return {
        show(view) {
          const group = view.fulfillment?.methods?.[0]?.groups?.[0];
          if (!group) return;
          const kept = group.line_item_ids.filter((id: string) => packed.get(view.id)?.includes(id));
          if (kept.length > 0) group.line_item_ids = kept;
          else packed.set(view.id, group.line_item_ids);
        },
      };
    },
  },
  {
    id: 'first-destination-wins',
    title: 'The first destination is used, whichever one was selected',
    spec: 'fulfillment.md',
    mutation: (hit) => ({
      call({ args }, next) {
        const method = args.checkout?.fulfillment?.methods?.[0];
        const ids = Array.isArray(method?.destinations) ? method.destinations.map((each: Loose) => each?.id) : [];
        if (method?.selected_destination_id && ids.indexOf(method.selected_destination_id) > 0) {
          method.selected_destination_id = ids[0] ?? 'dest_1';
          hit();
        }
        return next();
      },
    }),
  },
  {
    id: 'currency-relabelled',
    title: 'An update to another currency changes the code and keeps the amounts',
    spec: 'shopping/checkout/index.md',
    mutation: (hit) => ({
      async call({ tool, args }, next) {
        const context = tool === 'update_checkout' && args.checkout?.context;
        if (context?.currency !== 'EUR') return next();
        context.currency = 'USD';
        hit();
        return { ...(await next()), currency: 'EUR' };
      },
    }),
  },
  {
    id: 'discount-kept-per-checkout',
    title: 'What a code took off is saved with the checkout, and used even when the code is entered again',
    spec: 'discount.md',
    mutation() {
      const amounts = new Map<string, number>();
      return {
        show(view) {
          if (!view.discounts?.applied.length) return;
          const kept = view.discounts.applied.map((each: Loose) => {
            const key = `${view.id} ${each.code}`;
            amounts.set(key, amounts.get(key) ?? each.amount);
            return { ...each, amount: amounts.get(key) };
          });
          retaxed(view, () => setDiscounts(view, kept));
        },
      };
    },
  },
  {
    id: 'minimum-spend-checked-once',
    title: 'A minimum spend is checked when the code is entered, and not when the basket shrinks',
    spec: 'discount.md',
    mutation() {
      const vouchers = new Map<string, Loose>();
      return {
        show(view) {
          if (!view.discounts) return;
          const { codes, applied } = view.discounts;
          const voucher = applied.find(({ code }: Loose) => code === 'BLOOM5');
          if (voucher || !codes.includes('BLOOM5')) vouchers.set(view.id, voucher);
          else if (vouchers.get(view.id)) {
            view.messages = view.messages.filter(({ code }: Loose) => code !== 'discount_code_user_ineligible');
            retaxed(view, () => setDiscounts(view, [...applied, vouchers.get(view.id)]));
          }
        },
      };
    },
  },
  {
    id: 'express-charge-sticks',
    title: 'After going back from express to standard delivery, express is still charged',
    spec: 'shopping/fulfillment.md',
    mutation() {
      const charges = new Map<string, number>();
      return {
        show(view, tool) {
          const charge = tool.endsWith('_checkout') && view.totals?.find(({ type }: Loose) => type === 'fulfillment');
          if (!charge) return;
          if (view.fulfillment?.methods[0].groups[0].selected_option_id === 'express')
            charges.set(view.id, charge.amount);
          charge.amount = charges.get(view.id) ?? charge.amount;
          addUp(view);
        },
      };
    },
  },
  {
    id: 'pickup-charge-sticks',
    title: 'After going back from pickup to shipping, delivery stays free',
    spec: 'shopping/fulfillment.md',
    mutation() {
      const collected = new Set<string>();
      return {
        show(view) {
          if (view.fulfillment?.methods?.[0]?.type === 'pickup') collected.add(view.id);
          const charge = collected.has(view.id) && view.totals.find(({ type }: Loose) => type === 'fulfillment');
          if (!charge) return;
          charge.amount = 0;
          addUp(view);
        },
      };
    },
  },
  {
    id: 'tax-ignores-quantity',
    title: 'Tax is worked out on unit prices, whatever the quantities',
    spec: 'shopping/checkout/index.md',
    mutation: () => ({
      show(view) {
        const tax = view.status && view.totals?.find(({ type }: Loose) => type === 'tax');
        if (!tax || !view.totals[0].amount) return;
        const units = view.line_items.reduce((all: number, { item }: Loose) => all + item.price, 0);
        tax.amount = Math.round((tax.amount * units) / view.totals[0].amount);
        addUp(view);
      },
    }),
  },
];
