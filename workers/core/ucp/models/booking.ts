import type { z } from 'zod';
import { asArray, asObject, isObject, type JsonObject } from '../../json.ts';
import { payment } from './checkout.ts';
import { address, hints, links, media, notices, sessionStatus, totals } from './common.ts';
import { envelope } from './envelope.ts';
import { addIssue, allText, date, dateTime, type Era, integer, list, object, ruled, text, uri } from './parts.ts';

const person = allText('first_name', 'last_name', 'email', 'phone_number');
const NEEDS_A_LEAD: unknown[] = ['ready_for_complete', 'complete_in_progress', 'completed'];

export function booking(era: Era): z.ZodType {
  const model = object(
    {
      ucp: envelope(era, 'payable reply'),
      id: text,
      status: sessionStatus,
      property: object({ id: text, name: text }, { address: address(era), media }),
      stays: list(stay(era)),
      currency: text,
      totals: totals(era),
      links,
    },
    {
      booker: object({}, { ...person, birthdate: date, company: text, address: address(era) }),
      guests: list(object({ id: text }, { ...person, age: integer(0) })),
      travel_purpose: text,
      expires_at: dateTime,
      continue_url: uri,
      payment: payment(era),
      confirmation: object({ id: text }, { label: text, pincode: text, permalink_url: uri }),
      ...hints(era),
      ...notices(era),
    },
  );
  return ruled(model, (value, context) => {
    const { status } = value;
    if (status === 'completed' && !('confirmation' in value))
      addIssue(context, 'is missing', ['confirmation'], 'missing');
    if (status === 'requires_escalation' && !('continue_url' in value))
      addIssue(context, 'is missing', ['continue_url'], 'missing');
    if (NEEDS_A_LEAD.includes(status) && !hasLead(value))
      addIssue(context, 'must name a lead at this status', ['booker'], 'no_lead');
  });
}

/** A lead is a named booker or a named guest of a stay with a primary guest, with a way to reach one of them. */
function hasLead(value: JsonObject): boolean {
  const isNamed = (who: unknown): boolean => isObject(who) && 'first_name' in who && 'last_name' in who;
  const isReachable = (who: unknown): boolean => isObject(who) && ('email' in who || 'phone_number' in who);
  if (isNamed(value.booker) && isReachable(value.booker)) return true;
  const assignments = asArray(value.stays).flatMap((each) => asArray(asObject(each).guest_assignments));
  return (
    assignments.some((assignment) => asObject(assignment).role === 'primary') &&
    asArray(value.guests).some((guest) => isNamed(guest) && (isReachable(guest) || isReachable(value.booker)))
  );
}

function stay(era: Era): z.ZodType {
  const party = { adults: integer(0), children: integer(0) };
  const ageRange = object({ ages: object({ min: integer(0), max: integer(0) }) }, { limit: integer(0) });
  const capacity = object({}, { ...party, child_age_ranges: list(ageRange), total: integer(1) });
  return object(
    {
      id: text,
      stay_dates: object({ start_date: date, end_date: date }),
      accommodation_type: object({ id: text, title: text }, { description: text, capacity, media }),
      rate_plan: object({ id: text, title: text }, { description: text }),
      totals: totals(era),
    },
    {
      occupancy: object({ total: integer(1) }, { ...party, child_ages: list(integer(0, 17)) }),
      guest_assignments: list(object({ guest_id: text }, { role: text })),
    },
  );
}
