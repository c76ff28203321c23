import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { expect, test } from 'vitest';
import { audit } from '../../workers/core/audit/audit.ts';
import { discover } from '../../workers/core/inspect/discover.ts';
import { platformProfile } from '../../workers/core/ucp/platform-profile.ts';
import { findTestStore, type TestStore } from '../../workers/test-stores/directory.ts';
import { hostTestStore } from '../../workers/test-stores/host.ts';
import { testContext } from '../support/environment.ts';
import { SHARED } from '../support/oracle.ts';
import { CLIENT, serveShopifyLike } from '../support/shopify-like.ts';
import type { Loose } from '../support/store-client.ts';

const corpus = (path: string): Loose => JSON.parse(readFileSync(join(SHARED, 'corpus', `${path}.json`), 'utf8'));
const recorded = (name: string) => corpus(`responses/shopify-mcp-${name}`);
const toolList = corpus('tool-lists/shopify-ucp-mcp');
const recordedTools: Loose[] = toolList.tools ?? toolList;

const ORIGIN = 'https://shopify-like.local';
/** Shopify's own test profile, which the recordings named, also has its catalog extension. */
const readProfile = async (url: string) => {
  const { ucp } = platformProfile(url.endsWith('april') ? '2026-04-08' : '2026-08-25') as Loose;
  const capabilities = { ...ucp.capabilities, 'dev.shopify.catalog': [{ version: ucp.version }] };
  return { ucp: { ...ucp, capabilities: url.endsWith('none') ? {} : capabilities } };
};
const store = hostTestStore({ store: findTestStore('shopify-like.local') as TestStore, readProfile });

async function post(path: string, body: object, headers = {}): Promise<{ status: number; body: Loose }> {
  const init = {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  };
  const response = await store(new Request(ORIGIN + path, init));
  return { status: response.status, body: await response.json() };
}

function rpc(name: string | null, args: object = {}, profile: string | null = 'august', headers = {}) {
  const meta = profile && { 'ucp-agent': { profile: `https://agent.example.com/${profile}` } };
  const params = { name, arguments: { meta, ...args } };
  return post('/api/ucp/mcp', { jsonrpc: '2.0', id: 1, method: name ? 'tools/call' : 'tools/list', params }, headers);
}

/** Every path in a value, with the type at its end. What differs from store to store is folded away. */
function shapeOf(value: unknown, path = '$'): string[] {
  if (/payment_handlers\.(?!dev\.shopify\.card)|consent\.dev\.ucp\.consent\.(?!analytics)/.test(path)) return [];
  if (Array.isArray(value)) return [`${path} list`, ...value.flatMap((each) => shapeOf(each, `${path}[]`))];
  if (typeof value !== 'object' || value === null) return [`${path} ${typeof value}`];
  return Object.entries(value).flatMap(([name, each]) => shapeOf(each, `${path}.${name}`));
}

function lacking(ours: unknown, theirs: unknown) {
  const own = new Set(shapeOf(ours));
  return [...new Set(shapeOf(theirs))].filter((path) => !own.has(path));
}

const search = await rpc('search_catalog', { catalog: { query: 'roses' } }, 'april');
const variantId = search.body.result.structuredContent.products[0].variants[0].id;
const line_items = [{ item: { id: variantId }, quantity: 4 }];

test('its profile has all that a recorded one has, and is judged the same', async () => {
  const ours = await (await store(new Request(`${ORIGIN}/.well-known/ucp`))).json();
  const theirs = corpus('profiles/shopify-accelerator-2026-08-25');
  expect(lacking(ours, theirs)).toEqual(['$.ucp.supported_versions.2026-01-23 string']);
  const flaws = async (manifest: Loose) =>
    (await discover({ manifest }, testContext())).health?.checks.flatMap(({ id, owner }) =>
      owner ? `${id} ${owner.party}` : [],
    );
  expect(await flaws(ours)).toEqual(['same-release platform']);
  expect(await flaws(theirs)).toEqual(['same-release platform']);
});

test("of the corpus's profiles, Shopify's are recognised, with no warning about asking, and no others", async () => {
  for (const file of readdirSync(join(SHARED, 'corpus/profiles'))) {
    const manifest = readFileSync(join(SHARED, 'corpus/profiles', file), 'utf8');
    const { health } = await discover({ manifest }, testContext());
    expect(health?.commerce_platform !== undefined, file).toBe(file.startsWith('shopify-'));
    if (health?.commerce_platform)
      expect(health.checks.find(({ id }) => id === 'capability-known')?.status).toBe('pass');
  }
});

/** The demands and limits of a schema, along the members that `along` has too. */
function demandsOf(schema: Loose, along: Loose, path = ''): string[] {
  const { type, required = [], minItems, maxItems, minimum, default: fallback, properties = {}, items } = schema ?? {};
  return [
    `${path} ${JSON.stringify([type, required.toSorted(), minItems, maxItems, minimum, fallback])}`,
    ...(items ? demandsOf(items, along.items, `${path}[]`) : []),
    ...Object.keys(along.properties ?? {}).flatMap((name) =>
      demandsOf(properties[name], along.properties[name], `${path}.${name}`),
    ),
  ];
}

