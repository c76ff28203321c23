import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { PROVIDERS } from '../../../workers/core/agent/providers/addresses.ts';
import { modelAgent } from '../../../workers/core/agent/providers/model-agent.ts';
import { retryDelay } from '../../../workers/core/agent/providers/retry-delay.ts';
import { fromJson, toJson } from '../../../workers/core/json-text.ts';
import { limits } from '../../../workers/core/limits.ts';
import { testEnvironment } from '../../support/environment.ts';
import { calling, httpError, type ModelServer, startModelServer } from '../../support/model-servers.ts';
import { eventsOf, SIGNATURE } from '../../support/model-wire-formats.ts';
import { startServer } from '../../support/server.ts';

const KEY = 'sk-test-0123456789abcdef';
const TASK = { role: 'user', text: 'Find roses.' };
const TOOLS = [
  {
    name: 'shop.search',
    description: 'Searches the catalog.',
    input_schema: { type: 'object', properties: { query: { type: 'string' } } },
  },
];
const search = calling('shop_search', { query: 'rose' });
const sse = (...events) =>
  new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''), {
    headers: { 'content-type': 'text/event-stream' },
  });

let server: ModelServer;
beforeAll(async () => {
  server = await startModelServer();
});
afterAll(() => server.close());

/** The providers' own host names are answered by the test's server, on loopback. */
const CLIENTS = {
  responses: ['openai', PROVIDERS.openai.baseUrl],
  chat: ['openai', 'https://gateway.example.com/v1'],
  anthropic: ['anthropic', PROVIDERS.anthropic.baseUrl],
  google: ['google', PROVIDERS.google.baseUrl],
  openrouter: ['openrouter', PROVIDERS.openrouter.baseUrl],
  workers: ['workers-ai', PROVIDERS['workers-ai'].exampleUrl],
  local: ['openai-compatible', 'https://llama.example.com/v1'],
};

function takeTurn(client, more = {}, host = server) {
  const [provider, baseUrl] = CLIENTS[client];
  const env = testEnvironment({ publicHosts: { [new URL(baseUrl).hostname]: host } });
  const agent = modelAgent(env, { provider, name: 'test', baseUrl, apiKey: KEY }, 'You shop.', TOOLS);
  const { signal } = new AbortController();
  return agent.takeTurn({ entries: [TASK], number: 1, secondAttempt: false, signal, onText() {}, ...more });
}

