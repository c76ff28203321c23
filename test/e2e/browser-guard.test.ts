import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { type App, startApp } from '../support/app.ts';
import { OFFLINE_CHROME_FLAGS } from '../support/offline-chrome.ts';
import { htmlPage, register } from '../support/pages.ts';
import { listenPrivately } from '../support/private-listener.ts';
import { startServer, type TestServer } from '../support/server.ts';

let app: App;
let site: TestServer;
let files: Record<string, string>;

// A test store's page is guarded as a public one is, so the tests' own server takes the place of the stores' origin.
beforeAll(async () => {
  site = await startServer(({ path }) => {
    const name = path.split('/').at(-1);
    const headers = { 'content-type': 'text/javascript' };
    return name.endsWith('.js') ? new Response(files[name], { headers }) : htmlPage(files[name] ?? '');
  });
  app = await startApp({
    CARTWRIGHT_STORES_ORIGIN: site.origin,
    CARTWRIGHT_BROWSERS: '1',
    // Gives a sandboxed frame a process of its own, as a frame from another site has.
    CARTWRIGHT_CHROME_FLAGS: `${OFFLINE_CHROME_FLAGS} --disable-features=Translate`,
  });
});
afterAll(() => Promise.all([app.stop(), site.close()]));

/** Opens a page whose one tool runs `body`, and gives the reply. */
async function runInPage(body: string, others = {}, domain = 'flower-shop.local') {
  files = { '': `<body><script>${register('get_result', `async () => { ${body} }`)}</script>`, ...others };
  const call = { domain, transport: 'webmcp', tool: 'get_result', allow_purchase: true };
  const { body: reply } = await app.api('POST', '/inspect/call', call);
  expect(reply.failure ?? null).toBeNull();
  return reply;
}

async function listen() {
  const { seen, spellings } = await listenPrivately();
  return { seen, spellings, host: new URL(spellings[0]).host };
}

/** An expression for the address that a WebSocket really had, once it has closed. */
const socket = (url: string, from = 'globalThis') =>
  `new Promise((done) => { const socket = new ${from}.WebSocket(${JSON.stringify(url)}); socket.onclose = () => done(socket.url); })`;
const BLOCKED = expect.stringMatching(/^wss:\/\/blocked\.invalid:1\//);

test('no window or worker of a guarded page has a WebSocket to a private address, WebRTC or WebTransport', async () => {
  const { seen, host } = await listen();
  const attempt = (from = 'globalThis') =>
    `${socket(`ws://${host}/`, from)}.then((url) => [url, ...['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport', 'WebSocketStream', 'SharedWorker'].filter((name) => name in ${from})])`;
  const tell = (how: string) => `${attempt()}.then((result) => ${how}(result))`;
  const { payload } = await runInPage(
    `const heard = (from) => new Promise((done) => { from.onmessage = ({ data }) => done(data); });
    const frame = (attributes) => document.body.appendChild(Object.assign(document.createElement('iframe'), attributes));
    const framed = (attributes) => frame(attributes) && heard(window);
    const blank = frame({}).contentWindow;
    const blob = URL.createObjectURL(new Blob([await (await fetch('worker.js')).text()]));
    const results = {
      page: await ${attempt()},
      blank: await ${attempt('blank')},
      frame: await framed({ src: 'frame' }),
      sandboxed: await framed({ src: 'frame', sandbox: 'allow-scripts' }),
      framedWorker: await framed({ src: 'starter', sandbox: 'allow-scripts' }),
      worker: await heard(new Worker('worker.js')),
      blob: await heard(new Worker(blob)),
      module: await heard(new Worker('module.js', { type: 'module' })),
      nested: await heard(new Worker('outer.js')),
    };
    const popup = open();
    return { ...results, popup: [new popup.WebSocket('ws://${host}/').url, ...('RTCPeerConnection' in popup ? ['RTC'] : [])] };`,
    {
      frame: `<script>${attempt()}.then((result) => parent.postMessage(result, '*'))</script>`,
      starter: `<script>new Worker('data:,${encodeURIComponent(tell('postMessage')).replaceAll("'", '%27')}').onmessage = ({ data }) => parent.postMessage(data, '*')</script>`,
      'worker.js': tell('postMessage'),
      'module.js': `import './worker.js'`,
      'outer.js': `new Worker('worker.js').onmessage = ({ data }) => postMessage(data)`,
    },
  );
  const places = ['page', 'blank', 'frame', 'sandboxed', 'worker', 'blob', 'module', 'nested', 'framedWorker', 'popup'];
  expect(payload).toEqual(Object.fromEntries(places.map((place) => [place, [BLOCKED]])));
  expect(seen.connections).toBe(0);
});

test('a guarded page can start no service worker', async () => {
  const registering = `navigator.serviceWorker.register('service.js').then(() => ({}), ({ name }) => ({ name }))`;
  expect((await runInPage(`return ${registering}`, { 'service.js': '' })).payload).toEqual({ name: 'SecurityError' });
});

test('no spelling of the address gets through, even after the page has replaced the built-ins', async () => {
  const { seen, spellings } = await listen();
  const { payload } = await runInPage(`
    const { exec } = RegExp.prototype;
    RegExp.prototype.exec = () => [''];
    const inherited = { WebSocket: WebSocket.prototype.constructor };
    const sockets = [${spellings.map((url) => socket(url, 'inherited'))}];
    RegExp.prototype.exec = exec;
    return { urls: await Promise.all(sockets) };`);
  expect(payload.urls).toEqual(spellings.map(() => BLOCKED));
  expect(seen.connections).toBe(0);
});

test('hints, beacons and streams open no connection, and WebRTC sends no packet', async () => {
  const { seen, host } = await listen();
  const udp = createSocket('udp4').on('message', () => seen.connections++);
  await once(udp.bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void udp.close());
  const url = `http://${host}/`;
  const rules = JSON.stringify({ prefetch: [{ urls: [`${url}a`] }], prerender: [{ urls: [`${url}b`] }] });
  await runInPage(`
    const add = (tag, attributes) => document.head.appendChild(Object.assign(document.createElement(tag), attributes));
    for (const rel of ['preconnect', 'prefetch', 'prerender', 'modulepreload']) add('link', { rel, href: '${url}' });
    add('script', { type: 'speculationrules', text: '${rules}' });
    document.body.appendChild(document.createElement('iframe')).src = '${url}';
    navigator.sendBeacon('${url}', 'x');
    if (window.RTCPeerConnection) {
      const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' }] });
      peer.createDataChannel('x');
      await peer.setLocalDescription();
    }
    await new Promise((done) => { new EventSource('${url}').onerror = done; });
    for (let trips = 0; trips < 20; trips++) await fetch('wait');`);
  expect(seen.connections).toBe(0);
});

test('a WebSocket that the guard allows is sent, and one that it blocks is reported', async () => {
  const { host } = await listen();
  files = {
    '': `<script>Promise.all([${socket('/live')}, ${socket(`ws://${host}`)}]).then(() => { ${register('a')} })</script>`,
  };
  const { body } = await app.api('POST', '/inspect/webmcp', { domain: 'flower-shop.local', screenshot: false });
  expect(site.requests.find(({ path }) => path === '/live').headers.upgrade).toBe('websocket');
  expect(body.advice).toMatchObject([{ code: 'page_requests_blocked', message: expect.stringContaining(host) }]);
});

test("a local store's page reaches this machine, in the browser that a guarded page has just used", async () => {
  const { seen, host } = await listen();
  await runInPage('return {}');
  await runInPage(`await ${socket(`ws://${host}/`)}`, {}, site.origin);
  expect(seen.connections).toBe(1);
});
