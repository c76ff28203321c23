import { expect } from 'vitest';
import type { App } from './app.ts';

const domain = 'flower-shop.local';

/** For a test that needs an audit to exist, whatever it looked at. */
export const SHORT_AUDIT = { only_rules: ['journey'] };

/** One of everything that a workspace can own, with `marker` written into whatever takes text. Gives ids by path. */
export async function makeOneOfEach(api: App['api'], marker: string, audit = {}): Promise<Record<string, string>> {
  async function make(path: string, body: object, method = 'POST') {
    const reply = await api(method, path, body);
    expect(reply.status, `${path}: ${reply.body.detail}`).toBeLessThan(300);
    return reply.body;
  }
  const sessions = (await make('/sessions', { title: marker })).id;
  const cart = { line_items: [{ item: { id: 'sunflowers-classic' }, quantity: 1 }], buyer: { first_name: marker } };
  await make('/inspect/call', { domain, session_id: sessions, tool: 'create_cart', arguments: { cart } });
  await make('/model-keys/openai', { api_key: `key-${marker}` }, 'PUT');
  const comparisons = await make('/comparisons', {
    domain,
    task: `Find roses for ${marker}`,
    runs: [{}, { connection: 'rest' }],
  });
  const runs = (await make('/runs', { domain, task: `Find roses for ${marker}` })).id;
  for (const id of [runs, ...comparisons.runs.map((run) => run.id)]) await api('GET', `/runs/${id}?wait=60`);
  const audits = (await make('/audits', { domain, query: marker, ...audit })).id;
  await api('GET', `/audits/${audits}?wait=60`);
  const tasks = `tasks: [{ task: Find roses for ${marker}, expect: { outcome: checkout_reached } }]`;
  const evaluations = (await make('/evaluations', { domain, tasks, trials: 1 })).id;
  await api('GET', `/evaluations/${evaluations}?wait=60`);
  return {
    sessions,
    evaluations,
    audits,
    runs,
    comparisons: comparisons.id,
    results: (await make('/inspect/discover', { manifest: { marker } })).result_id,
    tokens: (await make('/tokens', { name: marker, abilities: ['inspect'] })).id,
    monitors: (await make('/monitors', { domain, interval_minutes: 60 })).id,
    connections: (await make('/connections', { kind: 'header', domain: 'hotel.local', token: `token-${marker}` }))
      .connection.id,
  };
}
