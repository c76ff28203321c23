import type { JourneyStep } from '../../../contract/audits.ts';
import { toolProblem } from '../../failures/problems.ts';
import { readErrorBody } from '../../ucp/messages.ts';
import { readResource } from '../../ucp/resource.ts';
import { saysUnknownItem } from '../call-problems.ts';
import { type Rule, type Sighting, told } from './rule.ts';
import { type Reply, sentBody, type Trail } from './trail.ts';

/** The item for which a cart or checkout could not be opened. The usual cause is that it takes other ids. */
function itemTurnedDown(reply: Reply | undefined): string | undefined {
  if (reply?.operation?.action !== 'create' || ['accepted', 'unanswered'].includes(reply.outcome)) return undefined;
  return readResource(sentBody(reply)).lineItems?.[0]?.itemId ?? undefined;
}

function sightingOf({ replies, recording }: Trail, { step, transport, detail, exchange_id }: JourneyStep): Sighting[] {
  const reply = replies.find(
    (each) => each.purpose === 'journey' && each.transport === transport && each.exchange_id === exchange_id,
  );
  const failure = reply?.failure;
  // An endpoint that is down altogether has been reported for its tool list.
  if (transport === 'mcp' && failure && failure.code === recording.tool_list?.failure?.code) return [];
  const item = itemTurnedDown(reply);
  const isUnknown = item !== undefined && readErrorBody(reply?.payload).some(saysUnknownItem);
  const message = `At the ${step} step${item ? `, with the item id "${told(item)}"` : ''}: ${detail}`;
  const fix = isUnknown ? toolProblem('variant_mismatch', { case: 'own_id' }).fix : failure?.fix;
  return [{ message, path: '$', exchange_id, transport, cause: step, fix }];
}

export const journeyRules: Rule[] = [
  {
    id: 'journey',
    title: 'An agent can get from search to payment',
    severity: 'error',
    practical: true,
    page: 'checkout',
    fix: 'Look at what was sent and what came back (`--verbose` prints it). Anything that an agent cannot supply needs `requires_escalation` and a `continue_url`.',
    check(trail) {
      const { journey, no_item, stopped } = trail.recording;
      const failed = journey.filter(({ status }) => status === 'fail');
      const sightings = failed.flatMap((step) => sightingOf(trail, step));
      if (sightings.length > 0) return sightings;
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
    practical: true,
    page: 'catalog',
    fix: 'Give the audit a `query` (`--query`) that finds a product in stock, or for a store with no catalogue an `item_id` (`--item-id`).',
    check({ recording: { no_item, journey }, replies }) {
      const exchange_id = replies.findLast(({ purpose }) => purpose === 'journey')?.exchange_id ?? null;
      if (no_item) return [{ message: no_item, path: '$', exchange_id }];
      return journey.some(({ status }) => status === 'pass') ? [] : 'The journey did not get that far.';
    },
  },
];
