import type { Artifacts, Reply } from './artifacts.ts';
import { historyOf } from './checkout/history.ts';

/** The reply that last showed this cart or checkout before the call was made. */
export function replyBefore(audit: Artifacts, reply: Reply): Reply | undefined {
  return historyOf(audit).find((transition) => transition.reply === reply)?.before;
}
