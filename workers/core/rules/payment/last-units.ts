import type { JsonObject } from '../../json.ts';
import { INVALID, itemsOf, TestBasket } from '../../scenarios/basket.ts';
import { defineProbe, type ProbeContext } from '../../scenarios/scenario.ts';
import { clip } from '../../text.ts';
import { lineFor } from '../../ucp/requests.ts';
import { isTerminal } from '../../ucp/resource.ts';
import { type AuditRule, answersTo, each, onStep, report, whyNotTried } from '../audit-rule.ts';
import { browse } from '../catalog/browse.ts';
import { linesIn } from '../checkout/contents.ts';
import { blamedIn, saysShort } from '../checkout/stock.ts';
import { declinedPayment } from './orders.ts';
import { cannotOrder, isOrdered, pay, paymentFor } from './paying.ts';

/** A variant is scarce if the store has fewer. */
const PLENTY = 8;
const MAX_LINES = 50;
const DECLINE_STEPS = [
  'prepare-declined',
  'pay-declined',
  'count-declined',
  'cancel-declined',
  'count-canceled',
] as const;
const STEPS = ['browse', 'count', 'prepare-all', 'prepare-one', ...DECLINE_STEPS, 'pay-one', 'pay-all'] as const;
type Step = (typeof STEPS)[number];

/** A variant that the store is short of. Those that other probes buy are left alone. */
async function findScarce(context: ProbeContext<Step>, gauge: TestBasket<Step>): Promise<string | undefined> {
  const ours = itemsOf(context);
  const lines = (await browse(context))
    .flatMap(({ variants }) => variants)
    .flatMap(({ id, available, raw }) =>
      id && available && !raw.quantity_unit && !ours.includes(id) ? lineFor(id, PLENTY) : [],
    )
    .slice(0, MAX_LINES);
  if (lines.length === 0) return undefined;
  const { resource } = await gauge.write('count', { lines }, INVALID);
  const cut = resource.lineItems?.find(({ quantity }) => Number(quantity) < PLENTY);
  return blamedIn({ resource })[0]?.itemId ?? cut?.itemId ?? undefined;
}

/** Whether the stock is as it was after a decline. A store may hold it for the buyer's next card, until the checkout ends. */
async function isKeptThroughDecline(
  checkout: TestBasket<Step>,
  payment: JsonObject,
  isLess: (step: Step) => Promise<boolean>,
): Promise<boolean> {
  const paid = await pay(checkout, 'pay-declined', payment);
  const isUnclear = ['unanswered', 'crashed'].includes(paid.outcome) || paid.resource.status === 'complete_in_progress';
  if (isOrdered(paid) || isUnclear) return false;
  if (!(await isLess('count-declined'))) return true;
  if (!isTerminal(checkout.held?.status ?? null)) await checkout.send('cancel-declined', 'cancel');
  return checkout.held?.status === 'canceled' && !(await isLess('count-canceled'));
}

/** Two buyers are ready to pay, one for a single unit and one for all that is left. It never buys the last unit of a sound store. */
const lastUnitsProbe = defineProbe({
  id: 'last-units',
  priority: 26,
  once: true,
  steps: STEPS,
  requests: 22,
  skipIf: cannotOrder,
  async run(context) {
    const basket = (): TestBasket<Step> => new TestBasket(context);
    const [gauge, all, one, unpaid] = [basket(), basket(), basket(), basket()];
    const declined = declinedPayment(context);
    if (!declined) context.skip('Needs `--declined-payment`.', ...DECLINE_STEPS);
    const item = await findScarce(context, gauge);
    const giveUp = (reason: string): void => context.skip(reason, ...DECLINE_STEPS, 'pay-all');
    if (!item) return giveUp(`No variant has from 2 to ${PLENTY - 1} in stock.`);
    const isShort = async (count: number, step: Step = 'count'): Promise<boolean> =>
      saysShort((await gauge.write(step, { lines: [lineFor(item, count)] }, INVALID)).resource);
    let stock = 0;
    for (let step = PLENTY / 2; step >= 1; step /= 2) if (!(await isShort(stock + step))) stock += step;
    if (stock < 2) return giveUp(`No variant has from 2 to ${PLENTY - 1} in stock.`);
    await Promise.all([
      all.prepare('prepare-all', { lines: [lineFor(item, stock)] }, INVALID),
      one.prepare('prepare-one', { lines: [lineFor(item, 1)] }, INVALID),
      declined && unpaid.prepare('prepare-declined', { lines: [lineFor(item, 1)] }, INVALID),
    ]);
    // The count must stand with all of them open, or the store is setting stock aside.
    if (!all.isReady || !one.isReady || (await isShort(stock)) || !(await isShort(stock + 1)))
      return giveUp('The store does not let two checkouts hold the same stock.');
    if (declined && unpaid.isReady && !(await isKeptThroughDecline(unpaid, declined, (step) => isShort(stock, step))))
      return giveUp('A payment that should be declined may have taken some of the stock.');
    if (!isOrdered(await pay(one, 'pay-one', paymentFor(context))))
      return giveUp('The payment did not place an order.');
    await pay(all, 'pay-all', paymentFor(context), INVALID);
  },
});

export const lastUnitsRule: AuditRule = {
  id: 'last-units',
  title: 'The same stock is not sold twice',
  severity: 'error',
  impact: 'money',
  practical: true,
  since: '2026-04-08',
  page: 'checkout',
  explainedBy: ['complete-unready'],
  fix: 'Check the stock again when a checkout is completed, and take the order from it in the same transaction.',
  ...onStep(lastUnitsProbe, 'pay-all', (reply, sibling) => {
    const [line] = linesIn(reply.body);
    const stock = linesIn(sibling('prepare-all')?.sent)[0]?.quantity;
    const message = `With ${stock} of ${clip(`${line?.itemId}`, 80)} in stock, an order for 1 and then one for ${stock} were placed.`;
    return reply.resource.status === 'completed' && line?.quantity === stock && report(reply, message, 'status');
  }),
};

export const declineStockRule: AuditRule = {
  id: 'decline-stock',
  title: 'A declined payment uses up no stock',
  // The stock may yet come back on a timer, or have gone to another buyer.
  severity: 'warning',
  practical: true,
  since: '2026-04-08',
  page: 'checkout',
  fix: 'Take stock when the order is placed. If you set it aside before the charge, give it back on a decline, or at the latest when the checkout is canceled.',
  needs: [lastUnitsProbe],
  check(audit) {
    const counts = [
      ...answersTo(audit, lastUnitsProbe, 'count-declined').filter(({ resource }) => !saysShort(resource)),
      ...answersTo(audit, lastUnitsProbe, 'count-canceled'),
    ];
    return each(counts, whyNotTried(audit, lastUnitsProbe, 'count-canceled'), (reply) => {
      const [line] = linesIn(reply.sent);
      const message = `With ${line?.quantity} of ${clip(`${line?.itemId}`, 80)} in stock, a payment for 1 was declined and its checkout canceled, and fewer were left.`;
      return saysShort(reply.resource) && report(reply, message, 'messages');
    });
  },
};
