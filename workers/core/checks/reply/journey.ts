import type { JourneyStep } from '../../../contract/audits.ts';
import type { Rule, Sighting } from './rule.ts';
import type { Trail } from './trail.ts';

function sightingOf({ replies, recording }: Trail, { step, transport, detail, exchange_id }: JourneyStep): Sighting[] {
  const failure = replies.find(
    (reply) => reply.purpose === 'journey' && reply.transport === transport && reply.exchange_id === exchange_id,
  )?.failure;
  // An endpoint that is down altogether has been reported for its tool list.
  if (transport === 'mcp' && failure && failure.code === recording.tool_list?.failure?.code) return [];
  return [
    { message: `At the ${step} step: ${detail}`, path: '$', exchange_id, transport, cause: step, fix: failure?.fix },
  ];
}

export const journeyRules: Rule[] = [
  {
    id: 'journey',
    title: 'An agent can get from search to payment',
    severity: 'error',
    practical: true,
    page: 'checkout',
    fix: 'Open the exchange to see what was sent and what came back. Anything that an agent cannot supply needs `requires_escalation` and a `continue_url`.',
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
