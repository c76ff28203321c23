import { asObject, type JsonObject, objectsIn } from '../../json.ts';
import { INVALID, journeyLine, lacksCheckout, TestBasket } from '../../scenarios/basket.ts';
import { defineProbe, type Fixtures } from '../../scenarios/scenario.ts';
import { BUYER } from '../../shopper/buyer.ts';
import { formatValue } from '../../text.ts';
import { versionHas } from '../../ucp/dialect.ts';
import type { Line } from '../../ucp/requests.ts';
import type { Resource } from '../../ucp/resource.ts';
import { hasImpossibleLine, mentions, type Reply, reasonGiven } from '../artifacts.ts';
import { type AuditRule, answersTo, defineRules, each, onStep, report, siblingOf, whyNotTried } from '../audit-rule.ts';
import { follow } from '../links/follow.ts';
import { BASKET_PROBES, checkoutChangesProbe, WRONG_UNIT } from './baskets.ts';
import { contentsOf, linesIn } from './contents.ts';
import { historyOf } from './history.ts';
import { explainsLines } from './lines.ts';

/** More than any shelf holds, and enough to overflow a total that is kept in 32 bits. */
export const HUGE = 9_999_999;
/** In minor units: an order that a store may want the buyer to review, and may still have the stock for. */
const COSTLY = 500_000;
const UNKNOWN_CLAIM = 'com.example.cartwright.no_such_claim';

/** A store may set aside all its stock for a large quantity, so only a local one or a sandbox is asked for that. */
export function mayHoldStock({ options }: Fixtures): boolean {
  return options.local || options.sandbox;
}

export function hugeLine(known: Fixtures, held?: Resource): Line {
  return { ...journeyLine(known, 1, held), quantity: HUGE };
}

export function costlyLine(known: Fixtures, held?: Resource): Line {
  const price = Number(known.session?.last.lineItems?.[0]?.price?.amount) || COSTLY;
  return journeyLine(known, Math.ceil(COSTLY / price), held);
}

/** Brings a checkout as far as the journey did, and then asks for what should set it back. */
export const limitsProbe = defineProbe({
  id: 'limits',
  priority: 75,
  once: true,
  steps: ['open', 'address', 'fewer', 'costly', 'huge', 'page', 'claim', 'empty'],
  requests: 8,
  skipIf: lacksCheckout,
  async run(context) {
    const { itemId = '', store, skip } = context;
    const basket = new TestBasket(context);
    await basket.write('open', { lines: [basket.line(itemId, 2)], buyer: BUYER });
    if (!basket.held) return;
    const firstLink = basket.held.continueUrl;
    await basket.ship('address');
    const one = (): JsonObject => basket.body({ lines: [basket.line(itemId, 1)], selectFirst: true });
    await basket.send('fewer', 'update', one());
    const costly = { lines: [costlyLine(context, basket.held)], selectFirst: true };
    const large = mayHoldStock(context) ? (await basket.write('costly', costly, INVALID)).resource : undefined;
    // An update or a handoff may build its link in another way.
    const link = (large?.id && large.continueUrl) || basket.held.continueUrl;
    if (link !== firstLink) await follow(context, 'page', link);
    if (large) await basket.write('huge', { lines: [hugeLine(context, basket.held)] }, INVALID);
    else skip('Needs `--sandbox`.', 'costly', 'huge');
    if (versionHas(store.version, 'marketContext'))
      await basket.send('claim', 'update', { ...one(), context: { eligibility: [UNKNOWN_CLAIM] } });
    await basket.write('empty', { lines: [] }, INVALID);
  },
});

const quantitiesProbe = defineProbe({
  id: 'quantities',
  priority: 94,
  once: true,
  steps: ['negative', 'fraction'],
  skipIf: lacksCheckout,
  run(context) {
    const open = (step: 'negative' | 'fraction', quantity: number): Promise<unknown> =>
      new TestBasket(context).write(step, { lines: [{ item: { id: context.itemId ?? '' }, quantity }] }, INVALID);
    return Promise.all([open('negative', -2), open('fraction', 1.5)]);
  },
});

function impossibleIn({ sent }: Reply): number | undefined {
  return linesIn(sent)
    .map(({ quantity }) => Number(quantity ?? 1))
    .find((quantity) => quantity < 0 || !Number.isInteger(quantity));
}

function isAboutEligibility({ type, code, path }: Reply['resource']['messages'][number]): boolean {
  return type === 'error' && /eligib/.test(`${code} ${path}`);
}

