import { afterAll, expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { storedRows } from '../support/data-folder.ts';
import { HOSTED, signUp } from '../support/people.ts';
import { makeOneOfEach, SHORT_AUDIT } from '../support/resources.ts';

const app = await startApp(HOSTED);
afterAll(() => app.stop());

test("deleting a workspace or an account leaves none of its rows in any database, and all of everyone else's", async () => {
  const [leaver, stayer] = [await signUp(app, 'Leaver'), await signUp(app, 'Stayer')];
  const gone = Object.values(await makeOneOfEach(leaver.api, 'leavermark'));
  const kept = Object.values(await makeOneOfEach(stayer.api, 'stayermark', SHORT_AUDIT));
  const second = (await stayer.api('POST', '/workspaces', { name: 'Second' })).body.id;
  gone.push(...Object.values(await makeOneOfEach(stayer.api, 'secondmark', SHORT_AUDIT)));

  expect((await stayer.api('DELETE', `/workspaces/${second}`)).status).toBe(204);
  expect((await leaver.api('DELETE', '/me')).status).toBe(204);
  expect((await leaver.api('GET', '/sessions')).status).toBe(401);
  await app.kill();

  const rows = storedRows(app.dataDir);
  const mentioning = (text: string) => rows.filter((row) => row.includes(text)).map((row) => row.slice(0, 160));
  // The local runtime itself notes each object's name.
  const left = [...gone, 'leavermark', 'secondmark', leaver.email, leaver.id, leaver.workspaceId, second].flatMap(
    mentioning,
  );
  expect(left.filter((row) => !row.includes('__miniflare_do_name'))).toEqual([]);
  expect([...kept, 'stayermark', stayer.email].filter((text) => mentioning(text).length === 0)).toEqual([]);
});
