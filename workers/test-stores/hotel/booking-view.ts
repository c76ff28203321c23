import { errorMessage, type Message } from '../kit/errors.ts';
import type { Person } from '../kit/inputs.ts';
import type { Dealing, Json } from '../kit/merchant.ts';
import { isEmail, policyLinks, type Total, timestamp } from '../kit/records.ts';
import { PAYMENT_TERMS } from './capabilities.ts';
import { type Policy, policiesFor } from './policies.ts';
import { type Property, propertyView } from './properties.ts';
import { isFree, type Stay, stayView, totalsOf } from './stays.ts';
import { type Term, termsFor } from './terms.ts';

export interface Booking {
  id: string;
  expiresAt: number;
  property: Property;
  stays: Stay[];
  booker?: Person;
  guests?: (Person & { id: string })[];
  termId?: string;
  /** Why the last payment failed, until the next update or attempt. */
  declined?: Message;
  /** Its last view, which never changes once it is completed or canceled. */
  closed?: BookingView;
}

export interface BookingView extends Pick<Booking, 'id' | 'booker' | 'guests'> {
  status: 'incomplete' | 'ready_for_complete' | 'completed' | 'canceled';
  property: object;
  stays: object[];
  currency: string;
  totals: Total[];
  payment?: { terms?: Term[]; selected_term_id?: string; instruments?: Json[] };
  policies: Policy[];
  messages: Message[];
  links: object[];
  confirmation?: { id: string; label: string; pincode: string; permalink_url: string };
  continue_url?: string;
  expires_at?: string;
}

export function bookingView(booking: Booking, dealing: Dealing): BookingView {
  if (booking.closed) return booking.closed;
  const view = openView(booking, dealing);
  if (booking.expiresAt > dealing.now()) return view;
  return {
    ...closedAs('canceled', view),
    messages: [{ type: 'info', code: 'expired', content: 'This session expired.' }],
  };
}

export function closedAs(status: 'completed' | 'canceled', view: BookingView): BookingView {
  const messages = status === 'completed' ? view.messages : [];
  return { ...view, status, messages, continue_url: undefined, expires_at: undefined };
}

export function selectedTerm({ stays, property, termId }: Booking, dealing: Dealing): Term {
  const terms = termsFor(stays, property, dealing);
  return terms.find(({ id }) => id === termId) ?? terms[0];
}

function openView(booking: Booking, dealing: Dealing): BookingView {
  const { id, property, stays, booker, guests } = booking;
  const { policies, disclosures } = policiesFor(stays, property, dealing);
  const term = selectedTerm(booking, dealing);
  const errors = [
    ...stayProblems(booking, dealing),
    leadProblem(booking),
    termProblem(booking, term),
    booking.declined,
  ].filter((message) => message !== undefined);
  const payment = { terms: termsFor(stays, property, dealing), selected_term_id: term.id };
  return {
    id,
    status: errors.length > 0 ? 'incomplete' : 'ready_for_complete',
    property: propertyView(property, dealing.pagesUrl),
    stays: stays.map((stay) =>
      stayView(
        { ...stay, assignments: stay.assignments?.filter(({ guest_id }) => guestOf(booking, guest_id)) },
        property,
      ),
    ),
    booker,
    guests,
    currency: property.currency,
    totals: totalsOf(stays, property),
    payment: dealing.capabilities.has(PAYMENT_TERMS) ? payment : undefined,
    policies,
    messages: [...errors, ...disclosures],
    links: policyLinks(dealing),
    continue_url: `${dealing.pagesUrl}/booking/${id}`,
    expires_at: timestamp(booking.expiresAt),
  };
}

function guestOf({ guests = [] }: Booking, id: string): Person | undefined {
  return guests.find((guest) => guest.id === id);
}

function stayProblems(booking: Booking, dealing: Dealing): Message[] {
  return booking.stays.flatMap((stay, index) => {
    const path = `$.stays[${index}]`;
    if (!isFree(stay, booking.stays, dealing)) {
      return [errorMessage('inventory_exhausted', `The ${stay.room.title} is no longer free on these dates.`, path)];
    }
    if (stay.assignments?.every(({ guest_id }) => guestOf(booking, guest_id)) ?? true) return [];
    return [errorMessage('invalid', 'An assignment names a guest who is not in guests.', `${path}.guest_assignments`)];
  });
}

/** A booking needs a lead: a named booker or primary guest, who can be reached. */
function leadProblem(booking: Booking): Message | undefined {
  const { booker } = booking;
  const named = (person?: Person): boolean => Boolean(person?.first_name?.trim() && person.last_name?.trim());
  const reachable = (person?: Person): boolean => isEmail(person?.email) || Boolean(person?.phone_number?.trim());
  const primaries = booking.stays
    .flatMap(({ assignments = [] }) => assignments.filter(({ role }) => role === 'primary'))
    .map(({ guest_id }) => guestOf(booking, guest_id));
  if (booker?.email && !isEmail(booker.email))
    return errorMessage('invalid', 'This is not an email address.', '$.booker.email');
  if ([booker, ...primaries].some((lead) => named(lead) && (reachable(lead) || reachable(booker)))) return undefined;
  if (!booker)
    return errorMessage('missing', 'Add the booker: a name, and an email address or phone number.', '$.booker');
  if (named(booker))
    return errorMessage('missing', "Add the booker's email address or phone number.", '$.booker.email');
  const field = booker.first_name?.trim() ? 'last' : 'first';
  return errorMessage('missing', `Add the booker's ${field} name.`, `$.booker.${field}_name`);
}

function termProblem({ termId }: Booking, term: Term): Message | undefined {
  if (termId === undefined || termId === term.id) return undefined;
  return errorMessage('invalid', 'This booking does not offer that payment term.', '$.payment.selected_term_id');
}
