import { expect } from 'vitest';
import type { App } from './app.ts';

export const PASSWORD = 'correct horse battery';

/** Hosted mode without the rate limits, which a test file would soon reach. */
export const HOSTED = {
  CARTWRIGHT_MODE: 'hosted',
  CARTWRIGHT_RATE_GUEST: '0',
  CARTWRIGHT_RATE_CALLER: '0',
  CARTWRIGHT_RATE_STORE: '0',
  CARTWRIGHT_RATE_SIGN_IN: '0',
};

/** Talks to the API as the UI does: with a jar of cookies, from our own origin. */
export function browserOf(app: App) {
  const jar = new Map<string, string>();
  const cookie = () => [...jar].map(([name, value]) => `${name}=${value}`).join('; ');

  function keepCookies(headers: Headers) {
    for (const line of headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line) ?? [];
      if (value) jar.set(name, value);
      else jar.delete(name);
    }
  }

  async function api(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const reply = await app.api(method, path, body, {
      token: null,
      headers: { cookie: cookie(), origin: app.url, ...headers },
    });
    keepCookies(reply.headers);
    return reply;
  }

  return {
    api,
    cookie,
    auth: (path: string, body: unknown = {}) => api('POST', `/../auth/${path}`, body),
    me: async () => (await api('POST', '/me/session')).body,
    /** Follows a link from a mail, and gives the address that it leads on to. */
    async open(url: string) {
      const response = await fetch(url, { redirect: 'manual', headers: { cookie: cookie() } });
      keepCookies(response.headers);
      return new URL(response.headers.get('location') ?? '', app.url);
    },
  };
}

export async function signUp(app: App, name: string, browser = browserOf(app)) {
  const email = `${name.toLowerCase()}@example.com`;
  expect((await browser.auth('sign-up/email', { name, email, password: PASSWORD })).status).toBe(200);
  const { user, workspace } = await browser.me();
  return { ...browser, email, id: user.id as string, workspaceId: workspace.id as string };
}

export type Person = Awaited<ReturnType<typeof signUp>>;

export async function invite(owner: Person, role = 'member', workspaceId = owner.workspaceId) {
  const { body } = await owner.api('POST', `/workspaces/${workspaceId}/invitations`, { role });
  return { id: body.id, path: `/invitations/${body.url.split('/').at(-1)}` };
}

export async function tokenOf(person: Person) {
  return (await person.api('POST', '/tokens', { name: 'ci', abilities: ['inspect', 'agent', 'manage'] })).body.token;
}
