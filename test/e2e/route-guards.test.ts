import { beforeAll, expect, test } from 'vitest';
import { ABILITIES } from '../../workers/contract/tokens.ts';
import type { App } from '../support/app.ts';
import { HOSTED, signUp } from '../support/people.ts';
import { makeOneOfEach, SHORT_AUDIT } from '../support/resources.ts';
import { sharedApp } from '../support/shared.ts';

// Walks the OpenAPI document, so that a new route is held to these rules without anyone remembering to add it.

const app = await sharedApp(HOSTED);

/** Open to all: they say nothing of any workspace, or their address is itself the secret. */
const PUBLIC =
  /^\/(status|test-stores|try-stores|me\/session|invitations\/\{code\}|(shares|status-pages)\/\{token\}.*)$/;

/** Where the schema alone does not yield a body that passes validation. */
const BODIES = {
  '/connections/{id}/callback': { url: 'https://example.com/callback?code=a&state=b' },
  '/inspect/discover': { domain: 'flower-shop.local' },
  '/inspect/tools': { domain: 'flower-shop.local' },
  '/inspect/call': { domain: 'flower-shop.local', tool: 'search_catalog' },
  '/inspect/webmcp': { domain: 'flower-shop.local' },
  '/inspect/embedded': { url: 'https://flower-shop.local/checkout/1', handshake: false },
};

let routes: {
  name: string;
  method: string;
  path: string;
  ability?: string;
  secured: boolean;
  body?: object;
  fields: string[];
}[];
let owner: Awaited<ReturnType<typeof signUp>>;
let outsider: Awaited<ReturnType<typeof signUp>>;
let owned: Record<string, string>;

beforeAll(async () => {
  const document = (await app.api('GET', '/openapi.json', undefined, { token: null })).body;
  const resolve = (schema) => (schema?.$ref ? document.components.schemas[schema.$ref.split('/').at(-1)] : schema);
  const sample = (reference) => {
    const schema = resolve(reference);
    if (schema.type === 'object')
      return Object.fromEntries((schema.required ?? []).map((name) => [name, sample(schema.properties[name])]));
    return schema.example ?? schema.enum?.[0] ?? { boolean: true, integer: 60, array: [] }[schema.type] ?? 'x';
  };
  routes = Object.entries(document.paths).flatMap(([full, methods]) =>
    Object.entries(methods).map(([verb, { security, requestBody }]) => {
      const [method, path] = [verb.toUpperCase(), full.replace('/api/v1', '')];
      const schema = resolve(requestBody?.content['application/json'].schema);
      const body = schema && (BODIES[path] ?? sample(schema));
      const fields = Object.keys(schema?.properties ?? {});
      return {
        name: `${method} ${path}`,
        method,
        path,
        body,
        fields,
        secured: Boolean(security),
        ability: security?.[0].token[0],
      };
    }),
  );
  [owner, outsider] = [await signUp(app, 'Owner'), await signUp(app, 'Outsider')];
  owned = { ...(await makeOneOfEach(owner.api, 'guarded', SHORT_AUDIT)), workspaces: owner.workspaceId };
});

function filled(path: string) {
  return path
    .replace(/^\/([\w-]+)\/\{id\}/, (_, kind) => `/${kind}/${owned[kind]}`)
    .replace('{provider}', 'openai')
    .replace('{member_id}', owner.id)
    .replace(/\{\w+\}/g, 'x');
}

/** The routes that did not answer `status`, with what they answered. */
async function exceptions(
  chosen: typeof routes,
  status: number,
  send: (route: (typeof routes)[number]) => ReturnType<App['api']>,
) {
  expect(chosen.length).toBeGreaterThan(0);
  const found = [];
  for (const route of chosen) {
    const reply = await send(route);
    if (reply.status !== status) found.push(`${route.name}: ${reply.status} ${reply.body.detail ?? ''}`);
  }
  return found;
}

const withToken = (token: string | null) => (route) => app.api(route.method, filled(route.path), route.body, { token });
const tokenOf = async (person, abilities) =>
  (await person.api('POST', '/tokens', { name: 'walk', abilities })).body.token;
