import { MASK } from '../../http/secrets.ts';
import { asArray, asObject, jsonPath, objectsIn } from '../../json.ts';
import { clip } from '../../text.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { TOTAL_TYPES } from '../../ucp/models/common.ts';
import { type SchemaIssue, tellIssue, valueAt } from '../../ucp/models/issues.ts';
import type { Reply } from '../artifacts.ts';
import { type AuditRule, each, report } from '../audit-rule.ts';
import { lookupProbe } from '../catalog/lookup.ts';
import { pagingProbe } from '../catalog/paging.ts';
import { lifecycleProbe } from '../checkout/lifecycle.ts';
import { misnamedShipping } from '../checkout/totals.ts';
import type { RuleInfo, Violation } from '../rule.ts';

/** A rule that the schema already enforces. It takes those issues for its own, so that each is reported once. */
interface Claim extends RuleInfo {
  /** Whether a reply has anything for the rule to look at. */
  applies(reply: Reply): boolean;
  ifNone: string;
  claims(issue: SchemaIssue, reply: Reply): boolean;
}

const hasTotals = ({ kind, body }: Reply): boolean => kind !== 'error' && 'totals' in body;
const NO_TOTALS = 'No reply had totals.';
const isAmount = ({ segments }: SchemaIssue): boolean => segments.at(-1) === 'amount' || segments.at(-1) === 'price';

const CLAIMS: Claim[] = [
  {
    id: 'envelope',
    title: 'Replies carry a valid `ucp` envelope',
    severity: 'error',
    page: 'overview',
    fix: "Give every reply a `ucp` object with the negotiated `version` and the active `capabilities`, in that version's shape. From 2026-01-23 a checkout's also has `payment_handlers`.",
    applies: ({ kind }) => kind !== undefined,
    ifNone: 'No operation succeeded.',
    claims: ({ segments }) => segments[0] === 'ucp',
  },
  {
    id: 'minor-units',
    impact: 'money',
    title: 'Amounts are whole numbers of minor units',
    severity: 'error',
    page: 'checkout',
    fix: 'Send 1250 for $12.50: an integer in the smallest unit of the currency, never a decimal or a string.',
    applies: (reply) => hasTotals(reply) || reply.kind === 'product' || objectsIn(reply.body.products).length > 0,
    ifNone: 'No reply had an amount.',
    claims: (issue) => isAmount(issue) && issue.code === 'not_integer',
  },
  {
    id: 'one-total',
    title: 'Totals have exactly one subtotal and one total',
    severity: 'error',
    since: '2026-04-08',
    page: 'checkout',
    fix: 'List one entry of type `subtotal` and one of type `total`.',
    applies: hasTotals,
    ifNone: NO_TOTALS,
    claims: ({ code }) => code === 'not_one_total',
  },
  {
    id: 'total-signs',
    explainsInPlace: ['discount-totals', 'total-not-negative'],
    title: 'Discounts and charges have the right sign',
    severity: 'error',
    page: 'checkout',
    fix: 'From 2026-04-08 a discount in `totals` is negative, and a charge never is. Before that, every amount is positive.',
    applies: hasTotals,
    ifNone: NO_TOTALS,
    claims: (issue) => isAmount(issue) && issue.segments.at(-3) === 'totals' && issue.code === 'wrong_sign',
  },
  {
    id: 'total-label',
    title: 'Totals of a custom type have a label',
    severity: 'error',
    since: '2026-04-08',
    page: 'checkout',
    fix: 'Add `display_text`: an agent must show the entry, and has no label of its own for it.',
    applies: (reply) =>
      hasTotals(reply) &&
      (reply.issues.some(({ code }) => code === 'unlabelled_total') ||
        reply.resource.totals.some(({ type }) => !TOTAL_TYPES.includes(type))),
    ifNone: 'No total had a custom type.',
    claims: ({ code }) => code === 'unlabelled_total',
  },
  {
    id: 'message-shape',
    explainsInPlace: ['destination-unknown', 'escalation-message'],
    title: 'Messages have a type, a code, a severity and words',
    severity: 'error',
    page: 'checkout',
    fix: "Give each message a `type` and `content`, errors and warnings a `code`, and errors one of the version's severities.",
    applies: ({ kind, body }) => kind !== undefined && asArray(body.messages).length > 0,
    ifNone: 'No reply had messages.',
    claims: ({ segments }) => segments[0] === 'messages' && segments.length > 1,
  },
  {
    id: 'page-cursor',
    title: 'A next page comes with a cursor',
    severity: 'error',
    since: '2026-04-08',
    page: 'catalog',
    fix: 'Send `pagination.cursor` whenever `has_next_page` is true.',
    needs: [pagingProbe],
    applies: ({ kind, body }) => kind === 'search' && asObject(body.pagination).has_next_page === true,
    ifNone: 'No search had a next page.',
    claims: ({ path }, { body }) => path === '$.pagination.cursor' && asObject(body.pagination).has_next_page === true,
  },
  {
    id: 'lookup-inputs',
    title: 'Looked-up variants say which ids they match',
    severity: 'error',
    since: '2026-04-08',
    page: 'catalog',
    fix: 'Give each variant `inputs`, with an entry for every requested id that led to it, and leave other variants out.',
    needs: [lookupProbe],
    applies: ({ kind, body }) => kind === 'lookup' && objectsIn(body.products).length > 0,
    ifNone: 'No lookup found a product.',
    claims: ({ segments }) => segments.includes('inputs'),
  },
  {
    id: 'booking-lead',
    title: 'A booking is not ready without a lead',
    severity: 'error',
    since: '2026-09-24',
    page: 'booking',
    fix: 'Stay `incomplete` until there is a named booker or primary guest, with an email address or a phone number.',
    needs: [lifecycleProbe],
    applies: ({ kind }) => kind === 'booking',
    ifNone: 'No booking was opened.',
    claims: ({ code }) => code === 'no_lead',
  },
  {
    id: 'reply-schema',
    title: "Replies fit their version's schema",
    severity: 'error',
    page: 'overview',
    fix: 'Make the member named fit the schema of the negotiated version and its active extensions. Leave out an optional member; do not send null.',
    applies: ({ kind }) => kind !== undefined,
    ifNone: 'No operation succeeded.',
    claims: () => true,
  },
];

