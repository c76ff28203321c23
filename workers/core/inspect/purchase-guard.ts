import { Refusal } from '../refusal.ts';
import { clip } from '../text.ts';
import { effectOf } from '../ucp/effects.ts';
import { operationFor } from '../ucp/operations.ts';

interface Permission {
  /** Only the built-in stores, as the door tells them. */
  testStore: boolean;
  allowPurchase?: boolean;
}

/** Throws unless a call to this tool cannot place an order, or has leave to. Call it before anything is sent. */
export function guardPurchase(tool: { name: string; description?: string }, permission: Permission): void {
  if (permission.testStore || permission.allowPurchase === true) return;
  if (effectOf(tool.name, tool.description) !== 'order') return;
  const what = operationFor(tool.name) ? 'places a real order' : 'may place a real order';
  throw new Refusal(
    409,
    'purchase_not_allowed',
    `"${clip(tool.name, 80)}" ${what}, so it was not sent. To go ahead, set allow_purchase (--allow-purchase).`,
  );
}