describe.each(Object.keys(CLIENTS))('%s', (client) => {
  test('streams text, counts tokens, and sends a key that is never recorded', async () => {
    server.will({ text: 'Roses are here.' });
    const pieces = [];
    const turn = await takeTurn(client, { onText: (text) => pieces.push(text) });
    expect(turn).toMatchObject({
      kind: 'answered',
      text: 'Roses are here.',
      calls: [],
      tokens: { input: 100, output: 20 },
    });
    expect(pieces).toEqual(['Roses a', 're here.']);
    expect(JSON.stringify(server.requests[0].headers)).toContain(KEY);
    expect(turn.exchanges).toMatchObject([{ transport: 'model', response: { status: 200 } }]);
    expect(JSON.stringify(turn)).not.toContain(KEY);
  });

  test("calls a tool by the store's name, and is shown the result next turn", async () => {
    server.will(search, { text: 'Done.' });
    const { text, calls, memory } = await takeTurn(client);
    expect(calls).toEqual([{ id: '1.0', tool: 'shop.search', arguments: { query: 'rose' } }]);
    const said = JSON.parse(JSON.stringify({ role: 'assistant', text, calls, memory }));
    const result = { role: 'tool', callId: '1.0', tool: 'shop.search', text: 'Twelve red roses', error: null };
    expect(await takeTurn(client, { entries: [TASK, said, result], number: 2 })).toMatchObject({ text: 'Done.' });
    expect(server.requests[1].body).toContain('Twelve red roses');
    expect(server.requests[1].body).not.toContain('shop.search');
    if (client === 'google') expect(server.requests[1].body).toContain(SIGNATURE);
  });

  test('long numbers in its calls are kept, and shown to it next turn', async () => {
    const written = ['{"id":9007199254740992}', '{"id":9007199254740993}', '{"id":[1e400,0.12345678901234567890123]}'];
    server.will(
      { calls: written.map((text) => ({ name: 'shop_search', arguments: fromJson(text) })) },
      { text: 'Done.' },
    );
    const { text, calls, memory } = await takeTurn(client);
    expect(calls.map((call) => toJson(call.arguments))).toEqual(written);
    await takeTurn(client, { entries: [TASK, { role: 'assistant', text, calls, memory }], number: 2 });
    for (const call of written) expect(server.requests[1].body.replaceAll('\\', '')).toContain(call);
  });

  test('a stream that ends early is cut off, and its call is not offered', async () => {
    server.will({ ...search, text: 'Looking.', unfinished: true });
    const turn = await takeTurn(client);
    expect(turn.kind).toBe('cut_off');
    expect(turn.calls).toBeUndefined();
  });

  test('an empty answer is a refusal', async () => {
    server.will({});
    expect((await takeTurn(client)).error.message).toMatch(/said nothing/);
  });

  test('a passing outage is ridden out', async () => {
    server.will(httpError(500, { error: { message: 'Oops' } }), { text: 'Back.' });
    expect(await takeTurn(client)).toMatchObject({ kind: 'answered', exchanges: [{}, {}] });
  });

  test('a bad key is named, not retried, and not repeated', async () => {
    server.will(httpError(401, { error: { message: `Incorrect key ${KEY}` } }));
    const turn = await takeTurn(client);
    expect(turn.error).toMatchObject({ code: 'provider_error', blame: 'provider' });
    expect(turn.error.message).toMatch(/did not accept the key\. This is not the store's fault/);
    expect(server.requests).toHaveLength(1);
    expect(JSON.stringify(turn)).not.toContain(KEY);
  });
});

test.each([
  ['responses', 'max_output_tokens'],
  ['chat', 'length'],
  ['anthropic', 'max_tokens'],
  ['anthropic', 'model_context_window_exceeded'],
  ['google', 'MAX_TOKENS'],
  ['google', 'CONTINUATION'],
  ['openrouter', 'length'],
  ['openrouter', 'error'],
  ['workers', 'length'],
  ['workers', 'model_length'],
  ['local', 'length'],
])('%s: %s is a cut-off', async (client, reason) => {
  server.will({ ...search, reason });
  expect((await takeTurn(client)).kind).toBe('cut_off');
});

test.each([
  ['responses', { reason: 'content_filter' }, /declined/],
  ['responses', { refusal: 'No.' }, /declined/],
  ['chat', { reason: 'content_filter' }, /declined/],
  ['chat', { refusal: 'No.' }, /declined/],
  ['anthropic', { ...search, reason: 'refusal' }, /declined/],
  ...['SAFETY', 'PROHIBITED_CONTENT', 'BLOCKLIST', 'SPII', 'RECITATION'].map((reason) => [
    'google',
    { reason },
    /declined/,
  ]),
  ['google', sse({ promptFeedback: { blockReason: 'SAFETY' } }), /declined/],
  ['google', { reason: 'MALFORMED_FUNCTION_CALL' }, /did not write the call/],
  ['openrouter', { reason: 'content_filter' }, /declined/],
  ['openrouter', httpError(403, { error: { code: 403, message: 'Your input was flagged by moderation' } }), /declined/],
  [
    'openrouter',
    { streamError: { error: { code: 400, message: 'No', metadata: { error_type: 'refusal' } } } },
    /declined/,
  ],
  ['local', { text: '{"name": "shop_search", "arguments": {"query": "rose"}}' }, /did not write the call/],
  ['local', { text: "Sorry, I can't help with making purchases." }, /declined.*making purchases/],
])('%s: %j is a refusal', async (client, answer, words) => {
  server.will(answer);
  const { error } = await takeTurn(client);
  expect(error).toMatchObject({ code: 'model_refusal', blame: 'model' });
  expect(error.message).toMatch(words);
});

const anthropicError = (type) => ({ type: 'error', error: { type, message: 'No' } });
const googleError = (code, status, message = 'No') => httpError(code, { error: { code, status, message } });
const routerError = (code) => httpError(code, { error: { code, message: 'No' } });
const workersError = (status, code) => httpError(status, { success: false, errors: [{ code, message: 'No' }] });

test.each([
  ['responses', /how fast/, 3, httpError(429, { error: { code: 'rate_limit_exceeded' } }, { 'retry-after-ms': '1' })],
  ['responses', /how fast/, 1, httpError(429, { error: { message: 'No' } }, { 'retry-after': '3600' })],
  ['responses', /credit/, 1, httpError(429, { error: { code: 'insufficient_quota', message: 'No' } })],
  [
    'responses',
    /outage/,
    3,
    { streamError: { type: 'response.failed', response: { error: { code: 'server_error', message: 'No' } } } },
  ],
  ['chat', /outage/, 3, httpError(500, { error: { message: 'No' } })],
  ['chat', /overloaded/, 3, httpError(503, { error: { message: 'No' } })],
  ['anthropic', /how fast/, 3, httpError(429, anthropicError('rate_limit_error'))],
  ['anthropic', /overloaded/, 3, httpError(529, anthropicError('overloaded_error'))],
  ['anthropic', /overloaded/, 3, { ...search, streamError: anthropicError('overloaded_error') }],
  ['google', /how fast/, 3, googleError(429, 'RESOURCE_EXHAUSTED')],
  ['google', /overloaded/, 3, googleError(503, 'UNAVAILABLE')],
  ['google', /accept the key/, 1, googleError(400, 'INVALID_ARGUMENT', 'API key not valid.')],
  ['openrouter', /how fast/, 3, routerError(429)],
  ['openrouter', /credit/, 1, routerError(402)],
  ...[502, 408, 524].map((code) => ['openrouter', /outage/, 3, routerError(code)]),
  ...[503, 529].map((code) => ['openrouter', /overloaded/, 3, routerError(code)]),
  ['openrouter', /outage/, 3, httpError(200, { error: { code: 502, message: 'No' } })],
  ['openrouter', /credit/, 1, { ...search, streamError: { error: { code: 402, message: 'No' } } }],
  ['workers', /daily allowance/, 1, workersError(429, 3036)],
  ['workers', /overloaded/, 3, workersError(429, 3040)],
  ['workers', /outage/, 3, workersError(408, 3007)],
  [
    'local',
    /rejected.*exceeds the context/,
    1,
    httpError(400, { error: { message: 'The prompt exceeds the context' } }),
  ],
  ['local', /overloaded.*server busy/, 3, httpError(503, { error: 'server busy' })],
  ['local', /not a model's/, 1, new Response('<html>Welcome</html>')],
])('%s: a provider error that says %s, after %i tries', async (client, words, tries, answer) => {
  server.will(answer);
  const { error } = await takeTurn(client);
  expect(error).toMatchObject({ code: 'provider_error', blame: 'provider' });
  expect(error.message).toMatch(words);
  expect(server.requests).toHaveLength(tries);
});

const quotaError = (retryDelay, quotaId = 'GenerateRequestsPerMinutePerProjectPerModel-FreeTier') => ({
  error: {
    code: 429,
    status: 'RESOURCE_EXHAUSTED',
    message: 'You exceeded your current quota.',
    details: [
      { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId }] },
      { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay },
    ],
  },
});

