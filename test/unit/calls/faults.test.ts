import { expect, test } from 'vitest';
import type { CallReply } from '../../../workers/contract/call.ts';
import { callTool } from '../../../workers/core/inspect/call.ts';
import { listTools } from '../../../workers/core/inspect/tools.ts';
import { readProducts } from '../../../workers/core/ucp/products.ts';
import { readResource } from '../../../workers/core/ucp/resource.ts';
import { mcpFaults } from '../../../workers/test-stores/faults/mcp.ts';
import { networkFaults } from '../../../workers/test-stores/faults/network.ts';
import { profileFaults } from '../../../workers/test-stores/faults/profile.ts';
import { restFaults } from '../../../workers/test-stores/faults/rest.ts';
import { toolFaults } from '../../../workers/test-stores/faults/tools.ts';
import { testContext } from '../../support/environment.ts';
import { lines, paymentWith, readyCheckout } from '../../support/store-client.ts';

/** Lists, searches, checks out and pays, and gives every code raised on the way. */
async function codesRaisedAt(domain: string, timeout_ms?: number) {
  const requestContext = testContext();
  const listed = await listTools({ domain, timeout_ms }, requestContext);
  const replies: CallReply[] = [];
  async function call(tool: string, args: Record<string, unknown>) {
    replies.push(await callTool({ domain, timeout_ms, tool, arguments: args }, requestContext));
    return replies.at(-1)?.payload;
  }
  const search = { catalog: { query: 'sunflowers' } };
  // A fallback would hide what MCP said.
  const overMcp = await callTool(
    { domain, timeout_ms, tool: 'search_catalog', arguments: search, transport: 'mcp' },
    requestContext,
  );
  const variant = readProducts(await call('search_catalog', search))[0]?.variants[0]?.id;
  const id = variant && readResource(await call('create_checkout', { checkout: readyCheckout(lines(variant)) })).id;
  if (id) await call('complete_checkout', { id, checkout: paymentWith('tok_visa') });
  const raised = [
    ...[listed, overMcp, ...replies].flatMap(({ failure, advice }) => [failure, ...advice]),
    ...replies.flatMap(({ problems }) => problems),
  ];
  const rules = listed.tools.flatMap(({ quality }) => quality.findings.filter(({ severity }) => severity === 'error'));
  const codes = [...raised.flatMap((note) => note?.code ?? []), ...rules.map(({ rule }) => rule)];
  return { codes, order: readResource(replies.at(-1)?.payload).order };
}

test('the clean shop raises nothing on the way to an order', async () => {
  expect(await codesRaisedAt('flower-shop.local')).toMatchObject({ codes: [], order: { id: expect.any(String) } });
});

// Expiry shows in a session's holds, and is tested with them.
const faults = [networkFaults, profileFaults, mcpFaults, restFaults, toolFaults]
  .flat()
  .filter((f) => f.expect !== 'expired');

test.each(faults)('$id raises $expect', async (fault) => {
  const { codes } = await codesRaisedAt(`${fault.id}.flower-shop.local`, fault.expect === 'timeout' ? 500 : undefined);
  expect(codes).toContain(fault.expect);
});
