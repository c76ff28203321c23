import { asArray, asObject } from '../../json.ts';
import { DISCOUNT } from '../../ucp/capabilities.ts';
import { type AuditRule, defineRules, onStep, report } from '../audit-rule.ts';
import { lifecycleProbe } from '../checkout/lifecycle.ts';

function withDiscounts({ needs, check }: Pick<AuditRule, 'needs' | 'check'>): Pick<AuditRule, 'needs' | 'check'> {
  return {
    needs,
    check: (audit) => (audit.capabilities.has(DISCOUNT) ? check(audit) : 'The store has no discount capability.'),
  };
}

export const discountRules: AuditRule[] = defineRules({ severity: 'error', page: 'discount' }, [
  {
    id: 'discount-refused',
    title: 'A refused discount code gets a warning',
    severity: 'warning',
    fix: 'Add a warning such as `discount_code_invalid`, with the path of the code. Otherwise the buyer thinks that it worked.',
    ...withDiscounts(
      onStep(
        lifecycleProbe,
        'enlarge',
        (reply) => {
          const isTold = reply.resource.messages.some(({ code, path, content }) =>
            /discount|coupon|promo/i.test(`${code} ${path} ${content}`),
          );
          return !isTold && report(reply, 'A made-up discount code drew no message.', 'messages');
        },
        (reply) => reply.accepted && 'discounts' in reply.sent,
      ),
    ),
  },
  {
    id: 'discount-cleared',
    title: 'An empty list clears the discount codes',
    fix: 'Replace the codes with those of each update; `[]` removes them all.',
    ...withDiscounts(
      onStep(
        lifecycleProbe,
        'replace',
        (reply) =>
          asArray(asObject(reply.body.discounts).codes).length > 0 &&
          report(reply, 'The codes are still there after `codes: []`.', 'discounts', 'codes'),
        (reply, sibling) => reply.accepted && asArray(asObject(sibling('enlarge')?.body.discounts).codes).length > 0,
      ),
    ),
  },
]);
