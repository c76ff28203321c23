import { asObject, objectsIn } from '../../json.ts';
import { isNumber } from '../../numbers.ts';
import { lacksSession, requestsFor } from '../../scenarios/probe-requests.ts';
import { defineProbe } from '../../scenarios/scenario.ts';
import { formatValue } from '../../text.ts';
import { mentions, ofKind, type Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, onStep, report } from '../audit-rule.ts';
import { lifecycleProbe } from '../checkout/lifecycle.ts';
import { amountOf, sum } from '../checkout/totals.ts';

export const overfillProbe = defineProbe({
  id: 'overfill',
  priority: 68,
  steps: ['overfill'],
  skipIf: (known) =>
    lacksSession(known) || (known.session?.kind === 'checkout' && 'This does not apply to a checkout.'),
  run: (context) =>
    context.call('overfill', 'create_booking_session', { booking: requestsFor(context).absurd }, { invalid: true }),
});

function selectedTerm({ body }: Reply): Record<string, unknown> | undefined {
  const { terms, selected_term_id } = asObject(body.payment);
  return objectsIn(terms).find(({ id }) => id === selected_term_id);
}

export const lodgingRules: AuditRule[] = defineRules({ severity: 'error', since: '2026-09-24', page: 'booking' }, [
  {
    id: 'booking-guests',
    title: 'Guests keep their ids, and assignments name them',
    fix: "Echo each guest under the agent's own id, and assign only guests who are listed.",
    needs: [lifecycleProbe],
    check: (audit) =>
      each(
        ofKind(audit, 'booking').filter((reply) => objectsIn(reply.sent.guests).length > 0),
        'No booking was given guests.',
        (reply) => {
          const ids = new Set(objectsIn(reply.body.guests).map(({ id }) => id));
          const assigned = objectsIn(reply.body.stays).flatMap((stay) =>
            objectsIn(stay.guest_assignments).map(({ guest_id }) => guest_id),
          );
          const lost = [...objectsIn(reply.sent.guests).map(({ id }) => id), ...assigned].find((id) => !ids.has(id));
          return (
            lost !== undefined && report(reply, `The reply has no guest with the id ${formatValue(lost)}.`, 'guests')
          );
        },
      ),
  },
  {
    id: 'booking-capacity',
    title: 'A party too large for the room is refused',
    fix: 'Answer with the error `occupancy_exceeded_capacity`.',
    ...onStep(
      overfillProbe,
      'overfill',
      (reply) =>
        reply.accepted &&
        !mentions(reply, /occupan|capacity/) &&
        report(reply, 'One room was booked for 99 adults with no error.', 'stays', 0, 'occupancy'),
    ),
  },
  {
    id: 'booking-reprice',
    impact: 'money',
    title: 'A change of price comes with a warning',
    fix: 'Add a warning with the code `totals_changed` whenever an update changes the total.',
    ...onStep(
      lifecycleProbe,
      'enlarge',
      (reply) =>
        !reply.resource.messages.some(({ code }) => code === 'totals_changed') &&
        report(reply, 'A longer stay changed the total with no totals_changed warning.', 'messages'),
      (reply, sibling) =>
        reply.kind === 'booking' &&
        amountOf(reply.body.totals, 'total') !== amountOf(sibling('open')?.body.totals, 'total'),
    ),
  },
  {
    id: 'payment-terms',
    impact: 'money',
    title: "The selected term's payments add up to the total",
    since: '2026-08-25',
    page: 'terms',
    fix: "Make the amounts of the selected term's `schedules` add up to `total`.",
    check: (audit) =>
      each(ofKind(audit, 'checkout', 'booking').filter(selectedTerm), 'No payment term was selected.', (reply) => {
        const due = sum(
          objectsIn(selectedTerm(reply)?.schedules).map(({ amount }) =>
            isNumber(amount) ? Number(amount) : Number.NaN,
          ),
        );
        const total = amountOf(reply.body.totals, 'total');
        return (
          total !== undefined &&
          Number.isFinite(due) &&
          due !== total &&
          report(reply, `The payments come to ${due}, but the total is ${total}.`, 'payment', 'terms')
        );
      }),
  },
]);
