import { asObject, type JsonObject, objectsIn } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { clip, formatValue } from '../../text.ts';
import { DISCOUNT } from '../../ucp/capabilities.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { discountCodes } from '../../ucp/resource.ts';
import { isDiscount } from '../../ucp/totals.ts';
import type { Artifacts, Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report } from '../audit-rule.ts';
import { CART_WALKS } from '../checkout/walk.ts';
import { paymentProbe } from '../payment/orders.ts';
import type { Result, Violation } from '../rule.ts';
import { type Applied, appliedIn, discountable, sizeOfAll, spelling } from './applied.ts';
import { codeProbe, NO_DISCOUNT } from './codes.ts';

function totalsOf(holder: JsonObject | undefined, type?: string): JsonObject[] {
  return objectsIn(holder?.totals).filter((entry) => (type ? entry.type === type : isDiscount(entry)));
}

/** Amounts that are not whole numbers are the business of the rules on form. */
function differ(one: number, other: number): boolean {
  return Math.abs(one - other) > 0;
}

function nameOf({ code, raw }: Applied): string {
  return clip(code ?? formatValue(raw.title), 60);
}

function discounted(audit: Artifacts): Reply[] {
  return discountable(audit).filter(({ body }) =>
    [appliedIn(body), ...[body, ...objectsIn(body.line_items)].map((each) => totalsOf(each))].some(
      ({ length }) => length > 0,
    ),
  );
}

/** Judges each entry of `applied` that it is about. */
function eachApplied(
  audit: Artifacts,
  ifNone: string,
  isAbout: (entry: Applied) => boolean,
  faultOf: (entry: Applied, reply: Reply) => string | false | undefined,
): Result {
  const entries = discountable(audit).flatMap((reply) =>
    appliedIn(reply.body).flatMap((entry, index) => (isAbout(entry) ? { reply, entry, index } : [])),
  );
  return each(entries, ifNone, ({ reply, entry, index }) => {
    const message = faultOf(entry, reply);
    return message ? report(reply, message, 'discounts', 'applied', index) : undefined;
  });
}

function lineFault(reply: Reply): Violation | undefined {
  const lines = objectsIn(reply.body.line_items);
  const onLines = lines.map((line) => sizeOfAll(totalsOf(line, 'items_discount')));
  const [added, stated] = [
    onLines.reduce((sum, each) => sum + each, 0),
    sizeOfAll(totalsOf(reply.body, 'items_discount')),
  ];
  const isComparable = lines.length > 0 && (added > 0 || versionHas(reply.version, 'lineDiscountTotals'));
  if (isComparable && differ(added, stated))
    return report(reply, `The lines' discounts come to ${added}, but \`items_discount\` is ${stated}.`, 'totals');
  const applied = appliedIn(reply.body);
  if (added === 0 || applied.length === 0 || applied.some(({ allocations }) => allocations.length === 0))
    return undefined;
  const allocated = lines.map((_, index) =>
    sizeOfAll(applied.flatMap(({ allocations }) => allocations.filter(({ line }) => line === index))),
  );
  const index = allocated.findIndex((amount, at) => differ(amount, onLines[at] ?? 0));
  const message = `A line is allocated ${allocated[index]}, but its \`items_discount\` is ${onLines[index]}.`;
  return index < 0 ? undefined : report(reply, message, 'line_items', index, 'totals');
}

function excessIn(reply: Reply): Violation | undefined {
  const allocations = appliedIn(reply.body).flatMap((each) => each.allocations);
  for (const [index, line] of objectsIn(reply.body.line_items).entries()) {
    const off = Math.max(sizeOfAll(totalsOf(line)), sizeOfAll(allocations.filter((each) => each.line === index)));
    const worth = sizeOfAll(totalsOf(line, 'subtotal'));
    if (worth > 0 && off > worth)
      return report(reply, `A line of ${worth} has ${off} taken off.`, 'line_items', index, 'totals');
  }
  const charges = objectsIn(reply.body.totals).filter((entry) => !isDiscount(entry) && entry.type !== 'total');
  const [off, worth] = [sizeOfAll(totalsOf(reply.body)), sizeOfAll(charges)];
  return worth > 0 && off > worth ? report(reply, `Charges of ${worth} have ${off} taken off.`, 'totals') : undefined;
}

