import { MASK } from '../../net/secrets.ts';
import { requestsFor } from '../../scenarios/probe-requests.ts';
import { defineProbe } from '../../scenarios/scenario.ts';
import { ORDER } from '../../ucp/capabilities.ts';
import { isJanuary } from '../../ucp/dialect.ts';
import { readId } from '../../ucp/payload.ts';
import { ofKind, type Reply } from '../artifacts.ts';
import { type AuditRule, answersTo, defineRules, each, onStep, report, whyNotTried } from '../audit-rule.ts';
import { contentsOf } from '../checkout/contents.ts';
import { amountOf } from '../checkout/totals.ts';

const orderProbe = defineProbe({
  id: 'order',
  priority: 50,
  steps: ['update-completed', 'order-anonymous'],
  skipIf: ({ session }) => session?.last.status !== 'completed' && 'No order was placed.',
  run(context) {
    const { kind, tools, enlarged } = requestsFor(context);
    const paid = context.session?.last;
    const isReadable = kind === 'checkout' && context.has(ORDER) && !isJanuary(context.store.version) && paid?.order;
    if (!isReadable) context.skip('The store has no way to read an order.', 'order-anonymous');
    return Promise.all([
      context.call('update-completed', tools.update, { id: paid?.id, [kind]: enlarged(paid) }),
      isReadable && context.call('order-anonymous', 'get_order', { id: paid.order?.id }, { profileUrl: null }),
    ]);
  },
});

function hadCredentials({ exchange }: Reply): boolean {
  const headers = exchange?.request.headers ?? {};
  return 'signature' in headers || Object.values(headers).includes(MASK);
}

export const orderRules: AuditRule[] = defineRules({ severity: 'error', page: 'order' }, [
  {
    id: 'completed-final',
    title: 'A completed checkout cannot be updated',
    page: 'checkout',
    fix: 'Refuse to change a completed checkout.',
    ...onStep(orderProbe, 'update-completed', (reply) => {
      const wasChanged =
        reply.resource.status !== 'completed' ||
        (reply.kind === 'checkout' && contentsOf(reply.body) === contentsOf(reply.sent));
      return reply.accepted && wasChanged && report(reply, `${reply.tool} changed a completed checkout.`, 'status');
    }),
  },
  {
    id: 'order-matches',
    title: 'The order is the checkout that was paid',
    practical: true,
    since: '2026-04-08',
    fix: "Give the order its checkout's id as `checkout_id`, and the total that was charged.",
    check(audit) {
      const paid = ofKind(audit, 'checkout').filter(({ resource }) => resource.order);
      const pairs = ofKind(audit, 'order').flatMap((reply) => {
        const checkout = paid.find(({ resource }) => resource.order?.id === readId(reply.arguments.id));
        return checkout ? [{ reply, checkout }] : [];
      });
      return each(pairs, 'No order was placed and read back.', ({ reply, checkout }) => {
        if (reply.body.checkout_id !== checkout.resource.id)
          return report(reply, 'The order names another checkout.', 'checkout_id');
        const [ordered, charged] = [amountOf(reply.body.totals, 'total'), amountOf(checkout.body.totals, 'total')];
        if (ordered === undefined || charged === undefined) return undefined;
        return (
          ordered !== charged &&
          report(reply, `The checkout came to ${charged}, but its order to ${ordered}.`, 'totals')
        );
      });
    },
  },
  {
    id: 'order-private',
    title: 'An order is not shown to an anonymous caller',
    since: '2026-04-08',
    fix: "Authenticate order reads. An order holds the buyer's name and address.",
    needs: [orderProbe],
    check(audit) {
      const answers = answersTo(audit, orderProbe, 'order-anonymous');
      if (answers.some(hadCredentials)) return 'Every request carried credentials.';
      const message = 'A request with no profile and no credentials read the order.';
      return each(
        answers,
        whyNotTried(audit, orderProbe, 'order-anonymous'),
        (reply) => reply.accepted && reply.resource.id !== null && report(reply, message),
      );
    },
  },
]);
