import type { JourneyStep } from '../../../contract/audits.ts';
import { storeSaid } from '../../failures/define.ts';
import { toolProblem } from '../../failures/problems.ts';
import { formatValue } from '../../text.ts';
import { describeMessages, readErrorBody } from '../../ucp/messages.ts';
import { readResource } from '../../ucp/resource.ts';
import { SOLD_OUT, saysUnknownItem } from '../../ucp/unknown-item.ts';
import type { Artifacts, Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report } from '../audit-rule.ts';
import { productsShown } from '../catalog/products.ts';
import type { Violation } from '../rule.ts';

function firstItem({ sent }: Reply): string | undefined {
  return readResource(sent).lineItems?.[0]?.itemId ?? undefined;
}

/** The item for which a cart or checkout could not be opened. */
function itemTurnedDown(reply: Reply | undefined): string | undefined {
  if (reply?.operation?.action !== 'create' || ['accepted', 'unanswered'].includes(reply.outcome)) return undefined;
  return firstItem(reply);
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
  const isDown = transport === 'mcp' && !replies.some((each) => each.transport === 'mcp' && each.accepted);
  if (isDown && failure && failure.code === recording.tool_list?.failure?.code) return [];
  const item = reply?.sent.cart_id ? undefined : itemTurnedDown(reply);
  const cause =
    failure?.code === 'path_not_found'
      ? failure.code
      : `${step} ${reply?.tool} ${storeSaid(failure?.store_message) ?? describeMessages(reply?.resource.messages ?? [])}`;
  const message = `At the ${step} step${item ? `, with the item id "${formatValue(item)}"` : ''}: ${detail}`;
  return [
    {
      message,
      path: '$',
      exchange_id,
      transport,
      cause,
      fix: failure?.fix,
    },
  ];
}

export const journeyRules: AuditRule[] = defineRules({ severity: 'error', practical: true, page: 'checkout' }, [
  {
    id: 'journey',
    hasManyCauses: true,
    impact: 'blocks',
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
    id: 'catalog-item',
    title: 'An item that the catalog offers can be bought',
    impact: 'blocks',
    explains: ['journey', 'variant-accepted', 'lookup-ids', 'lookup-unknown', 'product-featured', 'catalog-agrees'],
    fix: toolProblem('variant_mismatch', { case: 'own_id' }).fix,
    check(audit) {
      const offered = new Set(productsShown(audit).flatMap(({ product }) => product.variants.map(({ id }) => id)));
      const creates = audit.replies.filter(
        (reply) =>
          reply.scenario === 'journey' && reply.operation?.action === 'create' && offered.has(firstItem(reply) ?? ''),
      );
      return each(creates, 'No item from the catalog was put in a basket.', (reply) => {
        const item = itemTurnedDown(reply);
        const said = readErrorBody(reply.payload ?? reply.failure?.store_message);
        const taken = creates.filter(
          ({ accepted, tool, transport }) => accepted && tool === reply.tool && transport === reply.transport,
        );
        const anotherWorks = taken.length > 0;
        if (taken.some((other) => firstItem(other) === item)) return undefined;
        if (!item || said.some(({ code, content }) => SOLD_OUT.test(`${code} ${content}`))) return undefined;
        const isUnknown = said.some(saysUnknownItem);
        if (!isUnknown && !(anotherWorks && reply.outcome !== 'crashed')) return undefined;
        const message = `${reply.tool} ${isUnknown ? 'does not know' : 'turns down'} "${formatValue(item)}", a variant id from the store's own catalog.`;
        return { ...report(reply, message, 'line_items', 0, 'item', 'id'), ...(anotherWorks && { partial: true }) };
      });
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