/** Not a number unless the title offers one percentage and nothing else. */
function percentOf({ raw }: Applied): number {
  const title = formatValue(raw.title, 200);
  const hasConditions = /[+&]|\b(and|plus|up to|buy|one|first|second|cheapest|ship|deliver|free)/i.test(title);
  return hasConditions ? Number.NaN : Number(/^\D*(\d+) ?%\D*$/.exec(title)?.[1]);
}

/** It may apply to some of the lines only, or have a cap, so a smaller amount is wrong only where its cause shows. */
function percentFault(entry: Applied, { body, resource }: Reply): string | false {
  const share = (amount: number): number => (amount * percentOf(entry)) / 100;
  const lines = resource.lineItems ?? [];
  const charged = sizeOfAll(objectsIn(body.totals).filter((total) => !isDiscount(total) && total.type !== 'total'));
  const lead = `"${formatValue(entry.raw.title)}" takes off ${entry.amount}`;
  // A subtotal may be given after the lines' own discounts.
  if (charged > 0 && entry.amount > share(charged + entry.amount) + lines.length)
    return `${lead}, from charges of ${charged}.`;
  const [line, other] = lines;
  const isOneUnit =
    !other && Number(line?.quantity) > 1 && Math.abs(entry.amount - share(Number(line?.price?.amount))) < 1;
  return isOneUnit && `${lead}, which is that share of one unit out of ${line?.quantity}.`;
}

