import { afterAll, expect, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { changeDatabase } from '../support/data-folder.ts';
import { HOSTED, invite, type Person, signUp } from '../support/people.ts';

const app = await startApp(HOSTED);
afterAll(() => app.stop());

const accept = async (person: Person, { path }: { path: string }) =>
  (await person.api('POST', `${path}/accept`)).status;

/** A workspace with two owners, each of whom has an unused invitation for another. */
async function twoOwners(name: string) {
  const [founder, partner] = [await signUp(app, `${name}1`), await signUp(app, `${name}2`)];
  await accept(partner, await invite(founder, 'owner'));
  const base = `/workspaces/${founder.workspaceId}`;
  const founders = await invite(founder, 'owner');
  const partners = await invite(partner, 'owner', founder.workspaceId);
  return { founder, partner, founders, partners, base, membership: `${base}/members/${partner.id}` };
}
type Team = Awaited<ReturnType<typeof twoOwners>>;

const ENDINGS: Record<string, (team: Team) => ReturnType<Person['api']>> = {
  removed: ({ founder, membership }) => founder.api('DELETE', membership),
  demoted: ({ founder, membership }) => founder.api('PATCH', membership, { role: 'member' }),
  departed: ({ partner, membership }) => partner.api('DELETE', membership),
  deleted: ({ partner }) => partner.api('DELETE', '/me'),
};

test.each(Object.keys(ENDINGS))("a %s owner's invitations admit nobody, and the others' still do", async (ending) => {
  const team = await twoOwners(ending);
  expect((await ENDINGS[ending](team)).status).toBe(204);
  expect((await team.founder.api('GET', `${team.base}/invitations`)).body.invitations).toMatchObject([
    { id: team.founders.id },
  ]);
  const friend = await signUp(app, `${ending}3`);
  expect([await accept(friend, team.partners), await accept(friend, team.founders)]).toEqual([404, 200]);
});

test('an owner who could not leave keeps their invitations', async () => {
  const owner = await signUp(app, 'Alone');
  const { path } = await invite(owner);
  expect((await owner.api('DELETE', `/workspaces/${owner.workspaceId}/members/${owner.id}`)).status).toBe(409);
  expect((await owner.api('GET', path)).status).toBe(200);
});

test('a request that was let in before the removal makes no token after it', async () => {
  const { founder, partner, membership } = await twoOwners('slow');
  const { readable, writable } = new TransformStream();
  const headers = { cookie: partner.cookie(), 'content-type': 'application/json' };
  const reply = fetch(`${app.url}/api/v1/tokens`, { method: 'POST', headers, body: readable, duplex: 'half' });
  const body = writable.getWriter();
  await body.write(Buffer.from('{"name": "spare", '));
  await founder.me();
  await founder.api('DELETE', membership);
  await body.write(Buffer.from('"abilities": ["manage"]}'));
  await body.close();
  await reply;
  expect((await founder.api('GET', '/tokens')).body.tokens).toEqual([]);
});

test('invitations stored without their maker admit newcomers, but bring no former owner back', async () => {
  const [earlier, later, orphaned] = [await twoOwners('earlier'), await twoOwners('later'), await signUp(app, 'Gone')];
  const [spare, first] = [await invite(orphaned, 'owner'), await invite(orphaned, 'owner')];
  await accept(later.partner, first);
  await app.kill();
  changeDatabase(
    app.dataDir,
    `alter table invitations drop column created_by;
     delete from d1_migrations where name like '0008%';
     delete from members where user_id = '${orphaned.id}';
     delete from members where user_id = '${earlier.partner.id}' and workspace_id = '${earlier.founder.workspaceId}'`,
  );
  await app.restart();

  const newcomer = await signUp(app, 'Newcomer');
  expect(await accept(earlier.partner, earlier.partners)).toBe(404);
  expect(await accept(newcomer, earlier.founders)).toBe(200);
  expect(await accept(newcomer, spare)).toBe(404);
  await ENDINGS.removed(later);
  expect(await accept(newcomer, later.partners)).toBe(404);
});