/** The lodging schema enforces these two, which have rules of their own for checkouts and bookings alike. */
function isLifecycleIssue({ path, code }: SchemaIssue): boolean {
  return code === 'missing' && (path === '$.continue_url' || path === '$.confirmation');
}

function isEvidence(issue: SchemaIssue, reply: Reply): boolean {
  // `total-type` gives the cause.
  const entry = `$.totals[${misnamedShipping(reply)}]`;
  if (issue.path === `${entry}.type` || issue.path === `${entry}.display_text`) return false;
  const value = valueAt(reply.body, issue.segments);
  const isMasked = typeof value === 'string' && value.includes(MASK);
  return !issue.schemaFault && !isMasked && !isLifecycleIssue(issue);
}

/** The schema alone asks less of an envelope than the specification does, so its sketch would not be enough. */
function envelopeFor({ version, operation, kind }: Reply): string | undefined {
  if (versionHas(version, 'listedCapabilities') || kind === 'error' || !operation) return undefined;
  const handlers = kind === 'checkout' || kind === 'booking' ? ', "payment_handlers": {}' : '';
  return `{"version": "${version}", "capabilities": {"${operation.capability}": [{"version": "${version}"}]}${handlers}}`;
}

function fixFor({ sketch }: Pick<SchemaIssue, 'sketch'>, reply: Reply, claim: Claim): string {
  const envelope = claim.id === 'envelope' && envelopeFor(reply);
  if (envelope) return `${claim.fix} For this reply: \`${envelope}\`.`;
  if (!sketch) return claim.fix;
  return claim === CLAIMS.at(-1) ? `Send it in the form \`${sketch}\`.` : `${claim.fix} The form is \`${sketch}\`.`;
}

