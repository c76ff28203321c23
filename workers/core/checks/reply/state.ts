import { asArray, asObject } from '../../json.ts';
import { clip } from '../../text.ts';
import { DISCOUNT } from '../../ucp/capabilities.ts';
import { describeMessages } from '../../ucp/messages.ts';
import { readResource } from '../../ucp/resource.ts';
import { each, isAccepted, probed, type Result, type Rule, type Sighting, seen, whyUntried } from './rule.ts';
import { answersTo, ofKind, partner, type Reply, saysNo, sentBody, statusOf } from './trail.ts';

const NO_DISCOUNTS = 'The store has no discount capability.';

/** What is in a basket, in a form to compare and to show: `2 × rose-red, 1 × vase`. */
export function contentsOf(body: unknown): string {
  const quantities = new Map<string, number>();
  for (const { itemId, quantity } of readResource(body).lineItems ?? []) {
    quantities.set(itemId ?? '?', (quantities.get(itemId ?? '?') ?? 0) + (quantity ?? 1));
  }
  return (
    [...quantities]
      .map(([id, quantity]) => `${quantity} × ${clip(id, 80)}`)
      .sort()
      .join(', ') || 'nothing'
  );
}

/** A store may add a gift, or cut a quantity to its stock if it says so. It may not quietly do something else. */
function ignoredLines(reply: Reply): boolean {
  const held = contentsOf(reply.body).split(', ');
  const explained = reply.resource.messages.some(
    ({ path, code }) => path?.includes('line_items') || /stock|quantit|avail/.test(code ?? ''),
  );
  return (
    !explained &&
    contentsOf(sentBody(reply))
      .split(', ')
      .some((line) => !held.includes(line))
  );
}

function replacement(reply: Reply, before: Reply | undefined): Sighting | undefined {
  const idsIn = (body: unknown): (string | null)[] => (readResource(body).lineItems ?? []).map(({ itemId }) => itemId);
  const dropped = idsIn(before && sentBody(before)).filter((id) => !idsIn(sentBody(reply)).includes(id));
  const kept = dropped.find((id) => idsIn(reply.body).includes(id));
  if (kept) return seen(reply, `${reply.tool} left out ${clip(kept, 80)}, but it is still there.`, 'line_items');
  const person = reply.kind === 'booking' ? 'booker' : 'buyer';
  const wasGiven =
    before !== undefined && asObject(sentBody(before)[person]).email !== undefined && !(person in sentBody(reply));
  return wasGiven && asObject(reply.body[person]).email
    ? seen(reply, `${reply.tool} left out the ${person}, who is still there.`, person)
    : undefined;
}

