import { expect, onTestFinished, test } from 'vitest';
import { parseAddress } from '../../../workers/core/net/address.ts';
import { openDoor } from '../../../workers/core/net/door.ts';
import { parseJson } from '../../../workers/core/net/parse-json.ts';
import { testEnvironment } from '../../support/environment.ts';
import { startServer } from '../../support/server.ts';

test('sends a request and records it', async () => {
  const server = await startServer(() => ({ hello: 'world' }));
  onTestFinished(server.close);
  const address = parseAddress(`shop.test:${server.port}`, 'domain');
  const door = await openDoor(testEnvironment(), address);
  const answer = await door.send({ transport: 'manifest', method: 'GET', url: address.url });
  expect(answer).toMatchObject({ ok: true, status: 200, text: '{"hello":"world"}' });
  expect(parseJson('{,}')).toMatchObject({ line: 1, column: 2 });
});
