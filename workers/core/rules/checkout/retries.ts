import type { JsonObject } from '../../json.ts';
import { type BasketKind, lacksBasket, OTHER_BUYER, TestBasket } from '../../scenarios/basket.ts';
import { defineProbe, type Probe } from '../../scenarios/scenario.ts';
import { BUYER } from '../../shopper/buyer.ts';
import { clip } from '../../text.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { type Artifacts, type Reply, saysNo } from '../artifacts.ts';
import { type AuditRule, answersTo, defineRules, report, siblingOf, whyNotTried } from '../audit-rule.ts';
import { paymentProbe } from '../payment/orders.ts';
import type { Violation } from '../rule.ts';
import { contentsOf } from './contents.ts';
import { lifecycleProbe, newKey } from './lifecycle.ts';

const UPDATE_STEPS = [
  'update',
  'update-conflict',
  'buyer-conflict',
  'read',
  'update-other',
  'update-later',
  'update-retry',
] as const;
const STEPS = [
  'open',
  'repeat',
  'other',
  'at-once',
  ...UPDATE_STEPS,
  'cancel',
  'cancel-retry',
  'cancel-other',
  'end',
] as const;
type Step = (typeof STEPS)[number];

/** Repeats an update after a later one and repeats a cancel, and then uses each key for something else. */
function retryProbe(kind: BasketKind, priority: number): Probe<Step> {
  return defineProbe({
    id: `${kind}-retries`,
    priority,
    ...(kind === 'cart' && { once: true }),
    steps: STEPS,
    requests: 11,
    skipIf: lacksBasket(kind),
    async run(context) {
      const [basket, other] = [new TestBasket(context, kind), new TestBasket(context, kind)];
      const body = (count: number, from = basket): JsonObject =>
        from.body({ lines: [from.line(context.itemId ?? '', count)] });
      const [create, update, cancel] = [newKey(), newKey(), newKey()];
      const opening = { ...body(1), buyer: BUYER };
      await basket.send('open', 'create', opening, create);
      if (!basket.held) return;
      // The lifecycle probe repeats a checkout's create.
      if (kind === 'cart') await basket.send('repeat', 'create', opening, create);
      const hasKeys = context.transport === 'rest' || versionHas(context.store.version, 'keyOnEveryMcpWrite');
      const [twin, larger] = [newKey(), body(2, other)];
      // These cost requests that a public store's share cannot spare.
      const isThorough = kind === 'checkout' && (context.options.local || context.options.sandbox);
      await Promise.all([
        other.send('other', 'create', larger, twin),
        hasKeys && isThorough && other.send('at-once', 'create', larger, twin),
      ]);
      const first = body(2);
      if (!hasKeys) {
        context.skip('Before 2026-04-08, updating over MCP takes no idempotency key.', ...UPDATE_STEPS);
      } else if ((await basket.send('update', 'update', first, update)).accepted) {
        await basket.send(
          'update-conflict',
          'update',
          { ...body(3), buyer: BUYER },
          { idempotencyKey: update.idempotencyKey },
        );
        if (isThorough) {
          const { idempotencyKey } = update;
          await basket.send('buyer-conflict', 'update', { ...first, buyer: OTHER_BUYER }, { idempotencyKey });
          await basket.send('read', 'get');
          if (other.held) await other.send('update-other', 'update', first, update);
        }
        await basket.send('update-later', 'update', body(1));
        await basket.send('update-retry', 'update', first, update);
      }
      const { accepted, resource } = await basket.send('cancel', 'cancel', undefined, cancel);
      if (!accepted || (kind === 'checkout' && resource.status !== 'canceled')) return;
      await basket.send('cancel-retry', 'cancel', undefined, cancel);
      if (!other.held) return;
      const reused = await other.send('cancel-other', 'cancel', undefined, { idempotencyKey: cancel.idempotencyKey });
      if (!reused.accepted || reused.resource.id !== other.held.id) await other.send('end', 'cancel');
    },
  });
}

export const RETRY_PROBES = [retryProbe('checkout', 78), retryProbe('cart', 45)];

/** A request with a used key, and the accepted replies to the other steps of its probe. */
interface Reuse {
  reply: Reply;
  sibling(step: string): Reply | undefined;
}

function reusesIn(audit: Artifacts, ...steps: string[]): Reuse[] {
  const probes: Probe[] = [lifecycleProbe, ...RETRY_PROBES, paymentProbe];
  return probes.flatMap((probe) =>
    steps.flatMap((step) =>
      answersTo(audit, probe, step).map((reply) => ({ reply, sibling: siblingOf(audit, probe, reply) })),
    ),
  );
}

/** Over MCP, UCP asks for a key only on complete and cancel. */
function levelled(violation: Violation, { transport, operation }: Reply): Violation {
  return transport === 'mcp' && operation?.action !== 'cancel' ? { ...violation, severity: 'warning' } : violation;
}

