import { lacksSession, requestsFor } from '../../scenarios/probe-requests.ts';
import { type CallOptions, defineProbe } from '../../scenarios/scenario.ts';
import { clip } from '../../text.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { readId } from '../../ucp/payload.ts';
import { reasonGiven, saysNo } from '../artifacts.ts';
import { type AuditRule, defineRules, each, isStep, onStep, report, whyNotTried } from '../audit-rule.ts';
import { cartProbe } from '../cart/cart.ts';
import { BASKET_PROBES } from './baskets.ts';
import { contentsOf } from './contents.ts';
import { historyOf, statesOf } from './history.ts';

/** Stores may compare raw bodies, so a retry keeps even its JSON-RPC id. */
export function newKey(): CallOptions {
  return { idempotencyKey: crypto.randomUUID(), rpcId: crypto.randomUUID(), requestId: crypto.randomUUID() };
}

const AFTER_CANCEL = ['cancel-again', 'update-canceled', 'read-canceled'] as const;

/** Opens a checkout or booking, repeats that request, updates it twice, and cancels it. */
export const lifecycleProbe = defineProbe({
  id: 'lifecycle',
  priority: 90,
  steps: ['open', 'repeat', 'conflict', 'enlarge', 'read', 'replace', 'reread', 'cancel', ...AFTER_CANCEL],
  skipIf: lacksSession,
  async run(context) {
    const { call, skip } = context;
    const { kind, tools, plain, enlarged } = requestsFor(context);
    const same = newKey();
    const opened = await call('open', tools.create, { [kind]: plain() }, same);
    const { id } = opened.resource;
    if (!opened.accepted || !id) return;
    if (context.transport === 'mcp' && !versionHas(context.store.version, 'keyOnEveryMcpWrite')) {
      skip('Before 2026-04-08, creating over MCP takes no idempotency key.', 'repeat', 'conflict');
    } else if ((await call('repeat', tools.create, { [kind]: plain() }, same)).resource.id === id) {
      await call('conflict', tools.create, { [kind]: enlarged() }, { idempotencyKey: same.idempotencyKey });
    } else skip('The store does not honor idempotency keys.', 'conflict');

    const larger = await call('enlarge', tools.update, { id, [kind]: enlarged(opened.resource) });
    // A cache shows only if something was read before the write.
    await call('read', tools.get, { id });
    const replacement = { id, [kind]: plain((larger.accepted ? larger : opened).resource) };
    if ((await call('replace', tools.update, replacement)).accepted) await call('reread', tools.get, { id });

    if ((await call('cancel', tools.cancel, { id })).resource.status !== 'canceled')
      return skip('Nothing could be canceled.', ...AFTER_CANCEL);
    await call('cancel-again', tools.cancel, { id });
    await call('update-canceled', tools.update, {
      id,
      [kind]: enlarged(larger.accepted ? larger.resource : opened.resource),
    });
    await call('read-canceled', tools.get, { id });
  },
});

const OPEN = ['incomplete', 'ready_for_complete', 'requires_escalation'];
const SHORT_OF_STOCK = /stock|inventory|unavailable|sold.out/i;