export const limitRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'impossible-quantity',
    title: 'A negative or fractional quantity is refused',
    impact: 'money',
    fix: 'Validate creates and updates against the schema, in which a quantity is a whole number of at least 1.',
    needs: [quantitiesProbe, ...BASKET_PROBES],
    check(audit) {
      const tries = historyOf(audit).filter(
        ({ reply }) => impossibleIn(reply) !== undefined && !['unanswered', 'crashed'].includes(reply.outcome),
      );
      return each(tries, whyNotTried(audit, quantitiesProbe, 'negative'), ({ reply }) => {
        const took = `${reply.tool} took a quantity of ${impossibleIn(reply)}`;
        const isBlocked = explainsLines(reply) && reply.resource.messages.some(({ type }) => type === 'error');
        if (!reply.accepted || (isBlocked && reply.resource.status !== 'ready_for_complete')) return undefined;
        const total = reply.resource.totals.find(({ type }) => type === 'total')?.amount;
        if (hasImpossibleLine(reply))
          return report(reply, `${took}, for a total of ${formatValue(total)}.`, 'line_items');
        const message = `${took} and made it ${formatValue(contentsOf(reply.body), 200)}, with no message.`;
        return (
          !explainsLines(reply) && { ...report(reply, message, 'line_items'), severity: 'warning', impact: 'advice' }
        );
      });
    },
  },
  {
    id: 'empty-checkout',
    title: 'A checkout with no items is not ready',
    practical: true,
    fix: 'Refuse a checkout with no lines, or keep it `incomplete` with a message.',
    needs: [limitsProbe, ...BASKET_PROBES],
    check(audit) {
      const emptied = historyOf(audit).filter(
        ({ reply, before }) =>
          reply.operation?.tool === 'update_checkout' &&
          Array.isArray(reply.sent.line_items) &&
          linesIn(reply.sent).length === 0 &&
          before !== undefined &&
          !['unanswered', 'crashed'].includes(reply.outcome),
      );
      return each(emptied, whyNotTried(audit, limitsProbe, 'empty'), ({ reply }) => {
        const { status, lineItems, messages } = reply.resource;
        if (status !== 'ready_for_complete') return undefined;
        if (!lineItems?.length) return report(reply, 'A checkout with no items is ready_for_complete.', 'status');
        const message = `${reply.tool} was sent no items, but ${formatValue(contentsOf(reply.body), 200)} is still ready to buy.`;
        return messages.length === 0 && report(reply, message, 'line_items');
      });
    },
  },
  {
    id: 'quantity-unit',
    title: 'A quantity in the wrong unit is refused or visibly converted',
    impact: 'money',
    since: '2026-08-25',
    fix: 'Compare `item.quantity_unit` with the unit that the item is sold in. If they differ, leave the line as it was and add a recoverable error, or convert it and add a warning.',
    needs: BASKET_PROBES,
    check(audit) {
      const answers = BASKET_PROBES.flatMap((probe) =>
        answersTo(audit, probe, 'unit').filter((reply) => siblingOf(audit, probe, reply)('remove')),
      );
      return each(answers, whyNotTried(audit, checkoutChangesProbe, 'unit'), (reply) => {
        const units = objectsIn(reply.body.line_items).map(({ item }) => asObject(asObject(item).quantity_unit).unit);
        const isExplained = explainsLines(reply) || mentions(reply, /unit/);
        const message = `${reply.tool} took a quantity in kilowatt-hours, with no message about the unit.`;
        return (
          reply.accepted &&
          (units.includes(WRONG_UNIT.unit) || !isExplained) &&
          report(reply, message, 'line_items', 0, 'quantity')
        );
      });
    },
  },
  {
    id: 'eligibility-unknown',
    title: 'An unknown eligibility claim does not block a checkout',
    impact: 'blocks',
    since: '2026-04-08',
    fix: 'Ignore a claim in `context.eligibility` that you do not know, and say so with the warning `eligibility_not_accepted`.',
    ...onStep(
      limitsProbe,
      'claim',
      (reply) => {
        const isBlocked = !reply.accepted || reply.resource.messages.some(isAboutEligibility);
        const message = `An unknown eligibility claim blocked ${reply.tool}: ${reasonGiven(reply)}`;
        return isBlocked && { ...report(reply, message, 'context', 'eligibility'), partial: true };
      },
      (_reply, sibling) => sibling('fewer') !== undefined,
    ),
  },
]);
