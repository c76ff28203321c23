import type { Locator, Page } from 'playwright-core';
import type { App } from './app.ts';
import { startServer } from './server.ts';

/** The Inspector's parts, found as a person would find them. */
export function inspectorOn(page: Page) {
  const reply = page.getByRole('region', { name: 'Reply' });
  const form = page.getByRole('form', { name: 'Arguments' });
  const field = (path: string) => form.locator(`:is(input, select)[name=${JSON.stringify(path)}]`);
  const editor = page.getByRole('textbox', { name: 'Arguments as JSON' });
  const press = (name: string | RegExp) => page.getByRole('button', { name, exact: true }).click();
  const tab = (name: string) => page.getByRole('tab', { name, exact: true }).click();

  return {
    reply,
    form,
    field,
    editor,
    press,
    tab,
    tools: page.getByRole('listbox', { name: 'Tools' }),
    events: page.getByRole('listbox', { name: 'Events' }),
    held: page.getByRole('region', { name: 'Held state' }),
    param: (name: string) => new URL(page.url()).searchParams.get(name),

    async pick(tool: string) {
      await page.getByLabel('Filter the tools').fill(tool);
      await page.getByRole('listbox', { name: 'Tools' }).getByText(tool, { exact: true }).click();
      await page.getByLabel('Filter the tools').fill('');
      await page.getByRole('heading', { name: tool, exact: true }).waitFor();
    },

    async fill(values: Record<string, string>) {
      for (const [path, value] of Object.entries(values)) await field(path).fill(value);
    },

    /** Does something that makes a call, and gives the API's reply once the page has taken it in. */
    async send(act = () => press('Send')) {
      const [response] = await Promise.all([page.waitForResponse('**/inspect/call'), act()]);
      const body = await response.json();
      await form.locator('button[type=submit][aria-busy=false]').waitFor();
      return body;
    },
  };
}

export async function tabTo(page: Page, target: Locator) {
  await target.waitFor();
  for (let presses = 0; presses < 80; presses++) {
    if (await target.and(page.locator(':focus')).count()) return;
    await page.keyboard.press('Tab');
  }
  throw new Error(`Tab never reached ${target}`);
}

/** A bare MCP endpoint that lists these tools, and answers any call with its own arguments. */
export function serveTools(tools: unknown[]) {
  return startServer(({ json }) => {
    if (json?.id === undefined) return new Response(null, { status: 202 });
    const results = {
      initialize: {
        protocolVersion: '2025-06-18',
        capabilities: { tools: {} },
        serverInfo: { name: 'echo', version: '1' },
      },
      'tools/list': { tools },
      'tools/call': { content: [], structuredContent: { echoed: json.params?.arguments } },
    };
    return { jsonrpc: '2.0', id: json.id, result: results[json.method as keyof typeof results] };
  });
}

export function recordMessage(app: App, sessionId: string, method: string) {
  const message = { url: 'https://example.com/checkout', direction: 'from_store', message: { method } };
  return app.api('POST', `/sessions/${sessionId}/embedded-messages`, message);
}

/** Makes a session of `count` events, of the kind that is quickest to record, and gives its id. */
export async function fillTimeline(app: App, count: number): Promise<string> {
  const { id } = (await app.api('POST', '/sessions', {})).body;
  for (let made = 0; made < count; made += 50) {
    await Promise.all(Array.from({ length: 50 }, () => recordMessage(app, id, 'ec.messages.change')));
  }
  return id;
}
