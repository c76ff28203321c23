import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type App, startApp } from '../support/app.ts';
import { breakingChanges } from '../support/breaking-changes.ts';
import { cartwright } from '../support/command.ts';
import { moveTimes } from '../support/data-folder.ts';
import { browserOf, HOSTED, PASSWORD } from '../support/people.ts';
import { RELEASES, readPacked, unpackFolder } from '../support/release.ts';

/** What was broken on purpose since each release. CHANGELOG.md has the upgrade step for each. */
const BREAKS = {
  '0.1.0': ['sessions/{id}/timeline', 'sessions/{id}/export', 'shares/{token}/timeline', 'shares/{token}/export'].map(
    (route) => `GET /api/v1/${route} 200.events[].grade can now be null`,
  ),
};

function timeless(answer: unknown) {
  return JSON.parse(
    JSON.stringify(answer)
      .replace(/localhost:\d+/g, 'HOST')
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'TIME'),
  );
}

describe.each(readdirSync(RELEASES))('what release %s left', (release) => {
  const kept = (file: string) => join(RELEASES, release, file);
  const { madeAt, email, token, ids, answers, files } = readPacked(kept('data.json.gz'));
  const folder = mkdtempSync(join(tmpdir(), 'cartwright-release-'));
  let app: App;

  beforeAll(async () => {
    unpackFolder(files, folder);
    moveTimes(folder, Date.now() - madeAt);
    app = await startApp({ ...HOSTED, CARTWRIGHT_DATA_DIR: folder });
  });
  afterAll(async () => {
    await app.stop();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  test('its data folder gives the answers that it gave then', async () => {
    for (const [path, answer] of Object.entries(answers)) {
      const { body } = await app.api('GET', path, undefined, { token });
      expect(timeless(body), path).toMatchObject(timeless(answer));
    }
    // Its overdue alarms have fired by now, and found D1 migrated.
    expect(app.output()).not.toContain('"level":"error"');
  });

  test('its passwords and stored credentials still work, and its sessions go on', async () => {
    expect((await browserOf(app).auth('sign-in/email', { email, password: PASSWORD })).status).toBe(200);
    const post = async (path: string, input: object) => (await app.api('POST', path, input, { token })).body;
    const { exchanges } = await post('/inspect/discover', { domain: 'hotel.local' });
    expect(exchanges[0].request.headers).toHaveProperty('authorization');
    await post('/inspect/tools', { domain: 'flower-shop.local', session_id: ids.sessions });
    const timeline = `/sessions/${ids.sessions}/timeline`;
    const { events } = (await app.api('GET', timeline, undefined, { token })).body;
    expect(events.at(-1)).toMatchObject({ type: 'tools', seq: answers[timeline].events.length + 1 });
  });

  test('its run goes on from the request that it sealed', async () => {
    const path = `/runs/${ids.runs}`;
    expect((await app.api('POST', `${path}/messages`, { text: 'Find tulips.' }, { token })).status).toBe(202);
    const { body } = await app.api('GET', `${path}?wait=60`, undefined, { token });
    expect(body).toMatchObject({ status: 'finished', error: null });
    expect(body.turns).toBeGreaterThan(answers[path].turns);
  });

  test.each(['audit', 'session'])('its %s recording can be judged', async (kind) => {
    const file = join(folder, `${kind}.json`);
    writeFileSync(file, JSON.stringify(readPacked(kept(`${kind}.json.gz`))));
    const { json, stderr } = await cartwright(['replay', file, '--json']);
    expect(json, stderr).toMatchObject({ domain: 'flower-shop.local', ok: true });
  });

  test('its audit recording is read whole, so every rule that passed then still does', async () => {
    const recording = readPacked(kept('audit.json.gz'));
    const { json } = await cartwright(['replay', '-', '--json'], { input: JSON.stringify(recording) });
    const then = answers[`/audits/${ids.audits}`];
    expect(json.passed.map(({ rule }) => rule)).toEqual(expect.arrayContaining(then.passed.map(({ rule }) => rule)));
  });

  test('a program written against its API still works', async () => {
    const released = JSON.parse(readFileSync(kept('openapi.json'), 'utf8'));
    const breaks = breakingChanges(released, (await app.api('GET', '/openapi.json')).body);
    expect(breaks).toEqual(BREAKS[release] ?? []);
  });
});
