import { z } from 'zod';
import { toJson } from '../../json-text.ts';

/** What a model holds, where that is checked in a refinement and so cannot be read from the model itself. */
type Contents = { same: z.ZodType } | { item: z.ZodType } | { member: z.ZodType };

const contents = new WeakMap<z.core.$ZodType, Contents>();

export function holding<Model extends z.ZodType>(held: Contents, model: Model): Model {
  contents.set(model, held);
  return model;
}

function unwrapped(model: z.core.$ZodType): z.core.$ZodType {
  const held = contents.get(model);
  if (held && 'same' in held) return unwrapped(held.same);
  return model instanceof z.ZodOptional ? unwrapped(model.unwrap()) : model;
}

function childOf(parent: z.core.$ZodType, step: string | number): z.core.$ZodType | undefined {
  const model = unwrapped(parent);
  const held = contents.get(model);
  if (held) return Object.values(held)[0];
  return model instanceof z.ZodObject && Object.hasOwn(model.shape, step) ? model.shape[step] : undefined;
}

function draw(wrapped: z.core.$ZodType): string {
  const model = unwrapped(wrapped);
  const held = contents.get(model);
  if (held && 'item' in held) return `[${draw(held.item)}]`;
  if (held && 'member' in held) return `{"<name>": ${draw(held.member)}}`;
  if (model instanceof z.ZodObject) {
    const members = Object.entries(model.shape);
    const required = members.filter(([, member]) => !(member instanceof z.ZodOptional));
    const shown = required.length > 0 ? required : members.slice(0, 1);
    return `{${shown.map(([name, member]) => `"${name}": ${draw(member)}`).join(', ')}}`;
  }
  if (model instanceof z.ZodEnum) return model.options.map((option) => toJson(option)).join(' | ');
  if (model instanceof z.ZodNumber) return '0';
  if (model instanceof z.ZodBoolean) return 'true';
  return model instanceof z.ZodString ? '"…"' : '…';
}

/** The least that belongs at a path, as JSON with blanks. Undefined for a plain value, which needs no picture. */
export function sketchAt(root: z.ZodType, segments: readonly (string | number)[]): string | undefined {
  const model = segments.reduce<z.core.$ZodType | undefined>((parent, step) => parent && childOf(parent, step), root);
  const sketch = model && draw(model);
  return sketch && /^[[{].*"|\|/.test(sketch) ? sketch : undefined;
}