export const stateRules: Rule[] = [
  {
    id: 'items-as-asked',
    title: 'A basket holds what was asked for',
    severity: 'error',
    page: 'checkout',
    fix: 'Return each requested item, under the same id and in the same quantity, or say in a message what changed.',
    check(trail) {
      const writes = ofKind(trail, 'cart', 'checkout').filter(
        (reply) =>
          ['journey', 'open', 'enlarge'].includes(reply.purpose) &&
          'line_items' in sentBody(reply) &&
          reply.resource.lineItems,
      );
      return each(writes, 'No cart or checkout was opened.', (reply) => {
        const message = `${reply.tool} asked for ${clip(contentsOf(sentBody(reply)))} and got ${clip(contentsOf(reply.body))}.`;
        return ignoredLines(reply) && seen(reply, message, 'line_items');
      });
    },
  },
  {
    id: 'line-ids',
    title: 'Each line has an id of its own',
    severity: 'error',
    practical: true,
    page: 'checkout',
    fix: 'Give the lines of a basket distinct ids. Updates and shipping groups refer to them.',
    check: (trail) =>
      each(
        ofKind(trail, 'cart', 'checkout').filter(({ resource }) => (resource.lineItems?.length ?? 0) > 1),
        'No basket had two lines.',
        (reply) => {
          const ids = (reply.resource.lineItems ?? []).flatMap(({ id }) => id ?? []);
          return (
            new Set(ids).size < ids.length &&
            seen(reply, `Two lines in the reply to ${reply.tool} share an id.`, 'line_items')
          );
        },
      ),
  },
  {
    id: 'id-stable',
    title: 'A resource keeps its id',
    severity: 'error',
    practical: true,
    page: 'checkout',
    fix: 'Answer with the id that was asked for. An agent goes on using the one that it was first given.',
    check: (trail) =>
      each(
        ofKind(trail, 'cart', 'checkout', 'booking', 'order').filter(
          (reply) => 'id' in reply.arguments && reply.purpose !== 'unknown-id',
        ),
        'Nothing was read or updated.',
        (reply) =>
          'id' in reply.body &&
          reply.resource.id !== reply.arguments.id &&
          seen(reply, `${reply.tool} answered with another id.`, 'id'),
      ),
  },
  {
    id: 'update-replaces',
    title: 'An update replaces the whole state',
    severity: 'error',
    page: 'checkout',
    fix: 'Treat an update as the new state in full. Whatever it leaves out is removed, not kept from before.',
    check(trail) {
      const updates = [...answersTo(trail, 'replace'), ...answersTo(trail, 'cart-replace')].filter(isAccepted);
      return each(updates, whyUntried(trail, 'replace'), (reply) =>
        replacement(reply, partner(trail, reply, reply.kind === 'cart' ? 'sample' : 'enlarge')),
      );
    },
  },
  {
    id: 'update-accepted',
    title: 'An open checkout can be updated',
    severity: 'error',
    page: 'checkout',
    fix: 'Accept an update that is valid by the schema. Ask for anything more with a message, not by refusing it.',
    check: (trail) =>
      probed(trail, 'replace', (reply) => {
        const said = reply.failure?.message ?? describeMessages(reply.resource.messages);
        return !isAccepted(reply) && seen(reply, `${reply.tool} was turned down: ${clip(said, 300)}`);
      }),
  },
  {
    id: 'read-back',
    title: 'Reading a checkout shows its last update',
    severity: 'error',
    practical: true,
    page: 'checkout',
    fix: 'Store each update, and answer a read from the same state. Exempt these routes from any page cache.',
    check: (trail): Result =>
      probed(
        trail,
        'reread',
        (reply) => {
          if (!isAccepted(reply)) return seen(reply, `${reply.tool} could not find what was just updated.`);
          const [read, written] = [contentsOf(reply.body), contentsOf(partner(trail, reply, 'replace')?.body)];
          return (
            read !== written &&
            seen(reply, `The update left ${clip(written)}, but ${reply.tool} shows ${clip(read)}.`, 'line_items')
          );
        },
        (reply) => partner(trail, reply, 'replace') !== undefined,
      ),
  },
  {
    id: 'idempotent-retry',
    title: 'A retry with the same key gets the same result',
    severity: 'error',
    page: 'checkout-rest',
    fix: 'Keep each idempotency key with its result for 24 hours, and answer a repeat from that record.',
    check: (trail) =>
      probed(trail, 'repeat', (reply) => {
        const isSame = reply.resource.id === partner(trail, reply, 'open')?.resource.id;
        const what = isAccepted(reply) ? 'made a second one' : 'was turned down';
        return !isSame && seen(reply, `Repeating ${reply.tool}, with the same key and body, ${what}.`, 'id');
      }),
  },
  {
    id: 'idempotent-conflict',
    title: 'A key reused for another request is refused',
    severity: 'error',
    page: 'checkout-rest',
    fix: 'Answer 409 (over MCP, a JSON-RPC error) when a known idempotency key comes with a different body.',
    check: (trail) =>
      probed(
        trail,
        'conflict',
        (reply) => {
          if (isAccepted(reply)) return seen(reply, `${reply.tool} accepted a used key with a different body.`);
          return (
            reply.transport === 'rest' &&
            statusOf(reply) !== 409 &&
            seen(reply, `A used key with a different body got ${statusOf(reply)}, not 409.`)
          );
        },
        // A store that ignores keys altogether is reported once, for the retry.
        (reply) => partner(trail, reply, 'repeat')?.resource.id === partner(trail, reply, 'open')?.resource.id,
      ),
  },
  {
    id: 'cancel-open',
    title: 'An open checkout can be canceled',
    severity: 'warning',
    page: 'checkout',
    fix: 'Answer a cancel with the checkout, its status now `canceled`.',
    check: (trail) =>
      probed(trail, 'cancel', (reply) => {
        const outcome = isAccepted(reply)
          ? `left the status ${clip(reply.resource.status ?? 'out', 40)}`
          : 'was turned down';
        return reply.resource.status !== 'canceled' && seen(reply, `${reply.tool} ${outcome}.`, 'status');
      }),
  },
  {
    id: 'cancel-ended',
    title: 'Canceling twice is an error',
    severity: 'warning',
    page: 'checkout',
    fix: 'Answer with an error when the checkout is already canceled or completed.',
    check: (trail) =>
      probed(trail, 'cancel-again', (reply) => !saysNo(reply) && seen(reply, `A second ${reply.tool} succeeded.`)),
  },
  {
    id: 'canceled-final',
    title: 'A canceled checkout cannot be updated',
    severity: 'error',
    page: 'checkout',
    fix: 'Refuse to change a canceled checkout, and say so with an error.',
    check: (trail) =>
      probed(trail, 'update-canceled', (reply) => {
        const isRefused = !isAccepted(reply) || (reply.resource.status === 'canceled' && saysNo(reply));
        return (
          !isRefused &&
          seen(
            reply,
            `${reply.tool} on a canceled checkout answered ${clip(reply.resource.status ?? 'with no status', 40)}, and no error for it.`,
            'status',
          )
        );
      }),
  },
  {
    id: 'completed-final',
    title: 'A completed checkout cannot be updated',
    severity: 'error',
    page: 'checkout',
    fix: 'Refuse to change a completed checkout.',
    check: (trail) =>
      probed(trail, 'update-completed', (reply) => {
        const wasChanged =
          reply.resource.status !== 'completed' ||
          (reply.kind === 'checkout' && contentsOf(reply.body) === contentsOf(sentBody(reply)));
        return isAccepted(reply) && wasChanged && seen(reply, `${reply.tool} changed a completed checkout.`, 'status');
      }),
  },
  {
    id: 'discount-refused',
    title: 'A refused discount code gets a warning',
    severity: 'warning',
    page: 'discount',
    fix: 'Add a warning such as `discount_code_invalid`, with the path of the code. Otherwise the buyer thinks that it worked.',
    check: (trail) =>
      !trail.capabilities.has(DISCOUNT)
        ? NO_DISCOUNTS
        : probed(
            trail,
            'enlarge',
            (reply) => {
              const isTold = reply.resource.messages.some(({ code, path, content }) =>
                /discount|coupon|promo/i.test(`${code} ${path} ${content}`),
              );
              return !isTold && seen(reply, 'A made-up discount code drew no message.', 'messages');
            },
            (reply) => isAccepted(reply) && 'discounts' in sentBody(reply),
          ),
  },
  {
    id: 'discount-cleared',
    title: 'An empty list clears the discount codes',
    severity: 'error',
    page: 'discount',
    fix: 'Replace the codes with those of each update; `[]` removes them all.',
    check: (trail) =>
      !trail.capabilities.has(DISCOUNT)
        ? NO_DISCOUNTS
        : probed(
            trail,
            'replace',
            (reply) =>
              asArray(asObject(reply.body.discounts).codes).length > 0 &&
              seen(reply, 'The codes are still there after `codes: []`.', 'discounts', 'codes'),
            (reply) =>
              isAccepted(reply) && asArray(asObject(partner(trail, reply, 'enlarge')?.body.discounts).codes).length > 0,
          ),
  },
];
