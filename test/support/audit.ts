import type { AuditInput } from '../../workers/contract/audits.ts';
import { audit } from '../../workers/core/audit/audit.ts';
import { PROFILE_HEADERS, profileDocument } from '../../workers/core/ucp/platform-profile.ts';
import { type TestEnvironmentOptions, testVisitor } from './environment.ts';
import { startServer } from './server.ts';

/** Audits stores on loopback, serving them our profiles from loopback too. */
export async function startAuditor() {
  const server = await startServer(({ path }) => {
    const profile = profileDocument(path.slice(1));
    return profile ? Response.json(profile, { headers: PROFILE_HEADERS }) : new Response(null, { status: 404 });
  });
  const profiles = { own: async () => `${server.origin}/{version}.json` };
  return {
    audit: (input: AuditInput, options: TestEnvironmentOptions = {}) =>
      audit(input, testVisitor({ profiles, ...options })),
    close: server.close,
  };
}
