import { describe, expect, it } from 'vitest';
import { fitEvent } from '../../../workers/core/session/events.ts';
import { writeRecording } from '../../../workers/core/session/recording.ts';

const request = { method: 'POST', url: 'https://shop.example.com/mcp?a=1', headers: { accept: '*/*' }, body: '{}' };
const response = { status: 200, headers: { 'content-type': 'application/json' }, body: '"é', truncated: true };
const exchange = { id: 'x', transport: 'mcp', request, response, started_at: '2026-12-01T00:00:00Z', duration_ms: 9 };
const events = [
  { seq: 1, type: 'call', tool: 'get_cart', exchanges: [{ ...exchange, wait_ms: 7 }] },
  { seq: 2, type: 'hold', exchanges: [] },
  { seq: 3, type: 'discover', exchanges: [{ ...exchange, response: null }] },
];

async function written(format: 'json' | 'har', pages: unknown[][]) {
  const header = { exported_at: '2026-12-01T00:00:00Z', masked: false, session: { title: 'a ] b', holds: [] } };
  let text = '';
  for await (const piece of writeRecording(format, { header, version: '1.0.0', pages } as never)) text += piece;
  return JSON.parse(text);
}

describe('a recording', () => {
  const pages = events.map((event) => [event]);

  it('joins its pages into one document', async () => {
    expect(await written('json', pages)).toMatchObject({ format_version: 1, kind: 'session', events });
    expect((await written('json', [[]])).events).toEqual([]);
  });

  it('is a HAR entry for each exchange, answered or not', async () => {
    const { log } = await written('har', pages);
    expect(log.version).toBe('1.2');
    expect(log.entries).toMatchObject([
      {
        time: 9,
        timings: { send: 0, wait: 7, receive: 2 },
        request: { queryString: [{ name: 'a', value: '1' }], postData: { text: '{}' } },
        response: { status: 200, content: { size: 3, text: '"é', comment: expect.stringContaining('Cut short') } },
      },
      { response: { status: 0 } },
    ]);
  });
});

it('empties only the largest members of an event that outgrows a row', () => {
  const { text, bytes } = fitEvent({
    tool: 'a',
    result: { big: '€'.repeat(400_000) },
    payload: { big: 'x'.repeat(9) },
  });
  expect(JSON.parse(text)).toEqual({ tool: 'a', result: null, payload: { big: 'xxxxxxxxx' }, omitted: ['result'] });
  expect(bytes).toBe(text.length);
});