test.each([
  [45_838, {}, JSON.stringify(quotaError('45.837906927s'))],
  [27_000, {}, JSON.stringify([quotaError('26s')])],
  [2500, {}, `data: {}\n\ndata: ${JSON.stringify(quotaError('2.5s'))}\n\n`],
  [undefined, {}, JSON.stringify(quotaError('3600s'))],
  [500, {}, JSON.stringify(quotaError('soon'))],
  [30_000, { 'retry-after': '30' }, ''],
  [9000, { 'retry-after': new Date(9000).toUTCString() }, ''],
  [500, { 'retry-after': 'soon' }, ''],
])('the wait is %s ms after %j %s', (ms, headers, text) => {
  expect(retryDelay(0, { status: 429, headers: new Headers(headers), text }, 0)).toBe(ms);
});

test.each([
  [/how fast/, quotaError('3600s')],
  [/daily allowance/, quotaError('0.001s', 'GenerateRequestsPerDayPerProjectPerModel-FreeTier')],
])('Gemini is not asked again when its body says that it is no use: %s', async (words, body) => {
  server.will(Response.json(body, { status: 429 }));
  expect((await takeTurn('google')).error.message).toMatch(words);
  expect(server.requests).toHaveLength(1);
});

const piece = (name, text, id) => ({ id, function: { name, arguments: text } });

