import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { commandFor, type Operation, operationsOf } from '../../web/reference/operations.ts';
import { startApp } from '../support/app.ts';
import { calling, startModelServer } from '../support/model-servers.ts';
import { HOSTED, invite, PASSWORD, signUp } from '../support/people.ts';
import { startServer } from '../support/server.ts';
import { type Loose, lines } from '../support/store-client.ts';
import { startTestStore } from '../support/test-store.ts';

// Runs each command of the API reference in a shell. In `/things/{id}`, `$ID` is what `POST /things` answered. Any other
// variable that an example has is given here, as its reader would give it.

const [app, shop, model, receiver] = await Promise.all([
  startApp(),
  startTestStore(),
  startModelServer(),
  startServer(() => ({})),
]);
afterAll(() => Promise.all([app.stop(), shop.close(), model.close(), receiver.close()]));

const document = (await app.api('GET', '/openapi.json')).body;
const domain = 'flower-shop.local';
const replies: Record<string, Loose> = {};
const api = async (method: string, path: string, body?: object) => (await app.api(method, path, body)).body;
const nameOf = ({ method, path }: Operation) => `${method} ${path.replace('/api/v1', '')}`;
const idOf = (things: string) => replies[`POST /${things}`]?.id;
const lastPart = (url: string) => url.split('/').at(-1);

function openCheckout() {
  const checkout = { line_items: lines() };
  return api('POST', '/inspect/call', {
    domain,
    session_id: idOf('sessions'),
    tool: 'create_checkout',
    arguments: { checkout },
  });
}

/** With curl, since Node does not resolve the test stores' `stores.localhost`. */
async function consent(url: string) {
  const scopes = new URL(url).searchParams.get('scope')?.split(' ') ?? [];
  const form = ['decision=allow', ...scopes.map((scope) => `scope=${scope}`)].flatMap((pair) => ['-d', pair]);
  const where = ['--connect-to', '::127.0.0.1:', '-o', '/dev/null', '-w', '%{redirect_url}'];
  return (await promisify(execFile)('curl', [url, ...form, ...where])).stdout;
}

let people: Awaited<ReturnType<typeof signUp>>[] = [];
const invitation = () => invite(people[0], 'member', idOf('workspaces'));

const VARIABLES: [route: RegExp, values: () => unknown][] = [
  [/embedded/, async () => ({ CONTINUE_URL: (await openCheckout()).payload.continue_url })],
  [/holds/, async () => ({ HOLD_ID: (await openCheckout()).hold.id })],
  [/^GET .*\/page$/, async () => void (await api('POST', '/inspect/webmcp', { domain, session_id: idOf('sessions') }))],
  [/ \/results\//, () => ({ ID: replies['POST /inspect/discover'].result_id })],
  [/ \/shares\//, () => ({ TOKEN: lastPart(replies['POST /sessions/{id}/share'].url) })],
  [/status-pages/, () => ({ TOKEN: lastPart(replies['POST /monitors'].status_url) })],
  [/model-keys/, () => ({ PROVIDER: 'openai', API_KEY: 'a-key' })],
  [/^PATCH \/monitors/, () => ({ WEBHOOK_URL: receiver.origin })],
  [/manifests/, () => ({ HASH: replies['POST /monitors/{id}/run'].manifest_hash })],
  [
    /monitors.*reports/,
    async () => {
      const { id } = await api('POST', '/monitors', {
        domain: `vague-tools.${domain}`,
        interval_minutes: 60,
        depth: 'tools',
      });
      return { ID: id, REPORT_ID: (await api('POST', `/monitors/${id}/run`)).report_id };
    },
  ],
  [
    /approvals/,
    async () => {
      model.will(calling('complete_checkout', { id: 'a' }), { text: 'It was not approved.' });
      const { id } = await api('POST', '/runs', { domain: shop.url, task: 'Pay.', model: model.choice });
      return { ID: id, APPROVAL_ID: (await api('GET', `/runs/${id}?wait=60`)).pending.id };
    },
  ],
  [/connections\//, () => ({ ID: replies['POST /connections'].connection.id })],
  [/callback/, async () => ({ CALLBACK_URL: await consent(replies['POST /connections'].authorization_url) })],
  [/me\/workspace/, () => ({ WORKSPACE_ID: idOf('workspaces') })],
  [/{code}/, async () => ({ CODE: lastPart((await invite(people[1])).path) })],
  [/^PATCH .*{member_id}/, async () => void (await people[1].api('POST', `${(await invitation()).path}/accept`))],
  [/{member_id}/, () => ({ MEMBER_ID: people[1].id })],
  [/{invitation_id}/, async () => ({ INVITATION_ID: (await invitation()).id })],
];

async function runExample(operation: Operation) {
  const name = nameOf(operation);
  const things = /^\w+ \/([\w-]+)\/{id}/.exec(name)?.[1] ?? '';
  const env = {
    PATH: process.env.PATH,
    CARTWRIGHT_TOKEN: app.token,
    EMAIL: people[0]?.email,
    PASSWORD,
    ID: idOf(things),
  };
  for (const [route, values] of VARIABLES) if (route.test(name)) Object.assign(env, await values());
  // What was started has ended, as its reader would have waited for.
  if (idOf(things) && document.paths[`/api/v1/${things}/{id}`]?.get?.parameters.some(({ name }) => name === 'wait'))
    await api('GET', `/${things}/${idOf(things)}?wait=60`);

  const documented = operation.replies.map(({ status }) => status).filter((status) => /^[12]/.test(status));
  // A socket stays open.
  const limit = documented.includes('101') ? '--max-time 1' : '';
  const curl = `curl() { command curl -s ${limit} -w '\\n%{http_code}' "$@" || true; }`;
  const script = `set -u; ${curl}\n${commandFor(operation, document, app.url)}`;
  const { stdout } = await promisify(execFile)('sh', ['-c', script], { env, cwd: app.dataDir, maxBuffer: 64 << 20 });
  const body = stdout.slice(0, -4).replace(/^\n200/, '');
  expect(documented, body.slice(0, 500)).toContain(stdout.slice(-3));
  replies[name] = body.startsWith('{') ? JSON.parse(body) : {};
  expect(replies[name].failure ?? null).toBeNull();
  expect(replies[name].ok).not.toBe(false);
}

/** What makes a thing comes before what reads it, and a part is deleted before its whole. */
function rank({ method, path }: Operation) {
  if (method === 'DELETE') return 200 - path.length;
  return method === 'GET' ? 3 : Number(path.includes('{') || method !== 'POST') + Number(method === 'POST') / 2;
}

const all = operationsOf(document).toSorted((one, other) => rank(one) - rank(other));
const isHosted = ({ credential, path }: Operation) => credential === 'sign_in' || path.includes('/invitations/');
const named = (operations: Operation[]) => operations.map((each) => [nameOf(each), each] as const);

test.each(named(all.filter((each) => !isHosted(each))))('%s', (_name, operation) => runExample(operation));

test('two people sign up to the hosted playground', async () => {
  await app.restart(HOSTED);
  people = [await signUp(app, 'Reader'), await signUp(app, 'Colleague')];
  expect(people[0].id).not.toBe(people[1].id);
});

test.each(named(all.filter(isHosted)))('%s', (_name, operation) => runExample(operation));
