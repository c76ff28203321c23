import { expect } from 'vitest';
import { runSchema } from '../../workers/contract/runs.ts';
import type { App } from './app.ts';

/** Drives runs through an app's API. */
export function runsOf(app: () => App) {
  async function start(body: object): Promise<{ id: string; session_id: string }> {
    const started = await app().api('POST', '/runs', { domain: 'flower-shop.local', task: 'Find roses.', ...body });
    expect(started.status, JSON.stringify(started.body)).toBe(202);
    return started.body;
  }

  /** The run once it has ended or needs an approval. */
  async function settled({ id }: { id: string }) {
    return runSchema.parse((await app().api('GET', `/runs/${id}?wait=100`)).body);
  }

  async function events({ session_id }: { session_id: string }, type?: string) {
    const { body } = await app().api('GET', `/sessions/${session_id}/timeline`);
    return body.events.filter((event: { type: string }) => type === undefined || event.type === type);
  }

  return { start, settled, events, run: async (body: object) => settled(await start(body)) };
}
