import { MASK } from '../../net/secrets.ts';
import { each, isAccepted, probed, type Rule, seen } from './rule.ts';
import { amountOf } from './totals.ts';
import { answersTo, ofKind, type Reply } from './trail.ts';

function hadCredentials({ exchange }: Reply): boolean {
  const headers = exchange?.request.headers ?? {};
  return 'signature' in headers || Object.values(headers).includes(MASK);
}

export const orderRules: Rule[] = [
  {
    id: 'order-matches',
    title: 'The order is the checkout that was paid',
    severity: 'error',
    practical: true,
    since: '2026-04-08',
    page: 'order',
    fix: "Give the order its checkout's id as `checkout_id`, and the total that was charged.",
    check(trail) {
      const paid = ofKind(trail, 'checkout').filter(({ resource }) => resource.order);
      const pairs = ofKind(trail, 'order').flatMap((reply) => {
        const checkout = paid.find(({ resource }) => resource.order?.id === reply.arguments.id);
        return checkout ? [{ reply, checkout }] : [];
      });
      return each(pairs, 'No order was placed and read back.', ({ reply, checkout }) => {
        if (reply.body.checkout_id !== checkout.resource.id)
          return seen(reply, 'The order names another checkout.', 'checkout_id');
        const [ordered, charged] = [amountOf(reply.body.totals, 'total'), amountOf(checkout.body.totals, 'total')];
        if (ordered === undefined || charged === undefined) return undefined;
        return (
          ordered !== charged && seen(reply, `The checkout came to ${charged}, but its order to ${ordered}.`, 'totals')
        );
      });
    },
  },
  {
    id: 'order-private',
    title: 'An order is not shown to an anonymous caller',
    severity: 'error',
    since: '2026-04-08',
    page: 'order',
    fix: "Authenticate order reads. An order holds the buyer's name and address.",
    check(trail) {
      if (answersTo(trail, 'order-anonymous').some(hadCredentials)) return 'Every request carried credentials.';
      const message = 'A request with no profile and no credentials read the order.';
      return probed(
        trail,
        'order-anonymous',
        (reply) => isAccepted(reply) && reply.resource.id !== null && seen(reply, message),
      );
    },
  },
];
