import { homeAddress, INVALID, journeyLine, lacksCheckout, TestBasket } from '../../scenarios/basket.ts';
import { defineProbe, type Fixtures, MADE_UP_ID, type Probe, type ProbeContext } from '../../scenarios/scenario.ts';
import { BUYER } from '../../shopper/buyer.ts';
import { clip } from '../../text.ts';
import { DISCOUNT } from '../../ucp/capabilities.ts';
import { describeMessages, type Message } from '../../ucp/messages.ts';
import { type Change, lineFor } from '../../ucp/requests.ts';
import { isTerminal, type Resource } from '../../ucp/resource.ts';
import { type Artifacts, errorsIn, type Reply, reasonGiven } from '../artifacts.ts';
import { type AuditRule, answersTo, defineRules, each, report, whyNotTried } from '../audit-rule.ts';
import { addressIn, lacksDelivery } from '../fulfillment/delivery.ts';
import type { Violation } from '../rule.ts';
import { buyerIn, contentsOf } from './contents.ts';
import { costlyLine, hugeLine, mayHoldStock } from './limits.ts';

/** Something that may keep a checkout from being ready. */
interface Setback {
  words: string;
  change(known: Fixtures, held?: Resource): Change | false;
  /** No order could be carried out with it. */
  isUnusable?: true;
}

const SETBACKS: Record<string, Record<string, Setback>> = {
  buyer: {
    'no-buyer': { words: 'no buyer', change: () => ({ buyer: null }) },
    'bad-email': {
      words: 'the email address "not-an-email"',
      change: () => ({ buyer: { ...BUYER, email: 'not-an-email' } }),
      isUnusable: true,
    },
    'made-up-code': { words: 'a made-up discount code', change: ({ has }) => has(DISCOUNT) && { codes: [MADE_UP_ID] } },
  },
  address: {
    'no-street': {
      words: 'an address that has no street',
      change: (known) => !lacksDelivery(known) && { address: { ...homeAddress(known), street_address: undefined } },
      isUnusable: true,
    },
    'no-country': {
      words: 'the country ZZ, which does not exist',
      change: (known) => !lacksDelivery(known) && { address: { ...homeAddress(known), address_country: 'ZZ' } },
      isUnusable: true,
    },
    'no-address': { words: 'no address', change: (known) => !lacksDelivery(known) && { address: null } },
  },
  lines: {
    // It changes more than the bad line, to show an update that is refused after half of it was stored.
    'unknown-item': {
      words: 'a made-up item',
      change: (known, held) => ({
        lines: [journeyLine(known, 2, held), lineFor(MADE_UP_ID, 1)],
        buyer: { ...BUYER, last_name: 'Refused' },
      }),
    },
    'over-stock': {
      words: 'more than the stock',
      change: (known, held) => mayHoldStock(known) && { lines: [hugeLine(known, held)] },
    },
    costly: {
      words: 'a very large order',
      change: (known, held) => mayHoldStock(known) && { lines: [costlyLine(known, held)] },
    },
  },
};

const isReady = ({ status }: Resource): boolean => status === 'ready_for_complete';

async function undo(step: string, checkout: TestBasket<string>, context: ProbeContext<string>): Promise<void> {
  const address = lacksDelivery(context) ? undefined : homeAddress(context);
  const codes = context.has(DISCOUNT) ? [] : undefined;
  await checkout.write(step, { lines: [journeyLine(context, 1, checkout.held)], address, codes });
  await checkout.getReady(step);
}

/** Sets a ready checkout back in each way, and undoes that. What looks wrong is tried on a new checkout too. */
function recoveryProbe([name, setbacks]: [string, Record<string, Setback>]): Probe {
  const own = Object.keys(setbacks).flatMap((step) => [step, `${step}-fresh`, `${step}-undone`, `${step}-stuck`]);
  return defineProbe({
    id: `recovery-${name}`,
    priority: 27,
    once: true,
    steps: ['prepare', ...own, 'read', 'control'],
    skipIf: lacksCheckout,
    async run(context) {
      const due = Object.entries(setbacks).filter(([, { change }]) => change(context));
      const checkout = new TestBasket(context);
      if (due.length > 0) await checkout.prepare('prepare');
      if (!checkout.held || !isReady(checkout.held)) return context.skip('No checkout became ready to pay.', ...own);
      for (const [step, { change }] of due) {
        const { accepted, resource } = await checkout.write(step, change(context, checkout.held) || {}, INVALID);
        if (accepted && resource.id === checkout.held.id) checkout.held = resource;
        else await checkout.send('read', 'get');
        if (accepted && isReady(resource) && resource.messages.length === 0)
          await new TestBasket(context).prepare(`${step}-fresh`, change(context) || {}, INVALID);
        if (isTerminal(checkout.held.status)) return;
        await undo(`${step}-undone`, checkout, context);
        if (isReady(checkout.held)) continue;
        // The item may have sold out meanwhile.
        const control = new TestBasket(context);
        await control.prepare('control');
        return control.held && isReady(control.held) && undo(`${step}-stuck`, checkout, context);
      }
    },
  });
}

