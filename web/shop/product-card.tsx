import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { Product, Variant } from '../../workers/core/ucp/products.ts';
import { useDraft } from '../lib/drafts.ts';
import { Button } from '../ui/button.tsx';
import { Money } from '../ui/money.tsx';
import { SafeImage } from '../ui/safe.tsx';
import { Tag } from '../ui/verdict.tsx';
import { OptionPicker, picksByOption, type Selection, VariantList, variantWith } from './variant-picker.tsx';
import './cards.css';

export interface Buy {
  label: string;
  onBuy: (variant: Variant) => void;
  isBuying: (variant: Variant) => boolean;
}

interface ProductCardProps {
  product: Product;
  /** Without it the card only shows the product. */
  buy?: Buy;
  /** The list that the chosen options are remembered for. */
  place?: string;
  /** The person chose options that none of the variants at hand has. A search often returns only some of them. */
  onUnlisted?: (selection: Selection) => void;
}

export function ProductCard({ product, buy, place, onUnlisted }: ProductCardProps): VNode {
  const own = useId();
  const name = `${place ?? own} ${product.id ?? product.title}`;
  const [selection, setSelection] = useDraft(`options ${name}`, product.variants[0]?.options ?? []);
  const [chosen, setIndex] = useDraft(`variant ${name}`, 0);
  const index = chosen < product.variants.length ? chosen : 0;
  const byOption = picksByOption(product);
  const variant = byOption ? variantWith(product, selection) : product.variants[index];

  function select(next: Selection): void {
    setSelection(next);
    if (!variantWith(product, next)) onUnlisted?.(next);
  }

  return (
    <article class="card offer-card" aria-label={product.title}>
      <SafeImage src={product.imageUrl} alt="" class="offer-card-image" />
      <div class="stack offer-card-body">
        <div class="stack tight">
          <div class="row between nowrap offer-card-title">
            <h3>{product.title}</h3>
            <strong>
              {variant?.listPrice && (
                <s class="muted">
                  <Money amount={variant.listPrice} />{' '}
                </s>
              )}
              <Money amount={product.variants.length > 0 ? variant?.price : product.minPrice} />
            </strong>
          </div>
          <p class="muted small offer-card-about">{product.description}</p>
        </div>
        <div class="stack offer-card-foot">
          <div class="offer-card-options">
            {byOption ? (
              <OptionPicker product={product} selection={selection} onSelection={select} />
            ) : (
              <VariantList variants={product.variants} index={index} onIndex={setIndex} />
            )}
          </div>
          <p class="row between nowrap muted small">
            {variant?.id ? (
              <code class="truncate" title={variant.id}>
                {variant.id}
              </code>
            ) : (
              'The store gave no variant id for this.'
            )}
            {variant?.available === false && <Tag tone="warn">Out of stock</Tag>}
          </p>
          {buy && (
            <Button
              icon="plus"
              disabled={!variant?.id}
              busy={variant && buy.isBuying(variant)}
              onClick={() => variant && buy.onBuy(variant)}
            >
              {buy.label}
            </Button>
          )}
        </div>
      </div>
    </article>
  );
}
