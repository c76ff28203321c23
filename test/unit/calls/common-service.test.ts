import { expect, test } from 'vitest';
import { audit } from '../../../workers/core/audit/audit.ts';
import { callTool } from '../../../workers/core/inspect/call.ts';
import { listTools } from '../../../workers/core/inspect/tools.ts';
import { testContext } from '../../support/environment.ts';
import { serveShop } from '../../support/members.ts';
import { serveShopifyLike } from '../../support/shopify-like.ts';

const ASK = { tool: 'ask_business', arguments: { ask: { query: 'Do you give refunds?' } } };
const version = '2026-08-25';

/** The flower shop, with shopping over one transport and questions at a REST endpoint of their own. */
function shopThatAnswers(shopping: 'mcp' | 'rest') {
  return serveShop(null, async ({ path, origin }, own) => {
    if (path === '/common/ask') return { ucp: { version }, answer: { plain: 'Yes.' } };
    if (path !== '/.well-known/ucp') return undefined;
    const { ucp } = await (await own()).json();
    ucp.services = {
      'dev.ucp.common': [{ version, transport: 'rest', endpoint: `${origin}/common` }],
      'dev.ucp.shopping': [{ version, transport: shopping, endpoint: `${origin}/${shopping}` }],
    };
    ucp.capabilities['dev.ucp.common.ask'] = [{ version }];
    return { ucp };
  });
}

test("a question goes to the common service's own REST endpoint, with no permission asked", async () => {
  const shop = await shopThatAnswers('rest');
  const { tools } = await listTools({ domain: shop.origin }, testContext());
  expect(tools.map(({ name }) => name)).toContain('ask_business');
  expect(await callTool({ domain: shop.origin, ...ASK }, testContext())).toMatchObject({
    payload: { answer: { plain: 'Yes.' } },
  });
  expect(shop.requests.at(-1)).toMatchObject({ method: 'POST', json: ASK.arguments.ask });
});

test('that endpoint is not taken for a way to shop', async () => {
  const shop = await shopThatAnswers('mcp');
  const { report } = await audit({ domain: shop.origin, only_rules: ['journey'] }, testContext());
  expect(report.verdict).toBe('pass');
  expect(shop.requests.filter(({ path }) => path.startsWith('/common'))).toEqual([]);
});

test('a tool that is listed but not found names the capability that the profile lacks', async () => {
  const shop = await serveShopifyLike();
  const profiles = { configured: 'https://agent.example.com/2026-04-08.json', own: async () => undefined };
  const { failure } = await callTool({ domain: shop.origin, ...ASK }, testContext({ profiles }));
  expect(failure).toMatchObject({ code: 'tool_not_found', message: expect.stringContaining('dev.ucp.common.ask') });
});