export const RECOVERY_PROBES = Object.entries(SETBACKS).map(recoveryProbe);

/** The answer to a setback, and the last answer to each step that followed it. */
interface Trial extends Setback, Record<'opened' | 'fresh' | 'undone' | 'stuck', Reply | undefined> {
  reply: Reply;
}

export function trialsIn(audit: Artifacts): Trial[] {
  return Object.values(SETBACKS).flatMap((setbacks, index) => {
    const last = (step: string): Reply | undefined => answersTo(audit, RECOVERY_PROBES[index] as Probe, step).at(-1);
    return Object.entries(setbacks).flatMap(([step, setback]) => {
      const [reply, fresh, undone, stuck] = ['', '-fresh', '-undone', '-stuck'].map((suffix) => last(step + suffix));
      return reply ? { ...setback, reply, opened: last('prepare'), fresh, undone, stuck } : [];
    });
  });
}

/** The store took the update as it was sent, and has nothing against it. */
function isReadyAsSent({ resource, sent, body }: Reply): boolean {
  const [asked, held] = [sent, body].map((each) => {
    const { street_address, address_country } = addressIn(each) ?? {};
    return [contentsOf(each), buyerIn(each).email, street_address, address_country].join();
  });
  return isReady(resource) && asked === held && resource.messages.length === 0;
}

function uncheckedUpdate({ reply, fresh, words }: Trial): Violation | undefined {
  if (!fresh || !isReadyAsSent(reply) || isReady(fresh.resource)) return undefined;
  // The first checkout may have set aside the stock that the new one lacks.
  const mayBeHeld = reply.step !== 'over-stock' && /stock|inventory|avail/i.test(reasonGiven(fresh));
  if (mayBeHeld || (fresh.accepted && errorsIn(fresh).length === 0)) return undefined;
  const message = `A checkout stays ready when it is updated to ${words}, but a new one is told: ${reasonGiven(fresh)}`;
  return { ...report(reply, message, 'status'), impact: 'money' };
}

function leftOver({ reply, opened, undone, stuck, words }: Trial): Violation | undefined {
  const labelOf = ({ code, path }: Message): string => `${code} ${path}`;
  const has = (holder: Reply | undefined, message: Message): boolean =>
    holder?.resource.messages.some((other) => labelOf(other) === labelOf(message)) ?? false;
  const last = stuck ?? undone;
  const stale =
    last?.resource.messages.filter((each) => each.type !== 'info' && has(reply, each) && !has(opened, each)) ?? [];
  const said = stale.length > 0 ? ` It still says: ${clip(describeMessages(stale))}` : '';
  if (stuck?.accepted && !isReady(stuck.resource)) {
    const { status } = stuck.resource;
    const message = `A checkout that once had ${words} stays ${clip(`${status}`, 40)} after that is put right.${said}`;
    // A store may want to review whatever a buyer does after something suspicious.
    const level = status === 'requires_escalation' ? { severity: 'warning' as const } : { partial: true as const };
    return { ...report(stuck, message, 'status'), ...level };
  }
  return last && said && isReady(last.resource)
    ? { ...report(last, `A checkout no longer has ${words}.${said}`, 'messages'), severity: 'warning' }
    : undefined;
}

const whyNone = (audit: Artifacts): string => whyNotTried(audit, RECOVERY_PROBES[0] as Probe, 'bad-email');

export const recoveryRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'status-follows',
    title: 'The status is worked out afresh on every update',
    impact: 'blocks',
    explains: ['over-stock', 'details-checked'],
    explainedBy: ['update-replaces', 'items-as-asked', 'buyer-kept', 'destination-kept', 'discount-cleared'],
    fix: 'Run the checks of a create on every update, and build `status` and `messages` from what they find and nothing older.',
    needs: RECOVERY_PROBES,
    check: (audit) => each(trialsIn(audit), whyNone(audit), (trial) => uncheckedUpdate(trial) ?? leftOver(trial)),
  },
  {
    id: 'details-checked',
    title: 'A checkout is not ready with details that cannot be used',
    severity: 'warning',
    practical: true,
    fix: 'Check the email address and the shipping address. Stay `incomplete`, with an error whose `path` is the member at fault.',
    needs: RECOVERY_PROBES,
    check: (audit) =>
      each(
        trialsIn(audit).filter(({ isUnusable }) => isUnusable),
        whyNone(audit),
        ({ reply, words }) =>
          isReadyAsSent(reply) && report(reply, `A checkout is ready_for_complete with ${words}.`, 'status'),
      ),
  },
]);