test('each recorded tool is listed, with the same demands and limits on every member that it declares', async () => {
  const { tools } = (await rpc(null)).body.result;
  for (const theirs of recordedTools) {
    const ours = tools.find(({ name }: Loose) => name === theirs.name);
    expect(Object.keys(ours).sort()).toEqual(Object.keys(theirs).sort());
    expect(demandsOf(ours.inputSchema, ours.inputSchema, ours.name)).toEqual(
      demandsOf(theirs.inputSchema, ours.inputSchema, ours.name),
    );
  }
  const eleven = await rpc('lookup_catalog', { catalog: { ids: Array(11).fill(variantId) } });
  expect(eleven.body.result.isError).toBe(true);
});

test('a search has every member of the recorded one', () => {
  expect(lacking(search.body, recorded('search-catalog'))).toEqual([]);
  expect(variantId).toMatch(/^gid:\/\/shopify\/ProductVariant\/\d+$/);
});

const outcomeOf = ({ result: { isError, structuredContent: checkout } }: Loose) => ({
  isError,
  status: checkout.status,
  messages: checkout.messages.map(({ content: _, ...message }: Loose) => message),
  ids: [checkout.id, checkout.line_items[0].id].map((id) => id.replace(/\/[^/?]+\?(\w+)=.*/, '/?$1')),
});

test('a checkout with no details is as recorded', async () => {
  const { body } = await rpc('create_checkout', { checkout: { line_items } }, 'april');
  expect(lacking(body, recorded('create-checkout-incomplete'))).toEqual([]);
  expect(outcomeOf(body)).toEqual(outcomeOf(recorded('create-checkout-incomplete')));
});

test('a checkout with every detail is handed to the buyer, as recorded', async () => {
  const theirs = recorded('create-checkout-escalation');
  const { buyer, fulfillment } = theirs.result.structuredContent;
  const { destinations, selected_destination_id } = fulfillment.methods[0];
  const methods = [{ type: 'shipping', destinations, selected_destination_id }];
  const { body } = await rpc('create_checkout', { checkout: { line_items, buyer, fulfillment: { methods } } });
  expect(lacking(body, theirs)).toEqual([]);
  expect(lacking(theirs.result.structuredContent.fulfillment, body.result.structuredContent.fulfillment)).toEqual([]);
  expect(outcomeOf(body)).toEqual(outcomeOf(theirs));
});

test('its refusals are as recorded', async () => {
  const catalog = { query: 'roses' };
  const { access_token } = (await post('/auth/access_token', { ...CLIENT, grant_type: 'client_credentials' })).body;
  expect(await rpc('search_catalog', { catalog }, 'august', { authorization: `Bearer ${access_token}` })).toEqual({
    status: 422,
    body: recorded('buyer-ip-missing.http422'),
  });
  expect(await rpc('search_catalog', { catalog }, 'none')).toEqual({ status: 200, body: recorded('tool-not-found') });
  const { data, ...error } = recorded('profile-missing.http422').error;
  expect(await rpc('search_catalog', { catalog }, null)).toMatchObject({
    status: 422,
    body: { error: { ...error, data: { code: data.code, continue_url: `${ORIGIN}/` } } },
  });
  const partial = await rpc('update_checkout', { id: 'a', checkout: { fulfillment: { methods: [{}] } } });
  const complaints = ({ result }: Loose) => [result.isError, ...result.content[0].text.split(/: (?=object)|, /).sort()];
  expect(complaints(partial.body)).toEqual(complaints(recorded('invalid-arguments-text')));
});

test.each([{}, { deep: true, max_requests: 1000, seed: 1, discount_codes: ['WELCOME10'] }])(
  "all that an audit sends in earnest fits Shopify's recorded schemas: %j",
  async (options) => {
    const { publicHosts } = await serveShopifyLike(({ json }) =>
      json?.method === 'tools/list' ? { jsonrpc: '2.0', id: json.id, result: { tools: recordedTools } } : undefined,
    );
    const { report, recording } = await audit({ domain: 'www.example.com', ...options }, testContext({ publicHosts }));
    const ajv = addFormats.default(new Ajv2020({ strict: false }));
    const misfits = recording.calls.flatMap(({ scenario, step, tool, arguments: args, variation }) => {
      const { inputSchema } = recordedTools.find(({ name }) => name === tool);
      const meta = { 'ucp-agent': { profile: 'https://agent.example.com/' }, 'idempotency-key': 'a' };
      return variation === 'invalid' || ajv.validate(inputSchema, { ...args, meta })
        ? []
        : `${scenario}/${step}: ${ajv.errorsText()}`;
    });
    // One probe goes past the limit on ids on purpose, to see how it is enforced.
    expect(misfits.filter((each) => !each.startsWith('lookup-batch/long-list'))).toEqual([]);
    expect(recording.calls.length).toBeGreaterThan(60);
    expect(recording.calls.filter(({ tool }) => tool === 'complete_checkout')).toEqual([]);
    expect(report).toMatchObject({ note: null, left_behind: [] });
    const errors = report.findings.filter(({ severity }) => severity === 'error');
    expect(errors.map(({ rule, owner }) => `${rule} ${owner?.party}`)).toEqual(['reply-schema platform']);
  },
);
