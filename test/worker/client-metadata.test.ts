import { env } from 'cloudflare:workers';
import { expect, it } from 'vitest';
import { platformProfileRoutes } from '../../workers/api/routes/platform-profile.ts';

it('a deployment serves its Client ID Metadata Document under its own address, whatever host was asked', async () => {
  const origin = 'https://cartwright.example.com';
  const deployed = { ...env, CARTWRIGHT_MODE: 'hosted', CARTWRIGHT_ORIGIN: origin };
  const response = await platformProfileRoutes.request(
    'https://alias.example.com/profiles/oauth-client.json',
    {},
    deployed,
  );
  expect(response.headers.get('cache-control')).toContain('public');
  expect(await response.json()).toMatchObject({
    client_id: `${origin}/profiles/oauth-client.json`,
    client_name: 'Cartwright',
    redirect_uris: [`${origin}/connect/callback`],
    token_endpoint_auth_method: 'none',
  });
});
