import type { Probe } from '../../scenarios/scenario.ts';
import { clip, formatValue } from '../../text.ts';
import { FULFILLMENT } from '../../ucp/capabilities.ts';
import type { Artifacts, Reply } from '../artifacts.ts';
import { type AuditRule, answersTo, defineRules, each, isStep, report, whyNotTried } from '../audit-rule.ts';
import { contentsOf } from '../checkout/contents.ts';
import { statesOf } from '../checkout/history.ts';
import { replyBefore } from '../earlier-replies.ts';
import type { Violation } from '../rule.ts';
import { addressIn, groupsOf, placeOf, saysUndeliverable } from './delivery.ts';
import { addressProbe } from './destinations.ts';
import { optionsProbe } from './options.ts';

// The same basket for the same address costs the same, however the checkout got there.

function pricesIn({ body }: Reply): string {
  const prices = groupsOf(body).flatMap(({ options }) =>
    options.map(({ title, total }) => `${clip(title, 40)} at ${formatValue(total)}`),
  );
  return clip(prices.sort().join(', '));
}

function taxIn({ resource }: Reply): number | undefined {
  const taxes = resource.totals.filter(({ type }) => type === 'tax');
  return taxes.length > 0 ? taxes.reduce((sum, { amount }) => sum + Number(amount), 0) : undefined;
}

/** Replies for the same basket and address, in checkouts that had never had another address. */
function freshQuotes(audit: Artifacts, changed: Reply): Reply[] {
  const isFresh = (reply: Reply | undefined): boolean =>
    !reply || ([undefined, placeOf(changed.body)].includes(placeOf(reply.body)) && isFresh(replyBefore(audit, reply)));
  return statesOf(audit, 'checkout').filter(
    (reply) =>
      (reply.scenario === 'journey' || isStep(reply, addressProbe, 'open', 'choose')) &&
      reply.transport === changed.transport &&
      placeOf(reply.body) === placeOf(changed.body) &&
      reply.resource.currency === changed.resource.currency &&
      contentsOf(reply.body) === contentsOf(changed.body) &&
      isFresh(reply),
  );
}

function staleQuote(changed: Reply, fresh: Reply[], change: string): Violation | undefined {
  const differs = (what: string, got: unknown, wanted: unknown, ...path: string[]): Violation =>
    report(changed, `After ${change} ${what} ${got}, but for a new checkout ${wanted}.`, ...path);
  const quoted = fresh.findLast(pricesIn);
  if (quoted && saysUndeliverable(changed.resource) && !saysUndeliverable(quoted.resource))
    return { ...differs('the store', 'cannot deliver', 'it can', 'messages'), impact: 'blocks', partial: true };
  if (
    pricesIn(changed) &&
    !saysUndeliverable(changed.resource) &&
    fresh.every(({ resource }) => saysUndeliverable(resource))
  )
    return differs('the store', 'delivers', 'it cannot', 'fulfillment');
  if (quoted && pricesIn(changed) && pricesIn(changed) !== pricesIn(quoted))
    return differs('the options are', pricesIn(changed), pricesIn(quoted), 'fulfillment');
  // Shipping may be taxed, so only replies that charge the same for it can be compared.
  const shipping = ({ resource }: Reply): string =>
    `${resource.totals.find(({ type }) => type === 'fulfillment')?.amount}`;
  const taxed = fresh.findLast((reply) => shipping(reply) === shipping(changed) && taxIn(reply) !== undefined);
  const isOff = taxed && taxIn(changed) !== undefined && taxIn(changed) !== taxIn(taxed);
  return isOff ? differs('the tax is', taxIn(changed), taxIn(taxed), 'totals') : undefined;
}

function requoted<Step extends string>(
  probe: Probe<Step>,
  step: NoInfer<Step>,
  change: (reply: Reply) => string,
): Pick<AuditRule, 'needs' | 'check'> {
  return {
    needs: [probe],
    check: (audit) =>
      each(
        answersTo(audit, probe, step)
          .filter(
            ({ accepted, body, sent }) => accepted && placeOf(body) !== undefined && placeOf(body) === placeOf(sent),
          )
          .map((reply) => ({ reply, fresh: freshQuotes(audit, reply) }))
          .filter(({ fresh }) => fresh.length > 0),
        whyNotTried(audit, probe, step),
        ({ reply, fresh }) => staleQuote(reply, fresh, change(reply)),
      ),
  };
}

export const quoteRules: AuditRule[] = defineRules(
  { severity: 'error', page: 'fulfillment', capability: FULFILLMENT, practical: true, impact: 'money' },
  [
    {
      id: 'address-requoted',
      title: 'A change of address is priced afresh',
      fix: 'Work out again, on each change of address, whether you deliver there, the options and the tax.',
      ...requoted(
        addressProbe,
        'move',
        ({ body }) => `a change of address to ${formatValue(addressIn(body)?.postal_code, 20)}`,
      ),
    },
    {
      id: 'basket-requoted',
      title: 'Delivery is priced afresh when the lines change',
      fix: 'Work the options and the tax out again on each change of the lines, and check again any threshold for free delivery.',
      ...requoted(optionsProbe, 'shrink', () => 'the basket shrank'),
    },
  ],
);
