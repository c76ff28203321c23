import { toJson } from '../../json-text.ts';
import { clip, formatValue } from '../../text.ts';
import { readMethods } from '../../ucp/fulfillment.ts';
import { discountCodes, isTerminal } from '../../ucp/resource.ts';
import type { Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report } from '../audit-rule.ts';
import { cartProbe } from '../cart/cart.ts';
import type { Violation } from '../rule.ts';
import { BASKET_PROBES } from './baskets.ts';
import { buyerIn, contentsOf } from './contents.ts';
import { hasNewError, historyOf, isUndisturbed, type Transition } from './history.ts';
import { lifecycleProbe } from './lifecycle.ts';
import { amountOf } from './totals.ts';

/** The parts of a state, each as the words that show it. */
const PARTS: [member: string, show: (reply: Reply) => string][] = [
  ['line_items', ({ body }) => contentsOf(body)],
  ['buyer', ({ body }) => `the buyer ${formatValue(buyerIn(body).email ?? 'nobody')}`],
  ['discounts', ({ body }) => `the codes ${toJson(discountCodes(body)).toUpperCase()}`],
  [
    'fulfillment',
    ({ body }) => {
      const groups = readMethods(body).flatMap((method) => method.groups);
      return `the shipping ${toJson(groups.flatMap(({ selectedOptionId }) => selectedOptionId ?? []))}`;
    },
  ],
  ['order', ({ resource }) => `the order ${resource.order?.id ?? 'none'}`],
  ['totals', ({ body }) => `a total of ${amountOf(body.totals, 'total') ?? 'nothing'}`],
  ['status', ({ resource }) => `the status ${resource.status}`],
];

function staleness(read: Transition): Violation | undefined {
  const { reply, before } = read;
  if (!before) return undefined;
  const hasEnded = isTerminal(before.resource.status);
  // What has ended may be forgotten.
  if (!reply.accepted)
    return hasEnded ? undefined : report(reply, `${reply.tool} could not find what was just written.`);
  // The message of a rejected update, and the status that it caused, last for that reply only.
  const parts = before.variation === 'invalid' ? PARTS.slice(0, -1) : PARTS;
  const [member, show] = parts.find(([, part]) => part(before) !== part(reply)) ?? [];
  const isSettling = before.resource.status === 'complete_in_progress' || before.body.actions !== undefined;
  if (!member || !show || (!hasEnded && (isSettling || hasNewError(read)))) return undefined;
  const message = `${before.tool} left ${clip(show(before))}, but ${reply.tool} shows ${clip(show(reply))}.`;
  const violation = report(reply, message, member);
  // A store may go on working out tax and shipping after it has answered.
  const mayBeLate = !hasEnded && (member === 'status' || member === 'totals');
  return mayBeLate ? { ...violation, severity: 'warning' } : violation;
}

export const readRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'read-back',
    title: 'A read shows the last write',
    practical: true,
    fix: 'Store each update that you accept and nothing of one that you refuse, and answer a read from the same state. Exempt these routes from any page cache.',
    needs: [lifecycleProbe, cartProbe, ...BASKET_PROBES],
    check: (audit) =>
      each(
        historyOf(audit).filter(
          (read) =>
            read.reply.operation?.action === 'get' &&
            read.reply.variation === undefined &&
            !['unanswered', 'crashed'].includes(read.reply.outcome) &&
            read.before !== undefined &&
            !read.canceled &&
            isUndisturbed(read),
        ),
        'Nothing was read after it was written.',
        staleness,
      ),
  },
]);
