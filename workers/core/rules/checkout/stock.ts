import { defineProbe, type ProbeContext } from '../../scenarios/scenario.ts';
import { BUYER } from '../../shopper/buyer.ts';
import { clip, formatCount } from '../../text.ts';
import { SEARCH } from '../../ucp/capabilities.ts';
import { type Product, readProducts } from '../../ucp/products.ts';
import type { Line } from '../../ucp/requests.ts';
import type { LineItem } from '../../ucp/resource.ts';
import type { Artifacts, Reply } from '../artifacts.ts';
import { type AuditRule, answersTo, defineRules, each, report, whyNotTried } from '../audit-rule.ts';
import { productsShown } from '../catalog/products.ts';
import { contentsOf, linesIn } from './contents.ts';
import { statesOf } from './history.ts';
import { HUGE, limitsProbe } from './limits.ts';
import { explainsLines } from './lines.ts';
import { INVALID, lacksBasket, TestBasket } from './test-basket.ts';

const NONE_SOLD_OUT = 'The catalog showed no sold-out variant.';
const STEPS = ['browse', 'open', 'alone', 'add', 'address', 'option'] as const;
type Step = (typeof STEPS)[number];

function soldOutIn(products: Product[]): string | undefined {
  const variants = products.flatMap((product) => product.variants);
  return variants.find(({ id, available }) => id && available === false)?.id ?? undefined;
}

async function findSoldOut({ products, has, call }: ProbeContext<Step>): Promise<string | undefined> {
  const known = soldOutIn(products);
  if (known || !has(SEARCH)) return known;
  const catalog = { filters: { price: { min: 1 } }, pagination: { limit: 50 } };
  return soldOutIn(readProducts((await call('browse', 'search_catalog', { catalog })).payload));
}

/** Asks for a sold-out variant beside one in stock, since many stores refuse only a basket with nothing left. */
const soldOutProbe = defineProbe({
  id: 'sold-out',
  priority: 86,
  once: true,
  steps: STEPS,
  skipIf: lacksBasket('checkout'),
  async run(context) {
    const soldOut = await findSoldOut(context);
    if (!soldOut) return context.skip(NONE_SOLD_OUT, ...STEPS);
    const basket = new TestBasket(context, 'checkout');
    const inStock = context.itemId ?? '';
    const both = (): Line[] => [basket.line(inStock, 1), basket.line(soldOut, 1)];
    await basket.write('open', { lines: both(), buyer: BUYER }, INVALID);
    // A store that checks stock on create may still take the variant in an update.
    if (!basket.held) await basket.write('alone', { lines: [basket.line(inStock, 1)], buyer: BUYER });
    const isIn = (lines?: LineItem[] | null): boolean => (lines ?? []).some(({ itemId }) => itemId === soldOut);
    if (basket.held && !isIn(basket.held.lineItems)) {
      const { accepted, resource } = await basket.write('add', { lines: both() }, INVALID);
      if (accepted && isIn(resource.lineItems)) basket.held = resource;
    }
    if (isIn(basket.held?.lineItems)) await basket.prepare('address', 'option');
  },
});

/** The variants that the catalog marked unavailable every time that it showed them. */
function soldOutIds(audit: Artifacts): Set<string | null> {
  const variants = productsShown(audit).flatMap(({ product }) => product.variants);
  const onSale = new Set(variants.filter(({ available }) => available === true).map(({ id }) => id));
  return new Set(
    variants.filter(({ id, available }) => id && available === false && !onSale.has(id)).map(({ id }) => id),
  );
}

/** The buyer could pay for it, here or on the store's own page, with no word about its lines. */
function isPayable(reply: Reply): boolean {
  const { status } = reply.resource;
  return status === 'ready_for_complete' || (status === 'requires_escalation' && !explainsLines(reply));
}

export const stockRules: AuditRule[] = defineRules({ severity: 'error', practical: true, page: 'checkout' }, [
  {
    id: 'sold-out',
    title: 'A sold-out variant cannot be bought',
    impact: 'money',
    since: '2026-04-08',
    explains: ['status-agrees'],
    fix: 'Check stock on every create and update. Keep the checkout `incomplete` with the error `out_of_stock`, or take the line out and say so. If it can be ordered, mark it available in the catalog.',
    needs: [soldOutProbe],
    check(audit) {
      const soldOut = soldOutIds(audit);
      const heldIn = (body: unknown): string | null | undefined =>
        linesIn(body).find(({ itemId }) => soldOut.has(itemId))?.itemId;
      if (!audit.replies.some(({ sent, outcome }) => heldIn(sent) && outcome !== 'unanswered'))
        return whyNotTried(audit, soldOutProbe, 'open');
      return statesOf(audit, 'checkout').flatMap((reply) => {
        const id = heldIn(reply.body);
        if (!id || !(isPayable(reply) || reply.resource.status === 'completed')) return [];
        const message = `The catalog marks ${clip(id, 80)} unavailable, but a checkout with it is ${reply.resource.status}.`;
        // The store's own page may still stop the buyer.
        const isHandoff = reply.resource.status === 'requires_escalation';
        return { ...report(reply, message, 'status'), ...(isHandoff && { severity: 'warning' as const }) };
      });
    },
  },
  {
    id: 'over-stock',
    title: 'More than the stock cannot be bought',
    severity: 'warning',
    fix: 'Compare each quantity with the stock on every update. Cut it with the warning `quantity_adjusted`, or keep the checkout `incomplete` with the error `out_of_stock`.',
    needs: [limitsProbe, soldOutProbe],
    check(audit) {
      const answers = answersTo(audit, limitsProbe, 'huge');
      const isKept = (reply: Reply): boolean => reply.accepted && contentsOf(reply.body) === contentsOf(reply.sent);
      const isSilent = (reply: Reply): boolean => isKept(reply) && !explainsLines(reply);
      if (answers.some(isSilent) && soldOutIds(audit).size === 0)
        return 'The store took any quantity, and nothing shows that it counts its stock.';
      return each(answers, whyNotTried(audit, limitsProbe, 'huge'), (reply) => {
        if (!reply.accepted) return undefined;
        const asked = `${formatCount(HUGE)} of one item`;
        if (!isKept(reply)) {
          const message = `${reply.tool} was asked for ${asked}, and made it ${clip(contentsOf(reply.body))} with no message.`;
          const isExplained = explainsLines(reply) || reply.resource.messages.some(({ type }) => type === 'error');
          return !isExplained && { ...report(reply, message, 'line_items'), severity: 'error', impact: 'money' };
        }
        const message = `A checkout for ${asked} is ${reply.resource.status}.`;
        return isPayable(reply) && report(reply, message, 'line_items', 0, 'quantity');
      });
    },
  },
]);
