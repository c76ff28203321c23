import { requestsFor } from '../../scenarios/probe-requests.ts';
import { defineProbe } from '../../scenarios/scenario.ts';
import { saysNo } from '../artifacts.ts';
import { type AuditRule, defineRules, onStep, report } from '../audit-rule.ts';
import { contentsOf } from './contents.ts';

const pendingProbe = defineProbe({
  id: 'pending',
  priority: 55,
  steps: ['update'],
  skipIf({ session, options }) {
    if (!options.sandbox) return 'Needs `--sandbox`.';
    return (
      (session?.kind !== 'checkout' || session.last.status !== 'complete_in_progress') &&
      'No completion was left in progress.'
    );
  },
  run(context) {
    const last = context.session?.last;
    const checkout = requestsFor(context).enlarged(last);
    return context.call('update', 'update_checkout', { id: last?.id, checkout }, { invalid: true });
  },
});

export const pendingRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'pending-frozen',
    title: 'A checkout that is being completed cannot be updated',
    impact: 'money',
    since: '2026-08-25',
    fix: 'While the status is `complete_in_progress`, answer an update with the checkout unchanged and a recoverable error.',
    ...onStep(pendingProbe, 'update', (reply) => {
      if (!reply.accepted) return undefined;
      if (contentsOf(reply.body) === contentsOf(reply.sent))
        return report(reply, `${reply.tool} changed a checkout that was being completed.`, 'line_items');
      const violation = report(reply, `${reply.tool} gave no error while completion was in progress.`, 'messages');
      return (
        reply.resource.status === 'complete_in_progress' && !saysNo(reply) && { ...violation, impact: 'conformance' }
      );
    }),
  },
]);
