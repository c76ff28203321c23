import { INVALID, lacksCheckout, TestBasket } from '../../scenarios/basket.ts';
import { defineProbe, type ProbeContext } from '../../scenarios/scenario.ts';
import { BUYER } from '../../shopper/buyer.ts';
import { clip, formatCount } from '../../text.ts';
import type { Message } from '../../ucp/messages.ts';
import type { Product } from '../../ucp/products.ts';
import { type Line, lineFor } from '../../ucp/requests.ts';
import type { LineItem, Resource } from '../../ucp/resource.ts';
import type { Artifacts, Reply } from '../artifacts.ts';
import { type AuditRule, answersTo, defineRules, each, report, whyNotTried } from '../audit-rule.ts';
import { browse } from '../catalog/browse.ts';
import { productsShown } from '../catalog/products.ts';
import type { Violation } from '../rule.ts';
import { contentsOf, lineIndexIn, linesIn } from './contents.ts';
import { statesOf } from './history.ts';
import { HUGE, limitsProbe, mayHoldStock } from './limits.ts';
import { explainsLines } from './lines.ts';

const NONE_SOLD_OUT = 'The catalog showed no sold-out variant.';
const STEPS = ['browse', 'open', 'alone', 'add', 'address', 'on-sale', 'cart', 'convert'] as const;
const MAX_LINES = 50;
type Step = (typeof STEPS)[number];

function soldOutIn(products: Product[]): string | undefined {
  const variants = products.flatMap((product) => product.variants);
  return variants.find(({ id, available }) => id && available === false)?.id ?? undefined;
}

/** Asks for one of each variant that is said to be available. A store may refuse so many lines, or set them aside. */
async function askForAll(context: ProbeContext<Step>, products: Product[]): Promise<void> {
  const lines = products
    .flatMap(({ variants }) => variants)
    .flatMap(({ id, available, raw }) => (id && available && !raw.quantity_unit ? lineFor(id, 1) : []))
    .slice(0, MAX_LINES);
  if (lines.length > 0 && context.options.sandbox) await new TestBasket(context).write('on-sale', { lines }, INVALID);
}

/** A store may trust a cart to have been checked. */
async function convertSoldOut(context: ProbeContext<Step>, lines: Line[]): Promise<void> {
  const [cart, checkout] = [new TestBasket(context, 'cart'), new TestBasket(context)];
  await cart.write('cart', { lines, buyer: BUYER });
  if (cart.held?.lineItems?.length === lines.length)
    await checkout.prepare('convert', { lines, cartId: cart.held.id }, INVALID);
}

/** Asks for a sold-out variant beside one in stock, since many stores refuse only a basket with nothing left. */
export const soldOutProbe = defineProbe({
  id: 'sold-out',
  priority: 86,
  once: true,
  steps: STEPS,
  requests: 7,
  skipIf: lacksCheckout,
  async run(context) {
    const products = soldOutIn(context.products) ? context.products : await browse(context);
    await askForAll(context, products);
    const soldOut = soldOutIn(products);
    if (!soldOut) return context.skip(NONE_SOLD_OUT, ...STEPS);
    const basket = new TestBasket(context);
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
    if (isIn(basket.held?.lineItems)) await basket.ship('address');
    if (context.hasCart && mayHoldStock(context))
      await convertSoldOut(context, [lineFor(inStock, 1), lineFor(soldOut, 1)]);
  },
});

/** Each quantity that is tried is this many times the last, so that as many lines of the last make it up. */
const FACTOR = 8;
const MAX_QUANTITY = FACTOR ** 5;

function isShortage({ type, code, content }: Message): boolean {
  return (type === 'error' && /stock/.test(code ?? '')) || (code === 'quantity_adjusted' && /stock/i.test(content));
}

export function saysShort({ messages }: Resource): boolean {
  return messages.some(isShortage);
}

/** Raises a quantity until the stock is short, and then asks for it over several lines that are each within stock. */
const splitLinesProbe = defineProbe({
  id: 'split-lines',
  priority: 30,
  once: true,
  steps: ['one-line', 'split', 'again', 'release'],
  skipIf: (known) => (mayHoldStock(known) ? lacksCheckout(known) : 'Needs `--sandbox`.'),
  async run(context) {
    const basket = new TestBasket(context);
    const line = (count: number): Line => basket.line(context.itemId ?? '', count);
    await basket.write('one-line', { lines: [line(1)], buyer: BUYER });
    if (!basket.held) return;
    for (let count = FACTOR; count <= MAX_QUANTITY; count *= FACTOR) {
      const whole = { lines: [line(count)] };
      if (!saysShort((await basket.write('one-line', whole, INVALID)).resource)) continue;
      const first = line(count / FACTOR);
      const others = Array.from({ length: FACTOR - 1 }, () => ({ item: first.item, quantity: first.quantity }));
      const { accepted, resource } = await basket.write('split', { lines: [first, ...others] }, INVALID);
      // Stock may have come back in between.
      if (accepted && !saysShort(resource)) await basket.write('again', whole, INVALID);
      break;
    }
    await basket.write('release', { lines: [line(1)] }, INVALID);
  },
});

