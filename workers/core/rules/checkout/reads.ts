import { toJson } from '../../json-text.ts';
import { clip, formatValue, plural } from '../../text.ts';
import { readMethods } from '../../ucp/fulfillment.ts';
import { discountCodes, isTerminal } from '../../ucp/resource.ts';
import type { Reply } from '../artifacts.ts';
import { saysNo } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report } from '../audit-rule.ts';
import { cartProbe } from '../cart/cart.ts';
import { appliedIn } from '../discounts/applied.ts';
import { folded, numbersIn } from '../fulfillment/addresses.ts';
import { addressIn, placeOf } from '../fulfillment/delivery.ts';
import { addressProbe } from '../fulfillment/destinations.ts';
import type { Violation } from '../rule.ts';
import { BASKET_PROBES } from './baskets.ts';
import { buyerIn, contentsOf } from './contents.ts';
import { hasNewError, historyOf, isUndisturbed, type Transition } from './history.ts';
import { lifecycleProbe } from './lifecycle.ts';
import { RECOVERY_PROBES } from './recovery.ts';
import { RETRY_PROBES } from './retries.ts';
import { amountOf } from './totals.ts';
import { WALKS } from './walk.ts';

const BUYER_NAMES = ['first_name', 'last_name'];

type Part = [member: string, show: (reply: Reply) => string];

/** The parts of a state, each as the words that show it. */
const PARTS: Part[] = [
  ['line_items', ({ body }) => contentsOf(body)],
  ['buyer', ({ body }) => `the buyer ${formatValue(buyerIn(body).email ?? 'nobody')}`],
  [
    'buyer',
    ({ body }) =>
      `the name ${
        BUYER_NAMES.map((name) => folded(buyerIn(body)[name]))
          .join(' ')
          .trim() || 'of nobody'
      }`,
  ],
  ['currency', ({ resource }) => `the currency ${resource.currency?.toUpperCase()}`],
  [
    'fulfillment',
    ({ body }) =>
      `an address with the numbers ${toJson([...numbersIn(addressIn(body) ?? {}).sort(), placeOf(body) ?? ''].filter(Boolean))}`,
  ],
  ['discounts', ({ body }) => `${plural(appliedIn(body).length, 'discount')} applied`],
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
];

/** The message of a rejected update, and the status that it caused, last for that reply only. */
const PASSING_PARTS: Part[] = [
  ['status', ({ resource }) => `the status ${resource.status}`],
  [
    'messages',
    (reply) =>
      reply.resource.status === 'incomplete' && saysNo(reply) ? 'an error that says what is missing' : 'no error',
  ],
];

/** The first part in which two states of one basket differ, and the words for each. */
export function changeBetween(
  one: Reply,
  other: Reply,
  parts = PARTS,
): { member: string; was: string; is: string } | undefined {
  const [member, show] = parts.find(([, part]) => part(one) !== part(other)) ?? [];
  return member && show ? { member, was: clip(show(one)), is: clip(show(other)) } : undefined;
}

function staleness(read: Transition): Violation | undefined {
  const { reply, before } = read;
  if (!before) return undefined;
  const hasEnded = isTerminal(before.resource.status);
  // What has ended may be forgotten.
  if (!reply.accepted)
    return hasEnded ? undefined : report(reply, `${reply.tool} could not find what was just written.`);
  const parts = before.variation === 'invalid' ? PARTS : [...PARTS, ...PASSING_PARTS];
  const { member, was, is } = changeBetween(before, reply, parts) ?? {};
  const isSettling = before.resource.status === 'complete_in_progress' || before.body.actions !== undefined;
  if (!member || (!hasEnded && (isSettling || hasNewError(read)))) return undefined;
  const message = `${before.tool} left ${was}, but ${reply.tool} shows ${is}.`;
  const violation = report(reply, message, member);
  // A store may go on working out tax and shipping after it has answered.
  const mayBeLate = !hasEnded && ['status', 'totals', 'messages'].includes(member);
  return mayBeLate ? { ...violation, severity: 'warning' } : violation;
}

export const readRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'read-back',
    title: 'A read shows the last write',
    practical: true,
    fix: 'Store each update that you accept and nothing of one that you refuse, and answer a read from the same state. Exempt these routes from any page cache.',
    needs: [lifecycleProbe, cartProbe, ...BASKET_PROBES, ...WALKS, ...RECOVERY_PROBES, ...RETRY_PROBES, addressProbe],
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
