import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildStale } from '../scripts/build/index.ts';
import { root } from '../scripts/paths.ts';
import { startApp } from './support/app.ts';
import { cartwright } from './support/command.ts';
import { HOSTED, signUp } from './support/people.ts';
import { packFolder, RELEASES, writePacked } from './support/release.ts';
import { makeOneOfEach } from './support/resources.ts';

// Keeps what this release stores and promises, for later releases to be tested against.

const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const folder = join(RELEASES, version);
if (existsSync(folder)) throw new Error(`There is already a snapshot of ${version}. Raise the version first.`);

await buildStale();
const app = await startApp(HOSTED);
const person = await signUp(app, 'Keeper');
const ids = await makeOneOfEach(person.api, 'snapshot');
await person.api('PATCH', '/settings', { buyer_context: { currency: 'EUR' } });
await person.api('POST', `/monitors/${ids.monitors}/run`);
const { token } = (
  await person.api('POST', '/tokens', { name: 'all', abilities: ['inspect', 'agent', 'monitors', 'manage'] })
).body;
const runSession = (await person.api('GET', `/runs/${ids.runs}`)).body.session_id;
const paths = [
  ...['sessions', 'runs', 'comparisons', 'results', 'monitors', 'audits', 'evaluations'].map(
    (kind) => `/${kind}/${ids[kind]}`,
  ),
  ...[ids.sessions, runSession].map((id) => `/sessions/${id}/timeline`),
  ...[`/monitors/${ids.monitors}/results`, '/connections', '/model-keys', '/settings'],
];
const answers = {};
for (const path of paths) answers[path] = (await person.api('GET', path)).body;

mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, 'openapi.json'), `${JSON.stringify((await app.api('GET', '/openapi.json')).body)}\n`);
writePacked(join(folder, 'session.json.gz'), (await person.api('GET', `/sessions/${runSession}/export`)).body);
await app.kill();
const files = packFolder(app.dataDir, /\.sqlite(-wal)?$|^secrets\.json$/);
writePacked(join(folder, 'data.json.gz'), {
  madeAt: Date.now(),
  email: person.email,
  token,
  ids,
  answers,
  files,
});
await app.stop();

const recording = join(folder, 'audit.json');
await cartwright(['audit', 'flower-shop.local', '--record', recording]);
writePacked(`${recording}.gz`, JSON.parse(readFileSync(recording, 'utf8')));
rmSync(recording);
console.log(`Wrote ${folder}`);