export const lifecycleRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'id-stable',
    title: 'A resource keeps its id',
    practical: true,
    fix: 'Answer with the id that was asked for. An agent goes on using the one that it was first given.',
    needs: [lifecycleProbe, cartProbe],
    check: (audit) =>
      each(
        statesOf(audit, 'cart', 'checkout', 'booking', 'order').filter(
          (reply) => 'id' in reply.arguments && reply.step !== 'unknown-id' && reply.variation !== 'reused_key',
        ),
        'Nothing was read or updated.',
        (reply) =>
          'id' in reply.body &&
          reply.resource.id !== readId(reply.arguments.id) &&
          report(reply, `${reply.tool} answered with another id.`, 'id'),
      ),
  },
  {
    id: 'create-accepted',
    title: 'A checkout opens with only the required members',
    impact: 'blocks',
    fix: 'Accept a create that has only `line_items`. Ask for the buyer and the address with messages, in an `incomplete` checkout.',
    ...onStep(lifecycleProbe, 'open', (reply) => {
      const message = `${reply.tool} with only the required members was turned down: ${reasonGiven(reply)}`;
      return (
        !reply.accepted && !SHORT_OF_STOCK.test(reasonGiven(reply)) && { ...report(reply, message), partial: true }
      );
    }),
  },
  {
    id: 'update-accepted',
    title: 'An open cart or checkout can be updated',
    impact: 'blocks',
    fix: 'Accept an update that is valid by the schema. Ask for anything more with a message, not by refusing it.',
    needs: [lifecycleProbe, cartProbe, ...BASKET_PROBES],
    check(audit) {
      const updates = audit.replies.filter(
        (reply) =>
          !['unanswered', 'crashed'].includes(reply.outcome) &&
          (isStep(reply, lifecycleProbe, 'replace') ||
            isStep(reply, cartProbe, 'cart-replace') ||
            // A store may have its own reasons against these, but not the schema's.
            (reply.outcome === 'refused' && BASKET_PROBES.some((probe) => isStep(reply, probe, 'remove')))),
      );
      return each(updates, whyNotTried(audit, lifecycleProbe, 'replace'), (reply) => {
        const violation = report(reply, `${reply.tool} was turned down: ${reasonGiven(reply)}`);
        return !reply.accepted && !SHORT_OF_STOCK.test(reasonGiven(reply)) && { ...violation, partial: true };
      });
    },
  },
  {
    id: 'cancel-open',
    title: 'An open checkout can be canceled',
    severity: 'warning',
    fix: 'Answer a cancel with the checkout, its status now `canceled`.',
    needs: [lifecycleProbe],
    check(audit) {
      const cancels = historyOf(audit).filter(({ reply, before }) => {
        const { action, subject } = reply.operation ?? {};
        const isOpen = OPEN.includes(before?.resource.status ?? '');
        const isDue = isStep(reply, lifecycleProbe, 'cancel') || (isOpen && reply.variation === undefined);
        return action === 'cancel' && subject !== 'cart' && isDue && !['unanswered', 'crashed'].includes(reply.outcome);
      });
      return each(cancels, whyNotTried(audit, lifecycleProbe, 'cancel'), ({ reply }) => {
        const outcome = reply.accepted
          ? `left the status ${clip(reply.resource.status ?? 'out', 40)}`
          : 'was turned down';
        return reply.resource.status !== 'canceled' && report(reply, `${reply.tool} ${outcome}.`, 'status');
      });
    },
  },
  {
    id: 'cancel-ended',
    title: 'Canceling twice is an error',
    severity: 'warning',
    fix: 'Answer with an error when the checkout is already canceled or completed.',
    ...onStep(
      lifecycleProbe,
      'cancel-again',
      (reply) => !saysNo(reply) && report(reply, `A second ${reply.tool} succeeded.`),
    ),
  },
  {
    id: 'canceled-final',
    title: 'A canceled checkout stays canceled, as it was',
    fix: 'Store the cancellation. Refuse to change a canceled checkout, and say so with an error.',
    needs: [lifecycleProbe],
    check(audit) {
      const later = historyOf(audit).flatMap(({ reply, canceled }) => {
        const { subject, action } = reply.operation ?? {};
        const isOwn = subject !== 'cart' && action !== 'complete' && reply.variation !== 'reused_key';
        return canceled && isOwn && reply.outcome !== 'unanswered' ? { reply, canceled } : [];
      });
      return each(later, whyNotTried(audit, lifecycleProbe, 'update-canceled'), ({ reply, canceled }) => {
        if (!reply.accepted || (reply.resource.id === null && saysNo(reply))) return undefined;
        const { status, lineItems } = reply.resource;
        const subject = `${reply.tool} on a canceled ${reply.kind}`;
        if (status !== 'canceled' || (reply.operation?.action === 'update' && !saysNo(reply)))
          return report(
            reply,
            `${subject} answered ${clip(status ?? 'with no status', 40)}, and no error for it.`,
            'status',
          );
        const [was, is] = [contentsOf(canceled.body), contentsOf(reply.body)];
        const hasChanged = was !== is && Boolean(lineItems?.length && canceled.resource.lineItems?.length);
        return hasChanged && report(reply, `${subject} shows ${clip(is)}, but it held ${clip(was)}.`, 'line_items');
      });
    },
  },
]);

/** For a rule that hopes for a refused read: run alone, it needs a read that works to set against it. */
export function withSoundRead({
  needs = [],
  check,
}: Pick<AuditRule, 'needs' | 'check'>): Pick<AuditRule, 'needs' | 'check'> {
  return { needs: [...needs, lifecycleProbe], check };
}
