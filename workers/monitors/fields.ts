import { asArray, asObject, isObject, type JsonObject } from '../core/json.ts';
import { resolveRef } from '../core/schema/refs.ts';
import { clip } from '../core/text.ts';

/** An argument's path, such as `cart.line_items[].quantity`, whether it is required, and the path that holds it. */
export type Field = [path: string, required: boolean, parent: string];

const MAX_DEPTH = 8;
/** Schemas visited for one tool, since references can cycle and multiply. */
const MAX_STEPS = 2000;

/** The fields of a tool's input schema, sorted. Null when there are too many to list, so none can be compared. */
export function fieldsOf(root: unknown): Field[] | null {
  const fields: Field[] = [];
  let steps = 0;

  /** A schema with all that it takes in through `$ref` and `allOf`. */
  function partsOf(schemas: unknown[], above: readonly unknown[]): JsonObject[] {
    const parts = new Set(schemas.filter(isObject));
    for (const part of parts) {
      if (++steps > MAX_STEPS) break;
      const referred = typeof part.$ref === 'string' ? resolveRef(root, part.$ref) : undefined;
      for (const more of [referred, ...asArray(part.allOf)])
        if (isObject(more) && !above.includes(more)) parts.add(more);
    }
    return [...parts];
  }

  function visit(schemas: unknown[], parent: string, above: readonly unknown[], depth: number): void {
    if (depth > MAX_DEPTH || steps > MAX_STEPS) return;
    const parts = partsOf(schemas, above);
    const required = new Set(
      parts.flatMap((part) => asArray(part.required)).filter((name) => typeof name === 'string'),
    );
    const members = new Map<string, unknown[]>([...required].map((name) => [name, []]));
    for (const [name, schema] of parts.flatMap((part) => Object.entries(asObject(part.properties)))) {
      members.set(name, [...(members.get(name) ?? []), schema]);
    }
    const within = [...above, ...parts];
    for (const [name, member] of members) {
      if (++steps > MAX_STEPS) return;
      const path = `${parent}${parent && '.'}${clip(name, 80)}`;
      fields.push([path, required.has(name), parent.replaceAll(/\[\]$/g, '')]);
      visit(member, path, within, depth + 1);
    }
    const items = parts.map((part) => part.items).filter(isObject);
    if (items.length > 0) visit(items, `${parent}[]`, within, depth + 1);
  }

  visit([root], '', [], 0);
  return steps > MAX_STEPS ? null : fields.sort(([a], [b]) => (a < b ? -1 : 1));
}
