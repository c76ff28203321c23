import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import { toJson } from '../../workers/core/json-text.ts';
import { isOpen } from '../../workers/core/session/held.ts';
import type { Variant } from '../../workers/core/ucp/products.ts';
import { type Line, lineFor } from '../../workers/core/ucp/requests.ts';
import type { ViewProps } from '../inspector/view.ts';
import { setQuery } from '../lib/navigation.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { addToCart, buyNow, checkOut, currencyGap, repriceCart } from './cart.ts';
import { CartBar, CartPanel } from './cart-panel.tsx';
import { Catalog } from './catalog.tsx';
import { CheckoutStep } from './checkout-step.tsx';
import { ItemForm } from './item-form.tsx';
import { type Journey, useJourney } from './journey.ts';
import { latestSearch, searchAgainIfOutdated } from './search.ts';
import { Steps } from './steps.tsx';

const toShop = (): void => setQuery({ step: null }, { push: true });
const toCheckout = (): void => setQuery({ step: 'checkout' }, { push: true });

/** Keeps the products and the cart in the buyer's currency. Opening the view asks the store nothing, so then it offers to. */
function Repricing({ journey }: { journey: Journey }): VNode | null {
  function reprice(): void {
    journey.act(['reprice'], searchAgainIfOutdated, { counts: true });
    journey.act(['reprice'], repriceCart, { counts: true });
  }
  const context = toJson(journey.context);
  const seen = useRef(context);
  useEffect(() => {
    if (seen.current !== context) reprice();
    seen.current = context;
  }, [context]);

  const gap = currencyGap(journey);
  const isOutdated = latestSearch(journey)?.isOutdated;
  if (journey.isBusy('reprice') || (!gap && !isOutdated)) return null;
  const cartIs = `The cart is in ${journey.cart?.currency}`;
  if (!isOutdated && gap?.wasAsked)
    return <Notice tone="warn">{`${cartIs}: the store was asked for ${gap.wanted}, and did not change it.`}</Notice>;
  return (
    <Notice tone="warn">
      <div class="row between">
        <p>
          {isOutdated ? 'These prices are from before the buyer context changed.' : `${cartIs}, not ${gap?.wanted}.`}
        </p>
        <Button small onClick={reprice}>
          Update the prices
        </Button>
      </div>
    </Notice>
  );
}

function Browse({ journey, onCheckout }: { journey: Journey; onCheckout: () => void }): VNode {
  const hasCart = journey.has('create_cart');

  function take(line: Line, currency?: string): void {
    if (hasCart) journey.act(['take', line.item.id], addToCart([line], currency), { counts: true });
    else journey.act(['take', line.item.id], buyNow(line, currency), { after: journey.ifShown(toCheckout) });
  }

  const label = hasCart ? 'Add to cart' : 'Check out';
  const onBuy = ({ id }: Variant): void => take(lineFor(id ?? '', 1));
  const isBuying = ({ id }: Variant): boolean => journey.isBusy('take', id);
  const buy = hasCart || journey.has('create_checkout') ? { label, onBuy, isBuying } : undefined;
  return (
    <>
      <div class={hasCart ? 'journey-split' : undefined}>
        {journey.has('search_catalog') ? (
          <Catalog journey={journey} buy={buy} />
        ) : (
          <ItemForm journey={journey} action={label} onItem={take} />
        )}
        {hasCart && <CartPanel journey={journey} onCheckout={onCheckout} />}
      </div>
      {hasCart && <CartBar journey={journey} />}
    </>
  );
}

/** Shops as an agent would, with forms and cards in place of arguments and replies. */
export function ShopView(view: ViewProps): VNode {
  const journey = useJourney(view);
  const { checkout } = journey;
  const shown = useLocation().query.step === 'checkout' ? checkout : undefined;
  const ordered = checkout?.status === 'completed';
  const checkOutCart = (): void =>
    journey.act(['checkout'], checkOut, { after: (reply) => reply?.hold !== null && journey.ifShown(toCheckout)() });
  const resume = checkout?.behindCart ? checkOutCart : toCheckout;
  const steps = [
    { label: 'Shop', open: toShop },
    { label: 'Checkout', open: isOpen(checkout) ? resume : undefined },
    { label: 'Order', open: ordered ? toCheckout : undefined },
  ];
  const furthest = ordered ? 2 : 1;
  return (
    <Steps journey={journey} steps={steps} current={shown ? furthest : 0}>
      {(!shown || isOpen(shown)) && <Repricing journey={journey} />}
      {shown ? (
        <CheckoutStep journey={journey} checkout={shown} onCatchUp={checkOutCart} onLeave={toShop} />
      ) : (
        <Browse journey={journey} onCheckout={checkOutCart} />
      )}
    </Steps>
  );
}
