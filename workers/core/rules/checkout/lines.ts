import { objectsIn } from '../../json.ts';
import { clip } from '../../text.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { isDiscount } from '../../ucp/totals.ts';
import type { Artifacts, Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report, together } from '../audit-rule.ts';
import { cartProbe } from '../cart/cart.ts';
import type { Violation } from '../rule.ts';
import { BASKET_PROBES } from './baskets.ts';
import {
  BUYER_MEMBERS,
  buyerIn,
  contentsOf,
  isGift,
  isSameDetail,
  linesIn,
  maySignIn,
  quantitiesOf,
} from './contents.ts';
import { hasNewError, isUndisturbed, statesOf, type Transition, writesIn } from './history.ts';
import { lifecycleProbe } from './lifecycle.ts';
import { WALKS } from './walk.ts';

/** Whether a message may be the store's reason for holding other lines than it was sent. */
export function explainsLines({ resource }: Reply): boolean {
  return resource.messages.some(
    ({ path, code, content, presentation }) =>
      presentation !== 'disclosure' &&
      !/fulfillment|discount/.test(`${path} ${code}`) &&
      /line_item|stock|quantit|avail|sold.out|empty|\bitems?\b|item_|_item/i.test(`${path} ${code} ${content}`),
  );
}

function wasTurnedDown(transition: Transition): boolean {
  return hasNewError(transition) && contentsOf(transition.reply.body) === contentsOf(transition.before?.body);
}

/** The items that a reply charges for, though its request did not name them. A gift or part of a bundle is not one. */
export function unaskedIn({ sent, body, resource }: Reply): string[] {
  const asked = quantitiesOf(linesIn(sent));
  const parents = objectsIn(body.line_items).map(({ parent_id }) => parent_id);
  return (resource.lineItems ?? []).flatMap((line, index) =>
    line.itemId === null || asked.has(line.itemId) || isGift(line) || parents[index] ? [] : line.itemId,
  );
}

export function itemsEverSent({ replies }: Artifacts): Set<string | null> {
  return new Set(replies.flatMap(({ sent }) => linesIn(sent).map(({ itemId }) => itemId)));
}

function differences(reply: Reply, ours: Set<string | null>): Violation | false {
  const lines = reply.resource.lineItems ?? [];
  const held = [lines, lines.filter((line) => !isGift(line))].map(quantitiesOf);
  const message = `${reply.tool} asked for ${clip(contentsOf(reply.sent))} and got ${clip(contentsOf(reply.body))}.`;
  const violation = report(reply, message, 'line_items');
  if ([...quantitiesOf(linesIn(reply.sent))].some(([id, count]) => !held.some((each) => each.get(id) === count)))
    return violation;
  // One of our own items is left over or has leaked, which other rules say. A gift may be paid for by a discount.
  const isPadded = unaskedIn(reply).some((id) => !ours.has(id)) && !reply.resource.totals.some(isDiscount);
  return isPadded && { ...violation, severity: 'warning' };
}

function leftOver(transition: Transition, ours: Set<string | null>): Violation | false {
  const { reply, before } = transition;
  if (!before || wasTurnedDown(transition)) return false;
  const had = quantitiesOf(linesIn(before.body));
  const kept = 'line_items' in reply.sent && unaskedIn(reply).find((id) => had.has(id) && ours.has(id));
  if (kept && !explainsLines(reply)) {
    const message = `${reply.tool} left out ${clip(kept, 80)}, but it is still there.`;
    return { ...report(reply, message, 'line_items'), impact: 'money' };
  }
  // A store may take a name or a phone number from the address, and a buyer from the account or its own pages.
  if (maySignIn(reply) || !isUndisturbed(transition) || hasNewError(transition)) return false;
  if (reply.kind === 'checkout' && !versionHas(reply.version, 'strictReplacement')) return false;
  const [was, sent, is] = [buyerIn(before.body), buyerIn(reply.sent), buyerIn(reply.body)];
  const member = BUYER_MEMBERS.slice(0, reply.sent.fulfillment ? 1 : undefined).find(
    (name) => was[name] && !sent[name] && isSameDetail(name, was[name], is[name]),
  );
  const person = reply.kind === 'booking' ? 'booker' : 'buyer';
  const what = person in reply.sent ? `${person}.${member}, which` : `the ${person}, who`;
  return member !== undefined && report(reply, `${reply.tool} left out ${what} is still there.`, person);
}

/** A line that we sent under its id, where the reply gives that id to another item and the line another id. */
function renumbered({ reply }: Transition): Violation | [] {
  const held = reply.resource.lineItems ?? [];
  const moved = linesIn(reply.sent).find(
    ({ id, itemId }) =>
      id &&
      held.some((line) => line.id === id && line.itemId !== itemId) &&
      held.some((line) => line.itemId === itemId),
  );
  if (!moved) return [];
  const message = `${reply.tool} gave the id of the line of ${clip(`${moved.itemId}`, 80)} to another line.`;
  return { ...report(reply, message, 'line_items'), severity: 'warning' };
}

export const lineRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'items-as-asked',
    title: 'A basket holds what was asked for',
    impact: 'money',
    explains: ['update-replaces'],
    fix: 'Return each requested item, under the same id and in the same quantity, or say in a message what changed. An item that is sent on two lines counts twice.',
    needs: [lifecycleProbe, ...BASKET_PROBES, ...WALKS],
    check(audit) {
      const ours = itemsEverSent(audit);
      const writes = writesIn(audit).filter(
        ({ reply }) => 'line_items' in reply.sent && !reply.sent.cart_id && reply.resource.lineItems,
      );
      return each(
        writes,
        'No cart or checkout was opened.',
        (write) => !explainsLines(write.reply) && !wasTurnedDown(write) && differences(write.reply, ours),
      );
    },
  },
  {
    id: 'line-ids',
    title: 'Each line has an id of its own',
    practical: true,
    fix: 'Give the lines of a basket distinct ids, which they keep. Updates and shipping groups refer to them.',
    needs: [lifecycleProbe, cartProbe, ...BASKET_PROBES, ...WALKS],
    check: (audit) =>
      together(
        each(
          statesOf(audit, 'cart', 'checkout').filter(({ resource }) => (resource.lineItems?.length ?? 0) > 1),
          'No basket had two lines.',
          (reply) => {
            const ids = (reply.resource.lineItems ?? []).flatMap(({ id }) => id ?? []);
            return (
              new Set(ids).size < ids.length &&
              report(reply, `Two lines in the reply to ${reply.tool} share an id.`, 'line_items')
            );
          },
        ),
        writesIn(audit).flatMap(renumbered),
      ),
  },
  {
    id: 'update-replaces',
    title: 'An update replaces the whole state',
    fix: 'Treat an update as the new state in full. Whatever it leaves out is removed, not kept from before. Before 2026-08-25 a checkout may keep an optional member.',
    needs: [lifecycleProbe, cartProbe, ...BASKET_PROBES],
    check(audit) {
      const ours = itemsEverSent(audit);
      const leavesOut = ({ reply, before }: Transition): boolean =>
        before !== undefined &&
        (linesIn(before.body).some(({ itemId }) => !linesIn(reply.sent).some((line) => line.itemId === itemId)) ||
          BUYER_MEMBERS.some((name) => buyerIn(before.body)[name] && !buyerIn(reply.sent)[name]));
      return each(writesIn(audit).filter(leavesOut), 'No update left anything out.', (write) => leftOver(write, ours));
    },
  },
]);
