import { asObject, isObject } from '../json.ts';
import { operationFor } from './operations.ts';

const OWN_MEMBERS = ['id', 'products', 'product', 'line_items'];

/** A reply out of the object that a store wrongly put around it, and the name of that object's member. */
export function unwrap(tool: string, payload: unknown): { payload: unknown; wrapper?: string } {
  const operation = operationFor(tool);
  const outer = asObject(payload);
  if (operation?.tool !== tool || OWN_MEMBERS.some((name) => name in outer)) return { payload };
  const wrapper = [operation.subject, 'data', 'result'].find((name) => {
    const inner = outer[name];
    return isObject(inner) && [...OWN_MEMBERS, 'messages'].some((member) => member in inner);
  });
  if (!wrapper) return { payload };
  const { [wrapper]: inner, ...beside } = outer;
  return { payload: { ...beside, ...asObject(inner) }, wrapper };
}
