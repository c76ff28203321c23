import { html } from 'hono/html';
import { z } from 'zod';
import type { StoreVisit } from '../kit/merchant.ts';
import { type Markup, render } from '../pages/layout.ts';
import { type Client, type Grant, issue, randomId, SCOPES } from './grants.ts';

const clientDocument = z.object({
  client_id: z.string(),
  client_name: z.string().max(100),
  redirect_uris: z.array(z.string().max(500)).max(5),
  token_endpoint_auth_method: z.literal('none'),
});

/** The authorization endpoint: GET asks the member, and POST, to the same address, takes the answer. */
export async function serveConsent(request: Request, visit: StoreVisit): Promise<Response> {
  const query = new URL(request.url).searchParams;
  const [clientId, redirectUri] = [query.get('client_id') ?? '', query.get('redirect_uri') ?? ''];
  const client = clientId.startsWith('https://')
    ? await clientAt(clientId, visit)
    : visit.storage.get<Client>(`client/${clientId}`);
  // Until both are known good, there is nowhere safe to send the browser.
  if (!client) return page(visit, 'Unknown client', html`<p>No app is registered with this client_id.</p>`, 400);
  if (
    !URL.canParse(redirectUri) ||
    !client.redirectUris.map(withoutLoopbackPort).includes(withoutLoopbackPort(redirectUri))
  ) {
    return page(visit, 'Wrong address', html`<p>This redirect_uri is not one that the app registered.</p>`, 400);
  }
  const sendBack = (answer: Record<string, string>): Response => {
    const url = new URL(redirectUri);
    const parameters = { ...answer, state: query.get('state'), iss: visit.origin };
    for (const [name, value] of Object.entries(parameters)) if (value !== null) url.searchParams.set(name, value);
    return Response.redirect(url.href, 303);
  };

  const challenge = query.get('code_challenge');
  const asked = query.get('scope')?.split(' ').filter(Boolean) ?? [];
  if (query.get('response_type') !== 'code') return sendBack({ error: 'unsupported_response_type' });
  if (!challenge || query.get('code_challenge_method') !== 'S256') {
    return sendBack({ error: 'invalid_request', error_description: 'PKCE with S256 is required.' });
  }
  if (!asked.every((scope) => Object.hasOwn(SCOPES, scope))) return sendBack({ error: 'invalid_scope' });
  if (request.method !== 'POST') return page(visit, 'Link your membership', question(client, redirectUri, asked));

  const form = new URLSearchParams(await request.text());
  if (form.get('decision') !== 'allow')
    return sendBack({ error: 'access_denied', error_description: 'The member said no.' });
  const grantId = randomId('grant');
  const scopes = asked.filter((scope) => form.getAll('scope').includes(scope));
  visit.storage.put(`grant/${grantId}`, { clientId, scopes } satisfies Grant);
  return sendBack({ code: issue(visit, 'code', grantId, { redirectUri, challenge }) });
}

/** Reads a Client ID Metadata Document, and keeps the client for the token endpoint. */
async function clientAt(url: string, { readProfile, storage }: StoreVisit): Promise<Client | undefined> {
  const hasPath = URL.canParse(url) && new URL(url).pathname !== '/';
  const { data } = clientDocument.safeParse(hasPath && (await readProfile(url).catch(() => undefined)));
  if (data?.client_id !== url) return undefined;
  const client = { name: data.client_name, redirectUris: data.redirect_uris };
  storage.put(`client/${url}`, client);
  return client;
}

/** A desktop app gets its port only as it starts. */
function withoutLoopbackPort(uri: string): string {
  return uri.replace(/^(http:\/\/(?:127\.0\.0\.1|\[::1\])):\d{1,5}(?=\/)/, '$1');
}

function question(client: Client, redirectUri: string, asked: string[]): Markup {
  const choices = Object.entries(SCOPES)
    .filter(([scope]) => asked.includes(scope))
    .map(
      ([scope, meaning]) =>
        html`<label class="choice"><input type="checkbox" name="scope" value="${scope}" checked> <span>${meaning}</span></label>`,
    );
  return html`<p><strong>${client.name}</strong>, at ${new URL(redirectUri).host}, wants to shop here as you.
      You are signed in as member@example.com.</p>
    <form method="post" class="fields">
      <div>${choices}</div>
      <div class="pairs">
        <button name="decision" value="deny" class="quiet">Deny</button>
        <button name="decision" value="allow">Allow</button>
      </div>
    </form>`;
}

async function page(visit: StoreVisit, title: string, content: Markup, status = 200): Promise<Response> {
  const body = html`<article class="slip"><h1>${title}</h1>${content}</article>`;
  const response = await render(visit.pagesUrl, { title, body, status, script: null });
  response.headers.append('content-security-policy', "frame-ancestors 'none'");
  return response;
}