test.each([
  ['one to an event', ['a', 'b'].map((query) => ({ tool_calls: [{ name: 'shop_search', arguments: { query } }] }))],
  [
    'in pieces',
    [
      piece('shop_search', '{"query":', 'x'),
      piece(null, '"a"}'),
      piece('shop_search', '{"query"'),
      piece('shop_search', ':"b"}'),
    ].map((call) => ({ choices: [{ delta: { tool_calls: [call] } }] })),
  ],
])('Workers AI: calls with no index stay apart, %s', async (_name, events) => {
  server.will(sse(...events, { finish_reason: 'tool_calls' }));
  expect((await takeTurn('workers')).calls.map((call) => call.arguments)).toEqual([{ query: 'a' }, { query: 'b' }]);
});

test.each([
  [5, 'failed'],
  [500, 'answered'],
])('llama.cpp counts %i tokens, which shows whether the tools were in the prompt: %s', async (prompt_tokens, kind) => {
  const usage = { prompt_tokens, completion_tokens: 2 };
  server.will(
    sse({ choices: [{ delta: { content: 'Hello' }, finish_reason: 'stop' }] }, { choices: [], usage, timings: {} }),
  );
  const turn = await takeTurn('local');
  expect([turn.kind, turn.error?.blame]).toEqual([kind, kind === 'failed' ? 'provider' : undefined]);
});

test('the text of an attempt that is made again is taken back', async () => {
  server.will({ text: 'One two', streamError: anthropicError('overloaded_error') }, { text: 'Three' });
  const shown = [''];
  await takeTurn('anthropic', { onText: (text, offset) => shown.push(shown.at(-1).slice(0, offset) + text) });
  expect(shown).toEqual(['', 'One', 'One two', '', 'Th', 'Three']);
});

test.each([false, true])("a provider that hangs is the provider's fault (after its headers: %s)", async (begins) => {
  const asked = Promise.withResolvers();
  const hanging = await startServer((_, response) => {
    if (begins) response.writeHead(200).write(eventsOf('chat', { text: 'Half', unfinished: true }).join(''));
    else asked.resolve();
    return new Promise(() => {});
  });
  const timers = vi.spyOn(globalThis, 'setTimeout');
  const turn = takeTurn('local', { onText: asked.resolve }, hanging);
  await asked.promise;
  const [expire] = timers.mock.calls.find(([, ms]) => ms === limits.modelTimeoutMs);
  timers.mockRestore();
  expire();
  const { error } = await turn;
  expect(error).toMatchObject({
    blame: 'provider',
    message: expect.stringMatching(/provider did not finish its answer/),
  });
  expect(error.message).not.toMatch(/store did not/);
  await hanging.close();
});

test('text arrives while the stream is open, and a reset then is a cut-off', async () => {
  const heard = Promise.withResolvers();
  const dropping = await startServer(async (_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.write(eventsOf('chat', { text: 'Half', unfinished: true }).join(''));
    await heard.promise;
    response.destroy();
  });
  expect(await takeTurn('local', { onText: heard.resolve }, dropping)).toMatchObject({ kind: 'cut_off' });
  await dropping.close();
  expect((await takeTurn('local', {}, dropping)).error.message).toMatch(/could not be reached/);
});

test('a server that ignores `stream` is understood, and missing usage is estimated', async () => {
  const call = { id: 'call_1', type: 'function', function: { name: 'shop_search', arguments: '{"query":' } };
  server.will(
    Response.json({ choices: [{ message: { role: 'assistant', tool_calls: [call] }, finish_reason: 'tool_calls' }] }),
  );
  const turn = await takeTurn('local');
  expect(turn).toMatchObject({ calls: [{ tool: 'shop.search', arguments: null }], estimated: true });
  expect(turn.tokens.input).toBeGreaterThan(0);
  expect(server.requests).toHaveLength(1);
});

test("when hosted, a model's private address is never contacted", async () => {
  server.will({ text: 'Hello.' });
  const access = { provider: 'openai-compatible', name: 'test', baseUrl: server.origin };
  const agent = modelAgent(testEnvironment({ mode: 'hosted' }), access, 'You shop.', TOOLS);
  const { signal } = new AbortController();
  const turn = await agent.takeTurn({ entries: [TASK], number: 1, secondAttempt: false, signal, onText() {} });
  expect(turn.error.message).toMatch(/could not be reached/);
  expect(server.requests).toEqual([]);
});
