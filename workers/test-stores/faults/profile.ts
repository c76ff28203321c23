import { pageNotFound } from '../kit/http.ts';
import type { Fault } from './fault.ts';
import { answering, offering } from './hooks.ts';

export const profileFaults: Fault[] = [
  {
    id: 'manifest-not-found',
    title: 'There is no profile',
    expect: 'manifest_not_found',
    ...answering(['profile'], pageNotFound),
  },
  {
    id: 'manifest-not-json',
    title: 'The profile has a syntax error',
    expect: 'manifest_not_json',
    async http(_request, next, { area }): Promise<Response> {
      const response = await next();
      if (area !== 'profile' || response.status !== 200) return response;
      return new Response((await response.text()).replace('",\n', '"\n'), response);
    },
  },
  {
    id: 'manifest-invalid',
    title: 'The file is JSON, but no UCP profile',
    expect: 'manifest_invalid',
    ...answering(['profile'], () => Response.json({ name: 'Flower shop', protocol: 'ucp', api: '/rest' })),
  },
  {
    id: 'version-unsupported',
    title: 'The version was never published',
    expect: 'version_unsupported',
    profile(profile, { version }): void {
      profile.ucp = JSON.parse(JSON.stringify(profile.ucp).replaceAll(version, '2025-06-01'));
      delete profile.ucp.supported_versions;
    },
  },
  { id: 'no-endpoint', title: 'The profile names no endpoint', expect: 'no_endpoint', ...offering('embedded') },
];
