import type { JourneyStep } from '../../../contract/audits.ts';
import { toolProblem } from '../../failures/problems.ts';
import { formatValue } from '../../text.ts';
import { readErrorBody } from '../../ucp/messages.ts';
import { readResource } from '../../ucp/resource.ts';
import type { Artifacts, Reply } from '../artifacts.ts';
import { type AuditRule, defineRules } from '../audit-rule.ts';
import { saysUnknownItem } from '../calls/problems.ts';
import type { Violation } from '../rule.ts';

/** The item for which a cart or checkout could not be opened. The usual cause is that it takes other ids. */
function itemTurnedDown(reply: Reply | undefined): string | undefined {
  if (reply?.operation?.action !== 'create' || ['accepted', 'unanswered'].includes(reply.outcome)) return undefined;
  return readResource(reply.sent).lineItems?.[0]?.itemId ?? undefined;
}

function violationOf(
  { replies, recording }: Artifacts,
  { step, transport, detail, exchange_id }: JourneyStep,
): Violation[] {
  const reply = replies.find(
    (each) => each.scenario === 'journey' && each.transport === transport && each.exchange_id === exchange_id,
  );
  const failure = reply?.failure;
  // An endpoint that is down altogether has been reported for its tool list.
  if (transport === 'mcp' && failure && failure.code === recording.tool_list?.failure?.code) return [];
  const item = itemTurnedDown(reply);
  const isUnknown = item !== undefined && readErrorBody(reply?.payload).some(saysUnknownItem);
  const message = `At the ${step} step${item ? `, with the item id "${formatValue(item)}"` : ''}: ${detail}`;
  const fix = isUnknown ? toolProblem('variant_mismatch', { case: 'own_id' }).fix : failure?.fix;
  return [{ message, path: '$', exchange_id, transport, cause: step, fix }];
}

export const journeyRules: AuditRule[] = defineRules({ severity: 'error', practical: true, page: 'checkout' }, [
  {
    id: 'journey',
    title: 'An agent can get from search to payment',
    fix: 'Look at what was sent and what came back (`--verbose` prints it). Anything that an agent cannot supply needs `requires_escalation` and a `continue_url`.',
    check(audit) {
      const { journey, no_item, stopped } = audit.recording;
      const failed = journey.filter(({ status }) => status === 'fail');
      const violations = failed.flatMap((step) => violationOf(audit, step));
      if (violations.length > 0) return violations;
      if (failed.length > 0) return 'The MCP endpoint does not work at all.';
      const isWalked = journey.some(({ step, status }) => step === 'ready' && status === 'pass');
      const unsure = journey.find(({ step, exchange_id }) => step === 'ready' && exchange_id !== null)?.detail;
      return isWalked ? [] : (no_item ?? stopped ?? unsure ?? 'The store has no checkout or booking.');
    },
  },
  {
    id: 'item-found',
    title: 'There is something to buy',
    severity: 'warning',
    page: 'catalog',
    fix: 'Give the audit a `query` (`--query`) that finds a product in stock, or for a store with no catalog an `item_id` (`--item-id`).',
    check({ recording: { no_item, journey }, replies }) {
      const exchange_id = replies.findLast(({ scenario }) => scenario === 'journey')?.exchange_id ?? null;
      if (no_item) return [{ message: no_item, path: '$', exchange_id }];
      return journey.some(({ status }) => status === 'pass') ? [] : 'The journey did not get that far.';
    },
  },
]);
