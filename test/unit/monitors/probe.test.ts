import { expect, onTestFinished, test } from 'vitest';
import { probe } from '../../../workers/monitors/probe.ts';
import { testContext } from '../../support/environment.ts';
import { startServer } from '../../support/server.ts';

async function restOnlyStore(status: number) {
  const api = await startServer(() => new Response(null, { status }));
  const version = '2026-04-08';
  const services = { 'dev.ucp.shopping': [{ version, transport: 'rest', endpoint: `${api.origin}/ucp` }] };
  const capabilities = { 'dev.ucp.shopping.checkout': [{ version }] };
  const site = await startServer(() => ({ ucp: { version, services, capabilities, payment_handlers: {} } }));
  onTestFinished(() => site.close());
  return { api, failure: async () => (await probe(site.origin, 'tools', testContext())).failure };
}

test('a REST store is up while its endpoint answers at all, and down once it does not', async () => {
  const { api, failure } = await restOnlyStore(404);
  expect(await failure()).toBeUndefined();
  await api.close();
  expect(await failure()).toMatchObject({ code: 'connection_failed', message: expect.stringContaining(api.host) });
});

test('a REST store is down when its gateway has nothing behind it', async () => {
  const { api, failure } = await restOnlyStore(502);
  onTestFinished(() => api.close());
  expect(await failure()).toMatchObject({ code: 'server_error', status: 502 });
});
