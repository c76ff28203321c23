import { INVALID, itemsOf, TestBasket } from '../../scenarios/basket.ts';
import { defineProbe, type ProbeContext } from '../../scenarios/scenario.ts';
import { clip } from '../../text.ts';
import { lineFor } from '../../ucp/requests.ts';
import { type AuditRule, onStep, report } from '../audit-rule.ts';
import { browse } from '../catalog/browse.ts';
import { linesIn } from '../checkout/contents.ts';
import { blamedIn, saysShort } from '../checkout/stock.ts';
import { cannotOrder, isOrdered, pay, paymentFor } from './paying.ts';

/** A variant is scarce if the store has fewer. */
const PLENTY = 8;
const MAX_LINES = 50;
const STEPS = ['browse', 'count', 'prepare-all', 'prepare-one', 'pay-one', 'pay-all'] as const;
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

/** Two buyers are ready to pay, one for a single unit and one for all that is left. It never buys the last unit of a sound store. */
const lastUnitsProbe = defineProbe({
  id: 'last-units',
  priority: 26,
  once: true,
  steps: STEPS,
  requests: 16,
  skipIf: cannotOrder,
  async run(context) {
    const [gauge, all, one] = [new TestBasket(context), new TestBasket(context), new TestBasket(context)];
    const item = await findScarce(context, gauge);
    const giveUp = (reason: string): void => context.skip(reason, 'pay-all');
    if (!item) return giveUp(`No variant has from 2 to ${PLENTY - 1} in stock.`);
    const isShort = async (count: number): Promise<boolean> =>
      saysShort((await gauge.write('count', { lines: [lineFor(item, count)] }, INVALID)).resource);
    let stock = 0;
    for (let step = PLENTY / 2; step >= 1; step /= 2) if (!(await isShort(stock + step))) stock += step;
    if (stock < 2) return giveUp(`No variant has from 2 to ${PLENTY - 1} in stock.`);
    await Promise.all([
      all.prepare('prepare-all', { lines: [lineFor(item, stock)] }, INVALID),
      one.prepare('prepare-one', { lines: [lineFor(item, 1)] }, INVALID),
    ]);
    // The count must stand with both of them open, or the store is setting stock aside.
    if (!all.isReady || !one.isReady || (await isShort(stock)) || !(await isShort(stock + 1)))
      return giveUp('The store does not let two checkouts hold the same stock.');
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