export const discountAmountRules: AuditRule[] = defineRules(
  { severity: 'error', page: 'discount', capability: DISCOUNT },
  [
    {
      id: 'discount-totals',
      title: 'The totals take off what `applied` lists',
      impact: 'money',
      fix: 'List every discount in `discounts.applied`, automatic ones too, and take the same amounts off in `totals`, as `items_discount` or `discount`.',
      needs: [codeProbe],
      check: (audit) =>
        each(
          // The extension may be on checkouts alone, or on carts alone.
          discounted(audit).filter(({ kind }) =>
            discountable(audit).some((other) => other.kind === kind && other.body.discounts),
          ),
          NO_DISCOUNT,
          (reply) => {
            const [listed, taken] = [sizeOfAll(appliedIn(reply.body)), sizeOfAll(totalsOf(reply.body))];
            return (
              differ(listed, taken) &&
              report(reply, `The applied discounts come to ${listed}, but the totals take off ${taken}.`, 'totals')
            );
          },
        ),
    },
    {
      id: 'discount-allocations',
      title: "A discount's allocations add up to it",
      fix: 'Give the remainder of any rounding to one allocation, and point each at a line that is in the reply.',
      needs: [codeProbe],
      check: (audit) =>
        eachApplied(
          audit,
          'No discount had allocations.',
          ({ allocations }) => allocations.length > 0,
          (entry, { body }) => {
            const added = sizeOfAll(entry.allocations);
            if (differ(added, entry.amount))
              return `${nameOf(entry)} is worth ${entry.amount}, but its allocations come to ${added}.`;
            const { length } = objectsIn(body.line_items);
            const stray = entry.allocations.find(({ line = -1 }) => length > 0 && line >= length);
            return stray && `${nameOf(entry)} is allocated to ${clip(stray.path, 60)}, which is not there.`;
          },
        ),
    },
    {
      id: 'discount-lines',
      title: "`items_discount` is the sum of the lines' discounts",
      fix: "Show each line's share as its own `items_discount`, and their sum in the totals. A discount on the whole order has the type `discount`.",
      needs: [codeProbe],
      check: (audit) =>
        each(
          discounted(audit).filter(({ body }) =>
            [body, ...objectsIn(body.line_items)].some((each) => totalsOf(each, 'items_discount').length > 0),
          ),
          'No discount was on a line.',
          lineFault,
        ),
    },
    {
      id: 'discount-bounded',
      explains: ['total-not-negative'],
      title: 'A discount is no more than what it applies to',
      practical: true,
      impact: 'money',
      fix: 'Cap each discount at what is left of the line or the order.',
      needs: [codeProbe],
      check: (audit) => each(discounted(audit), NO_DISCOUNT, excessIn),
    },
    {
      id: 'discount-once',
      title: 'A discount is applied once',
      practical: true,
      impact: 'money',
      explains: ['discount-totals', 'discount-resent', 'discount-recomputed', 'discount-cleared'],
      fix: 'Work `applied` out afresh on each update, and count a code once however often, and in whatever case, it is sent.',
      needs: [codeProbe],
      check: (audit) =>
        eachApplied(audit, NO_DISCOUNT, Boolean, (entry, { body, sent }) => {
          // One code may have an entry for each thing that it applies to.
          const keyOf = ({ code, raw, allocations }: Applied): string =>
            toJson([code ?? raw.title, allocations.map(({ path }) => path)]);
          const { length } = appliedIn(body).filter((other) => keyOf(other) === keyOf(entry));
          const times = discountCodes(sent).filter((code) => spelling(code) === entry.code).length;
          const cause = times > 1 ? `, sent ${times} times in one request,` : '';
          return length > 1 && `${nameOf(entry)}${cause} is in \`applied\` ${length} times.`;
        }),
    },
    {
      id: 'discount-automatic',
      title: 'A discount has a code or is marked automatic',
      severity: 'warning',
      fix: 'Give a discount that needs no code `automatic: true` and no `code`. An agent offers to remove any other.',
      needs: [codeProbe],
      check: (audit) =>
        eachApplied(audit, NO_DISCOUNT, Boolean, (entry) => {
          if (entry.raw.automatic === true) return entry.code && `${nameOf(entry)} is automatic, but has a code.`;
          return !entry.code && `${nameOf(entry)} has no code, and is not marked automatic.`;
        }),
    },
    {
      id: 'discount-listed',
      title: 'An applied code is among `discounts.codes`',
      severity: 'warning',
      explainedBy: ['discount-cleared', 'discount-automatic'],
      fix: 'Echo the codes that were sent. An agent sends back what it last read, so a code that is left out is lost at the next update.',
      needs: [codeProbe, ...CART_WALKS],
      check: (audit) =>
        eachApplied(
          audit,
          NO_DISCOUNT,
          ({ code, raw }) => code !== undefined && raw.automatic !== true,
          (entry, { body }) =>
            Array.isArray(asObject(body.discounts).codes) &&
            !discountCodes(body).some((code) => spelling(code) === entry.code) &&
            `${nameOf(entry)} is applied, but is not in \`codes\`.`,
        ),
    },
    {
      id: 'discount-percent',
      title: 'A discount takes off the percentage in its title',
      severity: 'warning',
      practical: true,
      explainedBy: [
        'discount-bounded',
        'discount-once',
        'discount-resent',
        'discount-recomputed',
        'discount-totals',
        'line-price',
        'line-total',
        'subtotal-sum',
        'same-terms',
      ],
      fix: 'Take the percentage once, from the price of every unit that it applies to.',
      needs: [codeProbe, paymentProbe],
      check: (audit) =>
        eachApplied(audit, 'No discount named a percentage.', (entry) => percentOf(entry) > 0, percentFault),
    },
    {
      id: 'discount-provisional',
      title: 'No order is placed with a provisional discount',
      since: '2026-04-08',
      impact: 'money',
      fix: 'Verify each eligibility claim before completing, or answer `eligibility_invalid`.',
      needs: [paymentProbe],
      check(audit) {
        const provisional = discountable(audit).filter(({ body }) =>
          appliedIn(body).some(({ raw }) => raw.provisional === true),
        );
        const ids = new Set(provisional.map(({ resource }) => resource.id));
        return each(
          discountable(audit).filter(({ resource }) => resource.status === 'completed' && ids.has(resource.id)),
          'No checkout with a provisional discount was completed.',
          (reply) =>
            provisional.includes(reply) &&
            report(reply, 'A completed checkout still has a provisional discount.', 'discounts', 'applied'),
        );
      },
    },
  ],
);