/** Where a quantity that is short on one line, before and after, is taken on several with no message. */
function oversoldBySplitting(audit: Artifacts): Violation[] {
  if (!answersTo(audit, splitLinesProbe, 'again').some(({ resource }) => saysShort(resource))) return [];
  return answersTo(audit, splitLinesProbe, 'split').flatMap((reply) => {
    if (!reply.accepted || contentsOf(reply.body) !== contentsOf(reply.sent) || explainsLines(reply)) return [];
    const message = `${clip(contentsOf(reply.sent))} is more than the stock on one line, but is taken on ${FACTOR} lines.`;
    return { ...report(reply, message, 'line_items'), severity: 'error', impact: 'money' };
  });
}

/** The variants that the catalog marked unavailable every time that it showed them. */
function soldOutIds(audit: Artifacts): Set<string | null> {
  const variants = productsShown(audit).flatMap(({ product }) => product.variants);
  const onSale = new Set(variants.filter(({ available }) => available === true).map(({ id }) => id));
  return new Set(
    variants.filter(({ id, available }) => id && available === false && !onSale.has(id)).map(({ id }) => id),
  );
}

/** The items on the lines that a reply's errors call out of stock. */
export function blamedIn({ resource }: { resource: Resource }): { itemId: string; index: number }[] {
  return resource.messages.flatMap((message, index) => {
    const itemId = message.code === 'out_of_stock' && resource.lineItems?.[lineIndexIn(message.path) ?? -1]?.itemId;
    return itemId ? { itemId, index } : [];
  });
}

/** A store that takes a line out may point to where it stood in the request, so the path must be past the end of both. */
function pastLastLine(reply: Reply): Violation[] {
  const [sent, shown] = [linesIn(reply.sent).length, linesIn(reply.body).length];
  if (sent === 0 || shown < sent || reply.sent.cart_id !== undefined) return [];
  return reply.resource.messages.flatMap((message, index) => {
    if (!isShortage(message) || (lineIndexIn(message.path) ?? -1) < shown) return [];
    const words = `A stock message's path, ${clip(`${message.path}`, 80)}, selects no line: the last is line_items[${shown - 1}].`;
    return report(reply, words, 'messages', index, 'path');
  });
}

/** Stock errors that select no line, or beside a sold-out variant only a line that other baskets had no trouble with. */
export function misplacedStockErrors(audit: Artifacts): Violation[] {
  const soldOut = soldOutIds(audit);
  const states = statesOf(audit, 'cart', 'checkout');
  const heldIn = ({ body }: Reply): string | null | undefined =>
    linesIn(body).find(({ itemId }) => soldOut.has(itemId))?.itemId;
  const scarce = new Set(
    states
      .filter((reply) => !heldIn(reply) && reply.variation !== 'invalid')
      .flatMap(blamedIn)
      .map(({ itemId }) => itemId),
  );
  return states.flatMap((reply) => {
    const [held, blamed] = [heldIn(reply), blamedIn(reply)];
    if (!held || !blamed[0] || blamed.some(({ itemId }) => soldOut.has(itemId) || scarce.has(itemId)))
      return pastLastLine(reply);
    const message = `${clip(held, 80)} is sold out, but the error's path selects the line of ${clip(blamed[0].itemId, 80)}.`;
    return report(reply, message, 'messages', blamed[0].index, 'path');
  });
}

/** Variants that the catalog calls available and a checkout out of stock, unless the audit's own baskets took the last. */
export function falselyAvailable(audit: Artifacts): Violation[] {
  return answersTo(audit, soldOutProbe, 'on-sale').flatMap((reply) => {
    const taken = new Set(
      audit.replies.flatMap((other) => {
        const short = blamedIn(other).map(({ itemId }) => itemId);
        const lines = other === reply ? [] : linesIn(other.sent);
        return lines.flatMap(({ itemId }) =>
          other.variation === 'invalid' && short.includes(`${itemId}`) ? [] : itemId,
        );
      }),
    );
    return blamedIn(reply)
      .filter(({ itemId }) => !taken.has(itemId))
      .map(({ itemId }) => {
        const message = `The catalog marks ${clip(itemId, 80)} available, but a checkout for one is out of stock.`;
        return { ...report(reply, message, 'line_items'), severity: 'warning', impact: 'advice' };
      });
  });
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
    fix: "Compare each item's quantity, over all its lines, with the stock on every update. Cut it with the warning `quantity_adjusted`, or keep the checkout `incomplete` with the error `out_of_stock`.",
    needs: [limitsProbe, soldOutProbe, splitLinesProbe],
    check(audit) {
      const oversold = oversoldBySplitting(audit);
      if (oversold.length > 0) return oversold;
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
          // Asking the buyer to review the order does not say that it was cut, though it may be why it was left as it was.
          const isAsBefore = audit.replies.some(
            ({ scenario, sent }) => scenario === reply.scenario && contentsOf(sent) === contentsOf(reply.body),
          );
          const isExplained =
            explainsLines(reply) ||
            reply.resource.messages.some(
              ({ type, severity }) => type === 'error' && (isAsBefore || severity !== 'requires_buyer_review'),
            );
          return !isExplained && { ...report(reply, message, 'line_items'), severity: 'error', impact: 'money' };
        }
        const message = `A checkout for ${asked} is ${reply.resource.status}.`;
        return isPayable(reply) && report(reply, message, 'line_items', 0, 'quantity');
      });
    },
  },
]);
