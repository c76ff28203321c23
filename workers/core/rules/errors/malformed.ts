import type { Exchange } from '../../../contract/common.ts';
import { asObject, tryParse } from '../../json.ts';
import { checkoutBasics, lacksSession, requestsFor } from '../../scenarios/probe-requests.ts';
import { defineProbe, type ProbeContext } from '../../scenarios/scenario.ts';
import { metadataFor } from '../../transports/arguments.ts';
import { endpointFor } from '../../transports/connection.ts';
import { restRequest } from '../../transports/rest-request.ts';
import { LOOKUP } from '../../ucp/capabilities.ts';
import { operationFor } from '../../ucp/operations.ts';
import type { Artifacts } from '../artifacts.ts';
import { type AuditRule, defineRules, each, whyNotTried } from '../audit-rule.ts';
import type { Violation } from '../rule.ts';

const STEPS = ['not-json', 'no-items', 'no-item', 'no-ids'] as const;
type Step = (typeof STEPS)[number];

export const malformedProbe = defineProbe<Step>({
  id: 'malformed',
  priority: 45,
  steps: STEPS,
  skipIf: lacksSession,
  run(context) {
    const { kind, tools } = requestsFor(context);
    const create = (step: Step, body: object): Promise<unknown> =>
      context.call(step, tools.create, { [kind]: { ...checkoutBasics(context), ...body } }, { invalid: true });
    return Promise.all([
      sendHalf(context, tools.create),
      create('no-items', {}),
      kind === 'checkout' && create('no-item', { line_items: [{ quantity: 1 }] }),
      context.has(LOOKUP) && context.call('no-ids', 'lookup_catalog', { catalog: {} }, { invalid: true }),
    ]);
  },
});

/** A request that is right in all but that its body stops short. */
async function sendHalf({ store, transport, http }: ProbeContext<Step>, tool: string): Promise<void> {
  const [url, operation] = [endpointFor(store, transport, tool), operationFor(tool)];
  if (!url || !operation) return;
  const call = { tool, arguments: {} };
  const overRest = transport === 'rest' && restRequest(url, operation, call, metadataFor(call, store), store);
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  await http(
    'not-json',
    overRest
      ? { ...overRest, transport: undefined, body: '{"line_items": [' }
      : { method: 'POST', url, headers, body: '{"jsonrpc": "2.0",' },
  );
}

export interface Answered extends Pick<Violation, 'transport' | 'exchange_id'> {
  response: NonNullable<Exchange['response']>;
}

/** The answers to malformed JSON, but for those that turned the caller away unread. */
export function answersToMalformed({ recording }: Artifacts): Answered[] {
  return recording.requests
    .filter(({ scenario }) => scenario === malformedProbe.id)
    .sort((one, other) => one.transport.localeCompare(other.transport))
    .flatMap(({ transport, exchange_id }) => {
      const response = recording.exchanges.find(({ id }) => id === exchange_id)?.response;
      const wasRead = response && ![401, 403, 404, 405, 429, 502, 503, 504].includes(response.status);
      return wasRead ? { transport, exchange_id, response } : [];
    });
}

export const malformedRules: AuditRule[] = defineRules({ severity: 'error', practical: true, page: 'overview' }, [
  {
    id: 'malformed-json',
    title: 'Malformed JSON is refused without a crash',
    fix: 'Catch the parse error. Answer 400 with `code` and `content` over REST, and the JSON-RPC error -32700 over MCP. An agent takes a server fault as a reason to retry.',
    needs: [malformedProbe],
    check: (audit) =>
      each(answersToMalformed(audit), whyNotTried(audit, malformedProbe, 'not-json'), ({ response, ...place }) => {
        const body = asObject(tryParse(response.body));
        const found = (how: string): Violation => ({ ...place, path: '$', message: `Malformed JSON got ${how}.` });
        if (response.status >= 500) return found(`HTTP ${response.status}`);
        if (asObject(body.error).code === -32603) return found('the JSON-RPC error -32603');
        return response.status === 201 && found('HTTP 201, as if it were a request');
      }),
  },
]);
