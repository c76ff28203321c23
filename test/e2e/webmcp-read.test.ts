import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { webmcpReplySchema } from '../../workers/contract/browser.ts';
import { startApp } from '../support/app.ts';
import { htmlPage, register, scriptPage, toolNames } from '../support/pages.ts';
import { type Handler, startServer, type TestServer } from '../support/server.ts';
import { PATIENT } from '../support/shared.ts';

const app = await startApp(PATIENT);
let site: TestServer;
let other: TestServer;

const HANG = () => undefined;
const hits = (path: string) => site.requests.filter((request) => request.path === path).length;
const pages: Record<string, Handler> = {
  '/': () => scriptPage(register('home')),
  '/late': () => scriptPage(`setTimeout(() => { ${register('late')} }, 1000);`),
  '/batches': () => scriptPage(register('first'), `setTimeout(() => { ${register('second')} }, 700);`),
  '/hang': HANG,
  '/loading': () => htmlPage(`<script>${register('early')}</script><img src="/hang">`),
  '/slow-once': () => (hits('/slow-once') === 1 ? undefined : scriptPage(register('second_try'))),
  '/spin': () => scriptPage('for (;;);'),
  '/alert': () => scriptPage('alert("Welcome");', register('after_alert')),
  '/moved': () => scriptPage('location.replace("/");'),
  '/rejected': () => scriptPage('document.modelContext.registerTool({ name: "lame", description: "No execute." });'),
  '/both': () => scriptPage(register('one', undefined, 'navigator'), register('one')),
  '/challenge': () => htmlPage('Wait', { status: 403, headers: { 'cf-mitigated': 'challenge' } }),
  '/missing': () => htmlPage(`<script>${register('lost')}</script>`, { status: 404 }),
  '/dropped': (_request, response) => response.destroy(),
  '/worker.js': () =>
    new Response('fetch("/from-worker").then(() => postMessage(1));', {
      headers: { 'content-type': 'text/javascript' },
    }),
  '/from-worker': () => new Response(),
  '/with-worker': () => scriptPage(`new Worker("/worker.js").onmessage = () => { ${register('worked')} };`),
  '/private': ({ headers }) =>
    htmlPage(`<img src="${other.origin}/pixel"><script>${register(`for_${headers['x-pass']}`)}</script>`),
};

beforeAll(async () => {
  site = await startServer((request, response) => pages[request.path](request, response));
  other = await startServer(() => new Response(null, { status: 204 }));
});
afterAll(() => Promise.all([app.stop(), site.close(), other.close()]));

async function read(input: object) {
  const { status, body } = await app.api('POST', '/inspect/webmcp', { screenshot: false, ...input });
  expect(status).toBe(200);
  return webmcpReplySchema.parse(body);
}
const readPath = (path: string, more: object = {}) => read({ url: site.origin + path, ...more });
const codes = (notes: { code: string }[]) => notes.map(({ code }) => code);