function effectOfRetry({ reply, sibling }: Reuse): string | false {
  if (reply.step === 'at-once') {
    // A store may turn away a repeat while the first is under way.
    const twin = sibling('other')?.resource.id;
    return (
      Boolean(reply.accepted && twin && twin !== reply.resource.id) && 'made a second one when both were sent at once'
    );
  }
  const first = sibling({ repeat: 'open', 'update-retry': 'update' }[reply.step] ?? 'cancel');
  if (!first) return false;
  if (!reply.accepted || (saysNo(reply) && !saysNo(first) && reply.step === 'cancel-retry')) return 'was turned down';
  if (reply.resource.id !== first.resource.id) return 'made a second one';
  if (reply.step !== 'update-retry') return false;
  // The cancel shows the state that the retry left.
  const [later, last] = [sibling('update-later'), sibling('cancel')].map((each) => each && contentsOf(each.body));
  if (later && later !== last && last === contentsOf(first.body)) return 'undid a later update';
  return (
    contentsOf(reply.body) !== contentsOf(first.body) && `gave ${clip(contentsOf(reply.body))}, not its first result`
  );
}

function retriesIn(audit: Artifacts): Reuse[] {
  return reusesIn(audit, 'repeat', 'update-retry', 'cancel-retry', 'at-once');
}

function conflictOf({ reply, sibling }: Reuse, honoursKeys: boolean): Violation | false {
  const isOtherResource = reply.step.endsWith('-other');
  if (
    isOtherResource &&
    reply.accepted &&
    reply.resource.id === sibling(reply.step.replace('-other', ''))?.resource.id
  ) {
    const harm = { 'cancel-other': 'left this one open', 'pay-other': 'passed its order off as this one' }[reply.step];
    const message = `${reply.tool} with a used key returned another ${reply.kind}, and ${harm ?? 'left this one as it was'}.`;
    return { ...report(reply, message, 'id'), ...(reply.step === 'pay-other' && { impact: 'money' }) };
  }
  // These may be turned down, or taken, for what else is in them.
  if (reply.step === 'pay-other' || reply.step === 'update-other') return false;
  if (reply.step === 'pay-conflict' && honoursKeys)
    return (
      !saysNo(reply) &&
      reply.exchange?.request.method === 'POST' && {
        ...report(reply, `${reply.tool} accepted a used key with another payment.`),
        severity: 'warning',
      }
    );
  // A store that ignores keys altogether is reported once, for the retry.
  if (!honoursKeys) return false;
  const what = isOtherResource ? `for another ${reply.operation?.subject}` : 'with a different body';
  if (!reply.accepted) {
    const message = `A used key ${what} got ${reply.httpStatus}, not 409.`;
    return reply.transport === 'rest' && reply.httpStatus !== 409 && report(reply, message);
  }
  const violation = report(reply, `${reply.tool} accepted a used key ${what}.`);
  // Keys that are kept for each resource do no harm.
  return isOtherResource ? { ...violation, severity: 'warning' } : levelled(violation, reply);
}

export const retryRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout-rest' }, [
  {
    id: 'idempotent-retry',
    title: 'A retry with the same key gets the same result',
    fix: 'Keep each idempotency key with its result for 24 hours, and answer a repeat from that record. Over MCP this is a warning for a create or an update, where UCP asks for no key.',
    needs: [lifecycleProbe, ...RETRY_PROBES],
    check(audit) {
      const retries = retriesIn(audit);
      const violations = retries.flatMap((retry) => {
        const { reply } = retry;
        const effect = effectOfRetry(retry);
        const message = `Repeating ${reply.tool}, with the same key and body, ${effect}.`;
        return effect ? levelled(report(reply, message, 'id'), reply) : [];
      });
      // An update or a cancel may look the same when it is done twice. A create never does.
      const isProven = violations.length > 0 || retries.some(({ reply }) => reply.step === 'repeat');
      return isProven ? violations : whyNotTried(audit, lifecycleProbe, 'repeat');
    },
  },
  {
    id: 'idempotent-conflict',
    title: 'A key reused for another request is refused',
    fix: 'Answer 409 (over MCP, a JSON-RPC error) when a known idempotency key comes with a different body, or for another cart or checkout.',
    needs: [lifecycleProbe, ...RETRY_PROBES, paymentProbe],
    check(audit) {
      const ignored = new Set(
        retriesIn(audit)
          .filter(effectOfRetry)
          .map(({ reply }) => `${reply.transport} ${reply.tool}`),
      );
      // A retried complete has a rule of its own, so it is taken to fare as a create does.
      const honours = ({ reply }: Reuse): boolean =>
        !ignored.has(`${reply.transport} ${reply.tool.replace('complete_', 'create_')}`);
      const conflicts = reusesIn(
        audit,
        'conflict',
        'update-conflict',
        'buyer-conflict',
        'cancel-other',
        'update-other',
        'pay-other',
        'pay-conflict',
      );
      const violations = conflicts.flatMap((reuse) => conflictOf(reuse, honours(reuse)) || []);
      return violations.length > 0 ||
        conflicts.some((reuse) => !/^(pay|update)-other/.test(reuse.reply.step) && honours(reuse))
        ? violations
        : whyNotTried(audit, lifecycleProbe, 'conflict');
    },
  },
]);
