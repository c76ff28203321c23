import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Product, Variant } from '../../workers/core/ucp/products.ts';
import { Button } from '../ui/button.tsx';
import { SelectField } from '../ui/field.tsx';
import { Money } from '../ui/money.tsx';
import { SafeImage } from '../ui/safe.tsx';
import { Tag } from '../ui/verdict.tsx';
import './cards.css';

function labelOf(variant: Variant, option: string): string | undefined {
  return variant.options.find(({ name }) => name === option)?.label;
}

/** The variant with this value that keeps most of the other choices. */
function closest(variants: Variant[], current: Variant, option: string, label: string): Variant | undefined {
  const kept = (variant: Variant): number =>
    current.options.filter((each) => labelOf(variant, each.name) === each.label).length;
  return variants.filter((variant) => labelOf(variant, option) === label).sort((a, b) => kept(b) - kept(a))[0];
}

interface PickerProps {
  product: Product;
  variant: Variant;
  onVariant: (variant: Variant) => void;
}

/** One list for each option, or a single list of variants where the options cannot tell them apart. */
function VariantPicker({ product: { options, variants }, variant, onVariant }: PickerProps): VNode | null {
  const combinations = new Set(variants.map((each) => JSON.stringify(options.map(({ name }) => labelOf(each, name)))));
  if (combinations.size < variants.length) {
    const listed = variants.map(({ title, id }, index) => ({ value: String(index), label: title || (id ?? '') }));
    const choose = (index: string): void => onVariant(variants[Number(index)] ?? variant);
    return <SelectField label="Variant" value={String(variants.indexOf(variant))} options={listed} onValue={choose} />;
  }
  return (
    <>
      {options.map(({ name, labels }) => (
        <SelectField
          key={name}
          label={name}
          value={labelOf(variant, name) ?? ''}
          options={labels.map((label) => ({ value: label, label, disabled: !closest(variants, variant, name, label) }))}
          onValue={(label) => onVariant(closest(variants, variant, name, label) ?? variant)}
        />
      ))}
    </>
  );
}

interface ProductCardProps {
  product: Product;
  /** Without it the card only shows the product. */
  buy?: { label: string; onBuy: (variant: Variant) => void };
}

export function ProductCard({ product, buy }: ProductCardProps): VNode {
  const [chosenId, setChosenId] = useState<string | null>();
  const variant = product.variants.find(({ id }) => id === chosenId) ?? product.variants[0];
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
              <Money amount={variant?.price ?? product.minPrice} />
            </strong>
          </div>
          <p class="muted small offer-card-about">{product.description}</p>
        </div>
        {variant ? (
          <div class="stack offer-card-foot">
            <div class="offer-card-options">
              <VariantPicker product={product} variant={variant} onVariant={({ id }) => setChosenId(id)} />
            </div>
            <p class="row between nowrap">
              <code class="muted truncate" title={variant.id ?? undefined}>
                {variant.id ?? 'This variant has no id.'}
              </code>
              {variant.available === false && <Tag tone="warn">Out of stock</Tag>}
            </p>
            {buy && (
              <Button icon="plus" disabled={variant.id === null} onClick={() => buy.onBuy(variant)}>
                {buy.label}
              </Button>
            )}
          </div>
        ) : (
          <p class="muted small">The store lists no variant to buy.</p>
        )}
      </div>
    </article>
  );
}
