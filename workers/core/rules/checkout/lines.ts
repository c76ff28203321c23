import { asObject } from '../../json.ts';
import { clip } from '../../text.ts';
import { readResource } from '../../ucp/resource.ts';
import { ofKind, type Reply } from '../artifacts.ts';
import {
  type AuditRule,
  answersTo,
  defineRules,
  each,
  isAccepted,
  isStep,
  report,
  siblingOf,
  whyNotTried,
} from '../audit-rule.ts';
import { cartProbe } from '../cart/cart.ts';
import type { Violation } from '../rule.ts';
import { contentsOf } from './contents.ts';
import { lifecycleProbe } from './lifecycle.ts';

/** A store may add a gift, or cut a quantity to its stock if it says so. It may not quietly do something else. */
function ignoredLines(reply: Reply): boolean {
  const held = contentsOf(reply.body).split(', ');
  const explained = reply.resource.messages.some(
    ({ path, code }) => path?.includes('line_items') || /stock|quantit|avail/.test(code ?? ''),
  );
  return (
    !explained &&
    contentsOf(reply.sent)
      .split(', ')
      .some((line) => !held.includes(line))
  );
}

function replacement(reply: Reply, before: Reply | undefined): Violation | undefined {
  const idsIn = (body: unknown): (string | null)[] => (readResource(body).lineItems ?? []).map(({ itemId }) => itemId);
  const dropped = idsIn(before?.sent).filter((id) => !idsIn(reply.sent).includes(id));
  const kept = dropped.find((id) => idsIn(reply.body).includes(id));
  if (kept) return report(reply, `${reply.tool} left out ${clip(kept, 80)}, but it is still there.`, 'line_items');
  const person = reply.kind === 'booking' ? 'booker' : 'buyer';
  const wasGiven = before !== undefined && asObject(before.sent[person]).email !== undefined && !(person in reply.sent);
  return wasGiven && asObject(reply.body[person]).email
    ? report(reply, `${reply.tool} left out the ${person}, who is still there.`, person)
    : undefined;
}

export const lineRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'items-as-asked',
    title: 'A basket holds what was asked for',
    fix: 'Return each requested item, under the same id and in the same quantity, or say in a message what changed.',
    needs: [lifecycleProbe],
    check(audit) {
      const writes = ofKind(audit, 'cart', 'checkout').filter(
        (reply) =>
          (reply.scenario === 'journey' || isStep(reply, lifecycleProbe, 'open', 'enlarge')) &&
          'line_items' in reply.sent &&
          reply.resource.lineItems,
      );
      return each(writes, 'No cart or checkout was opened.', (reply) => {
        const message = `${reply.tool} asked for ${clip(contentsOf(reply.sent))} and got ${clip(contentsOf(reply.body))}.`;
        return ignoredLines(reply) && report(reply, message, 'line_items');
      });
    },
  },
  {
    id: 'line-ids',
    title: 'Each line has an id of its own',
    practical: true,
    fix: 'Give the lines of a basket distinct ids. Updates and shipping groups refer to them.',
    needs: [lifecycleProbe, cartProbe],
    check: (audit) =>
      each(
        ofKind(audit, 'cart', 'checkout').filter(({ resource }) => (resource.lineItems?.length ?? 0) > 1),
        'No basket had two lines.',
        (reply) => {
          const ids = (reply.resource.lineItems ?? []).flatMap(({ id }) => id ?? []);
          return (
            new Set(ids).size < ids.length &&
            report(reply, `Two lines in the reply to ${reply.tool} share an id.`, 'line_items')
          );
        },
      ),
  },
  {
    id: 'update-replaces',
    title: 'An update replaces the whole state',
    fix: 'Treat an update as the new state in full. Whatever it leaves out is removed, not kept from before.',
    needs: [lifecycleProbe, cartProbe],
    check(audit) {
      const updates = [...answersTo(audit, lifecycleProbe, 'replace'), ...answersTo(audit, cartProbe, 'cart-replace')];
      return each(updates.filter(isAccepted), whyNotTried(audit, lifecycleProbe, 'replace'), (reply) =>
        replacement(
          reply,
          reply.kind === 'cart'
            ? siblingOf(audit, cartProbe, reply)('sample')
            : siblingOf(audit, lifecycleProbe, reply)('enlarge'),
        ),
      );
    },
  },
]);