function kindOf(value: unknown): string {
  return Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value;
}

function violationOf(issue: SchemaIssue, reply: Reply, claim: Claim, replies: readonly Reply[]): Violation {
  const parentOf = ({ segments }: SchemaIssue): string => jsonPath(segments.slice(0, -1));
  const lacking = reply.issues.filter((other) => other.code === 'missing' && parentOf(other) === parentOf(issue));
  // An inner object that lacks several members has the wrong form as a whole.
  const isMisshapen =
    claim === CLAIMS.at(-1) &&
    issue.code === 'missing' &&
    reply.operation?.subject !== 'catalog' &&
    issue.segments.length > 2 &&
    lacking.length > 1;
  const told = isMisshapen
    ? `${clip(parentOf(issue), 160)} lacks ${lacking.map(({ segments }) => segments.at(-1)).join(' and ')}`
    : tellIssue(issue);
  const message = `In the reply to ${reply.tool}, ${told}.`;
  const violation = { ...report(reply, message, ...issue.segments), fix: fixFor(issue, reply, claim) };
  // One mistake in a serialiser shows in every item of a list, and in every reply that holds the same type.
  const member = issue.segments.filter((step) => typeof step === 'string').slice(-2);
  if (claim !== CLAIMS.at(-1)) return violation;
  const { subject } = reply.operation ?? {};
  if (isMisshapen) {
    const forms = lacking.map(({ segments, sketch = '…' }) => `"${segments.at(-1)}": ${sketch}`);
    return { ...violation, fix: `Add \`${forms.join(', ')}\`.`, cause: `${subject} ${member[0]}` };
  }
  if (valueAt(reply.body, issue.segments) === null) {
    const fix = 'Leave out a member that has no value; do not send null. Most serialisers have one setting for that.';
    return { ...violation, fix, cause: 'null' };
  }
  const getsItRight = (other: Reply): boolean =>
    other.operation?.subject === subject &&
    other.transport === reply.transport &&
    other.accepted &&
    valueAt(other.body, issue.segments) !== undefined &&
    kindOf(valueAt(other.body, issue.segments)) !== kindOf(valueAt(reply.body, issue.segments)) &&
    !other.issues.some(({ path }) => path === issue.path);
  // Where another operation gets the same member right, each has code of its own to mend.
  const isOwn = subject !== 'catalog' && replies.some((other) => other.tool !== reply.tool && getsItRight(other));
  return { ...violation, cause: `${isOwn ? reply.tool : subject} ${member.join('.').replace(/^products?\./, '')}` };
}

function violationsOf(claim: Claim, reply: Reply, replies: readonly Reply[]): Violation[] {
  const applicable = CLAIMS.filter((each) => each.applies(reply));
  const isClaimed = (issue: SchemaIssue): boolean => applicable.find((each) => each.claims(issue, reply)) === claim;
  const violations = reply.issues
    .filter((issue) => isClaimed(issue) && isEvidence(issue, reply))
    .map((issue) => violationOf(issue, reply, claim, replies));
  const lacksCapabilities =
    claim.id === 'envelope' && reply.kind !== 'error' && asObject(reply.body.ucp).capabilities === undefined;
  if (lacksCapabilities && violations.length === 0) {
    const message = `The reply to ${reply.tool} does not list its capabilities.`;
    return [{ ...report(reply, message, 'ucp', 'capabilities'), fix: fixFor({}, reply, claim) }];
  }
  return violations;
}

export const schemaRules: AuditRule[] = CLAIMS.map((claim) => ({
  ...claim,
  check: ({ replies }) =>
    each(replies.filter(claim.applies), claim.ifNone, (reply) => violationsOf(claim, reply, replies)),
}));
