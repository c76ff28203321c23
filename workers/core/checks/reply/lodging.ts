import { asObject, objectsIn } from '../../json.ts';
import { each, isAccepted, probed, type Rule, type RuleInfo, seen, told } from './rule.ts';
import { amountOf, sum } from './totals.ts';
import { ofKind, partner, type Reply, sentBody } from './trail.ts';

const COMMON = { severity: 'error', since: '2026-09-24', page: 'booking' } satisfies Partial<RuleInfo>;

function selectedTerm({ body }: Reply): Record<string, unknown> | undefined {
  const { terms, selected_term_id } = asObject(body.payment);
  return objectsIn(terms).find(({ id }) => id === selected_term_id);
}

export const lodgingRules: Rule[] = [
  {
    id: 'booking-guests',
    title: 'Guests keep their ids, and assignments name them',
    ...COMMON,
    fix: "Echo each guest under the agent's own id, and assign only guests who are listed.",
    check: (trail) =>
      each(
        ofKind(trail, 'booking').filter((reply) => objectsIn(sentBody(reply).guests).length > 0),
        'No booking was given guests.',
        (reply) => {
          const ids = new Set(objectsIn(reply.body.guests).map(({ id }) => id));
          const assigned = objectsIn(reply.body.stays).flatMap((stay) =>
            objectsIn(stay.guest_assignments).map(({ guest_id }) => guest_id),
          );
          const lost = [...objectsIn(sentBody(reply).guests).map(({ id }) => id), ...assigned].find(
            (id) => !ids.has(id),
          );
          return lost !== undefined && seen(reply, `The reply has no guest with the id ${told(lost)}.`, 'guests');
        },
      ),
  },
  {
    id: 'booking-capacity',
    title: 'A party too large for the room is refused',
    ...COMMON,
    fix: 'Answer with the error `occupancy_exceeded_capacity`.',
    check: (trail) =>
      probed(trail, 'overfill', (reply) => {
        const isTold = reply.resource.messages.some(({ code, path }) => /occupan|capacity/.test(`${code} ${path}`));
        return (
          isAccepted(reply) &&
          !isTold &&
          seen(reply, 'One room was booked for 99 adults with no error.', 'stays', 0, 'occupancy')
        );
      }),
  },
  {
    id: 'booking-reprice',
    title: 'A change of price comes with a warning',
    ...COMMON,
    fix: 'Add a warning with the code `totals_changed` whenever an update changes the total.',
    check: (trail) =>
      probed(
        trail,
        'enlarge',
        (reply) =>
          !reply.resource.messages.some(({ code }) => code === 'totals_changed') &&
          seen(reply, 'A longer stay changed the total with no totals_changed warning.', 'messages'),
        (reply) =>
          reply.kind === 'booking' &&
          amountOf(reply.body.totals, 'total') !== amountOf(partner(trail, reply, 'open')?.body.totals, 'total'),
      ),
  },
  {
    id: 'payment-terms',
    title: "The selected term's payments add up to the total",
    severity: 'error',
    since: '2026-08-25',
    page: 'terms',
    fix: "Make the amounts of the selected term's `schedules` add up to `total`.",
    check: (trail) =>
      each(ofKind(trail, 'checkout', 'booking').filter(selectedTerm), 'No payment term was selected.', (reply) => {
        const due = sum(
          objectsIn(selectedTerm(reply)?.schedules).map(({ amount }) =>
            typeof amount === 'number' ? amount : Number.NaN,
          ),
        );
        const total = amountOf(reply.body.totals, 'total');
        return (
          total !== undefined &&
          Number.isFinite(due) &&
          due !== total &&
          seen(reply, `The payments come to ${due}, but the total is ${total}.`, 'payment', 'terms')
        );
      }),
  },
];
