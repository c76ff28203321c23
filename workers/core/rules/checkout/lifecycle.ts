import { lacksSession, requestsFor } from '../../scenarios/probe-requests.ts';
import { defineProbe } from '../../scenarios/scenario.ts';
import { clip } from '../../text.ts';
import { isJanuary } from '../../ucp/dialect.ts';
import { readId } from '../../ucp/payload.ts';
import { ofKind, reasonGiven, saysNo } from '../artifacts.ts';
import { type AuditRule, defineRules, each, onStep, report } from '../audit-rule.ts';
import { cartProbe } from '../cart/cart.ts';
import { contentsOf } from './contents.ts';

/** Opens a checkout or booking, repeats that request, updates it twice, and cancels it. */
export const lifecycleProbe = defineProbe({
  id: 'lifecycle',
  priority: 90,
  steps: ['open', 'repeat', 'conflict', 'enlarge', 'replace', 'reread', 'cancel', 'cancel-again', 'update-canceled'],
  skipIf: lacksSession,
  async run(context) {
    const { call, skip } = context;
    const { kind, tools, plain, enlarged } = requestsFor(context);
    // Stores may compare raw bodies, so a retry keeps even its JSON-RPC id.
    const same = { idempotencyKey: crypto.randomUUID(), rpcId: crypto.randomUUID(), requestId: crypto.randomUUID() };
    const opened = await call('open', tools.create, { [kind]: plain() }, same);
    const { id } = opened.resource;
    if (!opened.accepted || !id) return;
    if (context.transport === 'mcp' && isJanuary(context.store.version)) {
      skip('Before 2026-04-08, creating over MCP takes no idempotency key.', 'repeat', 'conflict');
    } else if ((await call('repeat', tools.create, { [kind]: plain() }, same)).resource.id === id) {
      await call('conflict', tools.create, { [kind]: enlarged() }, { idempotencyKey: same.idempotencyKey });
    } else skip('The store does not honour idempotency keys.', 'conflict');

    const larger = await call('enlarge', tools.update, { id, [kind]: enlarged(opened.resource) });
    const replacement = { id, [kind]: plain((larger.accepted ? larger : opened).resource) };
    if ((await call('replace', tools.update, replacement)).accepted) await call('reread', tools.get, { id });

    if ((await call('cancel', tools.cancel, { id })).resource.status !== 'canceled')
      return skip('Nothing could be canceled.', 'cancel-again', 'update-canceled');
    await call('cancel-again', tools.cancel, { id });
    await call('update-canceled', tools.update, replacement);
  },
});

export const lifecycleRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'id-stable',
    title: 'A resource keeps its id',
    practical: true,
    fix: 'Answer with the id that was asked for. An agent goes on using the one that it was first given.',
    needs: [lifecycleProbe, cartProbe],
    check: (audit) =>
      each(
        ofKind(audit, 'cart', 'checkout', 'booking', 'order').filter(
          (reply) => 'id' in reply.arguments && reply.step !== 'unknown-id',
        ),
        'Nothing was read or updated.',
        (reply) =>
          'id' in reply.body &&
          reply.resource.id !== readId(reply.arguments.id) &&
          report(reply, `${reply.tool} answered with another id.`, 'id'),
      ),
  },
  {
    id: 'update-accepted',
    title: 'An open checkout can be updated',
    fix: 'Accept an update that is valid by the schema. Ask for anything more with a message, not by refusing it.',
    ...onStep(
      lifecycleProbe,
      'replace',
      (reply) => !reply.accepted && report(reply, `${reply.tool} was turned down: ${reasonGiven(reply)}`),
    ),
  },
  {
    id: 'read-back',
    title: 'Reading a checkout shows its last update',
    practical: true,
    fix: 'Store each update, and answer a read from the same state. Exempt these routes from any page cache.',
    ...onStep(
      lifecycleProbe,
      'reread',
      (reply, sibling) => {
        if (!reply.accepted) return report(reply, `${reply.tool} could not find what was just updated.`);
        const [read, written] = [contentsOf(reply.body), contentsOf(sibling('replace')?.body)];
        return (
          read !== written &&
          report(reply, `The update left ${clip(written)}, but ${reply.tool} shows ${clip(read)}.`, 'line_items')
        );
      },
      (_reply, sibling) => sibling('replace') !== undefined,
    ),
  },
  {
    id: 'idempotent-retry',
    title: 'A retry with the same key gets the same result',
    page: 'checkout-rest',
    fix: 'Keep each idempotency key with its result for 24 hours, and answer a repeat from that record.',
    ...onStep(lifecycleProbe, 'repeat', (reply, sibling) => {
      const isSame = reply.resource.id === sibling('open')?.resource.id;
      const what = reply.accepted ? 'made a second one' : 'was turned down';
      return !isSame && report(reply, `Repeating ${reply.tool}, with the same key and body, ${what}.`, 'id');
    }),
  },
  {
    id: 'idempotent-conflict',
    title: 'A key reused for another request is refused',
    page: 'checkout-rest',
    fix: 'Answer 409 (over MCP, a JSON-RPC error) when a known idempotency key comes with a different body.',
    ...onStep(
      lifecycleProbe,
      'conflict',
      (reply) => {
        if (reply.accepted) return report(reply, `${reply.tool} accepted a used key with a different body.`);
        return (
          reply.transport === 'rest' &&
          reply.httpStatus !== 409 &&
          report(reply, `A used key with a different body got ${reply.httpStatus}, not 409.`)
        );
      }, // A store that ignores keys altogether is reported once, for the retry.
      (_reply, sibling) => sibling('repeat')?.resource.id === sibling('open')?.resource.id,
    ),
  },
  {
    id: 'cancel-open',
    title: 'An open checkout can be canceled',
    severity: 'warning',
    fix: 'Answer a cancel with the checkout, its status now `canceled`.',
    ...onStep(lifecycleProbe, 'cancel', (reply) => {
      const outcome = reply.accepted
        ? `left the status ${clip(reply.resource.status ?? 'out', 40)}`
        : 'was turned down';
      return reply.resource.status !== 'canceled' && report(reply, `${reply.tool} ${outcome}.`, 'status');
    }),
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
    title: 'A canceled checkout cannot be updated',
    fix: 'Refuse to change a canceled checkout, and say so with an error.',
    ...onStep(lifecycleProbe, 'update-canceled', (reply) => {
      const isRefused = !reply.accepted || (reply.resource.status === 'canceled' && saysNo(reply));
      return (
        !isRefused &&
        report(
          reply,
          `${reply.tool} on a canceled checkout answered ${clip(reply.resource.status ?? 'with no status', 40)}, and no error for it.`,
          'status',
        )
      );
    }),
  },
]);