const aboutOne = () => routes.filter(({ path }) => path.includes('{id}'));

test('every route needs a token, but for those that are meant to be public', () => {
  expect(routes.filter(({ secured, path }) => secured === PUBLIC.test(path)).map(({ name }) => name)).toEqual([]);
});

test.each([null, `cw_${'0'.repeat(48)}`])('a stranger with the token %s gets 401 everywhere', async (token) => {
  expect(
    await exceptions(
      routes.filter(({ secured }) => secured),
      401,
      withToken(token),
    ),
  ).toEqual([]);
});

test.each(ABILITIES)('a token with every ability but %s gets 403 wherever that is needed', async (lacking) => {
  const token = await tokenOf(
    owner,
    ABILITIES.filter((ability) => ability !== lacking),
  );
  expect(
    await exceptions(
      routes.filter(({ ability }) => ability === lacking),
      403,
      withToken(token),
    ),
  ).toEqual([]);
});

test("another site's page gets 403 everywhere with the owner's cookie", async () => {
  const send = (route) =>
    owner.api(route.method, filled(route.path), route.body, { origin: 'https://elsewhere.example.com' });
  expect(
    await exceptions(
      routes.filter(({ secured }) => secured),
      403,
      send,
    ),
  ).toEqual([]);
});

test('the walk has a real resource for every route that names one', async () => {
  expect(
    aboutOne()
      .filter(({ path }) => !owned[path.split('/')[1]])
      .map(({ name }) => name),
  ).toEqual([]);
  const reads = aboutOne().filter(({ method, path }) => method === 'GET' && /^\/[\w-]+\/\{id\}$/.test(path));
  expect(await exceptions(reads, 200, (route) => owner.api('GET', filled(route.path)))).toEqual([]);
});

test('another workspace gets 404 for every resource, by cookie and by token', async () => {
  expect(
    await exceptions(aboutOne(), 404, (route) => outsider.api(route.method, filled(route.path), route.body)),
  ).toEqual([]);
  const forTokens = aboutOne().filter(({ path }) => !path.startsWith('/workspaces'));
  expect(await exceptions(forTokens, 404, withToken(await tokenOf(outsider, ABILITIES)))).toEqual([]);
});

test("another workspace cannot work in the owner's session", async () => {
  const send = (route) => outsider.api(route.method, route.path, { ...route.body, session_id: owned.sessions });
  expect(
    await exceptions(
      routes.filter(({ fields }) => fields.includes('session_id')),
      404,
      send,
    ),
  ).toEqual([]);
});

test("another workspace's lists show nothing of the owner's, who still has it all", async () => {
  const lists = routes.filter(({ method, path, secured }) => method === 'GET' && secured && !path.includes('{'));
  const everything = async (person) =>
    JSON.stringify(await Promise.all(lists.map(async ({ path }) => (await person.api('GET', path)).body)));
  const { workspaces: _, ...resources } = owned;
  const [theirs, owners] = [await everything(outsider), await everything(owner)];
  expect(Object.values(resources).filter((id) => theirs.includes(id))).toEqual([]);
  expect(Object.values(resources).filter((id) => !owners.includes(id))).toEqual([]);
});

test.each([
  ['header', (id: string) => ['', { 'cartwright-workspace': id }] as const],
  ['query', (id: string) => [`?workspace_id=${id}`, {}] as const],
])("a request whose %s names a workspace that is not the caller's is refused everywhere", async (_, naming) => {
  const [query, headers] = naming(owner.workspaceId);
  const token = await tokenOf(outsider, ABILITIES);
  for (const { method, path, body, name } of routes.filter(({ secured }) => secured)) {
    const byCookie = await outsider.api(method, filled(path) + query, body, headers);
    const byToken = await app.api(method, filled(path) + query, body, { token, headers });
    expect([byCookie.body.code, byToken.body.code], name).toEqual(['wrong_workspace', 'wrong_workspace']);
  }
});
