import type { VNode } from 'preact';
import { toJson } from '../../workers/core/json-text.ts';
import type { Product, Variant } from '../../workers/core/ucp/products.ts';
import { SelectField } from '../ui/field.tsx';

export type Selection = Variant['options'];

function labelOf(selection: Selection, option: string): string | undefined {
  return selection.find(({ name }) => name === option)?.label;
}

export function variantWith({ variants }: Product, selection: Selection): Variant | undefined {
  return variants.find(({ options }) => selection.every(({ name, label }) => labelOf(options, name) === label));
}

/** Options are of use only where each variant has its own combination of them. */
export function picksByOption({ options, variants }: Product): boolean {
  const combinations = variants.map((variant) => options.map(({ name }) => labelOf(variant.options, name)));
  const distinct = new Set(combinations.map((labels) => toJson(labels)));
  return distinct.size === variants.length && !combinations.flat().includes(undefined);
}

interface OptionPickerProps {
  product: Product;
  selection: Selection;
  onSelection: (selection: Selection) => void;
}

export function OptionPicker({ product: { options }, selection, onSelection }: OptionPickerProps): VNode {
  return (
    <>
      {options.map(({ name, labels }) => (
        <SelectField
          key={name}
          label={name}
          value={labelOf(selection, name) ?? ''}
          options={labels.map((label) => ({ value: label, label }))}
          onValue={(label) => onSelection([...selection.filter((each) => each.name !== name), { name, label }])}
        />
      ))}
    </>
  );
}

interface VariantListProps {
  variants: Variant[];
  index: number;
  onIndex: (index: number) => void;
}

export function VariantList({ variants, index, onIndex }: VariantListProps): VNode | null {
  if (variants.length < 2) return null;
  const options = variants.map(({ title, id }, at) => ({ value: String(at), label: title || (id ?? '') }));
  return <SelectField label="Variant" value={String(index)} options={options} onValue={(at) => onIndex(Number(at))} />;
}
