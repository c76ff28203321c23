import type { Message } from './messages.ts';

export const ABOUT_ITEM = /\b(variant|merchandise|product|item|sku)s?\b|line_items/i;
const NOT_KNOWN =
  /not found|not exist|unknown|invalid (variant|merchandise|product|item|sku|global id)|no such|not (a|in|for sale)\b|unrecogni[sz]ed/i;
export const SOLD_OUT = /stock|sold out|inventory|quantity/i;

export function saysUnknownItem({ type, code, content, path }: Message): boolean {
  const words = `${code ?? ''} ${content}`.replaceAll('_', ' ');
  if (type === 'info' || SOLD_OUT.test(words)) return false;
  if (code === 'item_unavailable' && path?.endsWith('item.id')) return true;
  return (
    NOT_KNOWN.test(words) &&
    ABOUT_ITEM.test(`${words} ${path ?? ''}`) &&
    !/invalid (arguments|param|input)/i.test(words)
  );
}
