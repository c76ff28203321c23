import { isContainer, isObject } from '../json.ts';

/** What a `$ref` points at inside its own schema. Undefined for any other reference: none is ever fetched. */
export function resolveRef(root: unknown, ref: string): unknown {
  if (ref === '#') return root;
  if (!ref.startsWith('#/')) return undefined;
  let target = root;
  for (const step of ref.slice(2).split('/')) {
    const key = unescapeStep(step);
    if (!isContainer(target) || !Object.hasOwn(target, key)) return undefined;
    target = Reflect.get(target, key);
  }
  return isObject(target) || typeof target === 'boolean' ? target : undefined;
}

function unescapeStep(step: string): string {
  let decoded = step;
  try {
    decoded = decodeURIComponent(step);
  } catch {
    // A bare % is common in hand-written references, and means itself.
  }
  return decoded.replaceAll('~1', '/').replaceAll('~0', '~');
}