describe.concurrent('a page with tools', () => {
  test("gives the flower shop's script and form tools, graded, with a screenshot", async () => {
    const reply = await read({ domain: 'flower-shop.local', screenshot: true });
    expect(reply).toMatchObject({ ok: true, model_context: true, api: 'native', quality: { grade: 'A' }, advice: [] });
    expect(reply.tools).toContainEqual(
      expect.objectContaining({ name: 'search_products', source: 'form', effect: 'write', needs: 'allow_tools' }),
    );
    expect(reply.tools).toContainEqual(
      expect.objectContaining({ name: 'view_cart', effect: 'read', needs: 'nothing' }),
    );
    expect(reply.tools).toContainEqual(
      expect.objectContaining({ name: 'place_order', source: 'script', effect: 'order' }),
    );
    expect(reply.screenshot).toMatch(/^data:image\/jpeg;base64,\/9j\//);
  });

  test("opens a domain's home page, and needs no profile", async () => {
    expect(toolNames(await read({ domain: `${site.host}/some/product?x=1` }))).toEqual(['home']);
  });

  test.each([
    ['/late', ['late']],
    ['/batches', ['first', 'second']],
    ['/alert', ['after_alert']],
    ['/moved', ['home']],
    ['/both', ['one']],
  ])('%s gives %j', async (path, names) => {
    const reply = await readPath(path);
    expect([toolNames(reply), reply.advice]).toEqual([names, []]);
  });

  test('takes a page that is still loading, with no second try', async () => {
    const reply = await readPath('/loading');
    expect([toolNames(reply), reply.attempts, codes(reply.advice)]).toEqual([['early'], 1, ['page_still_loading']]);
  });

  test('gives a slow page one more try', async () => {
    const reply = await readPath('/slow-once', { timeout_ms: 6000 });
    expect([toolNames(reply), reply.attempts]).toEqual([['second_try'], 2]);
  });

  test('reads tools given to the older API, and advises on it', async () => {
    const reply = await read({ domain: 'older-model-context.flower-shop.local' });
    expect([reply.ok, reply.model_context, codes(reply.advice)]).toEqual([true, false, ['navigator_model_context']]);
  });

  test("sees the requests of the page's workers too", async () => {
    expect(toolNames(await readPath('/with-worker', { headers: { 'x-pass': 'opensesame' } }))).toEqual(['worked']);
    expect(site.requests.find(({ path }) => path === '/from-worker')?.headers['x-pass']).toBe('opensesame');
  });

  test("sends the caller's headers to the store alone, and masks their echo", async () => {
    expect(toolNames(await readPath('/private', { headers: { 'X-Pass': 'opensesame' } }))).toEqual(['for_[masked]']);
    expect(other.requests.map(({ headers }) => headers['x-pass'])).toEqual([undefined]);
  });
});

describe.concurrent('a page that fails', () => {
  test.each([
    ['no-model-context', { code: 'no_model_context' }, false],
    ['no-page-tools', { code: 'no_tools' }, true],
    [
      'page-error',
      { code: 'page_load_failed', status: 500, message: 'The page could not be loaded in the browser.' },
      false,
    ],
    ['page-private-redirect', { code: 'not_public', message: 'That address is not a public web page.' }, false],
  ])('%s gives %j', async (fault, failure, model_context) => {
    const reply = await read({ domain: `${fault}.flower-shop.local` });
    expect(reply).toMatchObject({ ok: false, failure: { layer: 'webmcp', ...failure }, model_context, tools: [] });
  });

  test("is not graded when it is a site's 404 page, though that has the site's tools", async () => {
    const reply = await readPath('/missing');
    expect(reply).toMatchObject({ failure: { code: 'page_load_failed', status: 404 }, quality: null, tools: [] });
  });

  test.each([
    ['never finishes loading', () => ({ domain: 'page-timeout.flower-shop.local' })],
    ['never answers', () => ({ url: `${site.origin}/hang` })],
    ['never yields', () => ({ url: `${site.origin}/spin` })],
  ])('times out after two tries when it %s', async (_what, target) => {
    const { failure, attempts } = await read({ ...target(), timeout_ms: 1000 });
    expect([failure?.code, attempts]).toEqual(['page_timeout', 2]);
    expect(failure?.message).toMatch(/^The browser could not open the page: /);
  });

  test.each([
    ['/rejected', 'no_tools', /lame: .*execute/],
    ['/challenge', 'page_load_failed', /bot challenge/],
    ['/dropped', 'page_load_failed', /net::ERR_/],
  ])('%s gives %s and its cause', async (path, code, cause) => {
    const { failure } = await readPath(path);
    expect(failure?.code).toBe(code);
    expect(`${failure?.message} ${failure?.fix}`).toMatch(cause);
  });

  test('is told just that it is no secure context, once its scheme has been found', async () => {
    const reply = await read({ domain: `shop.test:${site.port}` });
    expect(reply).toMatchObject({
      failure: { code: 'insecure_context' },
      api: null,
      url: `http://shop.test:${site.port}/`,
    });
  });
});

test.each([[{}], [{ domain: 'flower-shop.local', url: 'https://flower-shop.local/' }], [{ url: 'ftp://localhost/' }]])(
  '%j is refused',
  async (input) => {
    expect(await app.api('POST', '/inspect/webmcp', input)).toMatchObject({
      status: 400,
      body: { code: 'invalid_request' },
    });
  },
);
