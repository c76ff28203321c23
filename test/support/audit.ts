import type { ServerResponse } from 'node:http';
import { inboxes } from '../../cli/node/inboxes.ts';
import { listenForProfiles } from '../../cli/node/profile-listener.ts';
import type { AuditInput } from '../../workers/contract/audits.ts';
import { audit } from '../../workers/core/audit/audit.ts';
import { PUBLIC_LIMITS } from '../../workers/core/audit/gather.ts';
import { signedProfile, type TestEnvironmentOptions, testContext } from './environment.ts';
import { type SeenRequest, startServer } from './server.ts';

/** A public store's requests, a fifth of a local one's. `npm run test:long` runs the same tests with no such limit. */
export const USUAL_SIZE = process.env.WHOLE_AUDITS ? {} : { max_requests: PUBLIC_LIMITS.requests };

/** For a test that needs every probe to run. */
export const WHOLE = { max_requests: undefined };

/** Audits stores on loopback, serving them our profiles and taking their webhooks on loopback too. */
export async function startAuditor(defaults: Partial<AuditInput> = {}) {
  const listener = await listenForProfiles('0', signedProfile);
  const profiles = { own: async () => listener.address };
  const openInbox = inboxes.open.bind(inboxes);
  return {
    audit: (input: AuditInput, { signal, ...options }: TestEnvironmentOptions & { signal?: AbortSignal } = {}) =>
      audit(
        { ...defaults, ...input },
        { ...testContext({ profiles, ...(!options.profiles && { openInbox }), ...options }), signal },
      ),
    close: listener.close,
  };
}

type Meddle = (request: SeenRequest, forward: () => Promise<Response>, response: ServerResponse) => unknown;

/** A server in front of `shop` that may answer in its place, or change what it says. */
export function startFront(shop: { url: string }, meddle: Meddle) {
  return startServer((request, response) => {
    const forward = async () => {
      const { host: _, 'content-length': __, ...headers } = request.headers as Record<string, string>;
      const body = request.body || undefined;
      const reply = await fetch(shop.url + request.url, { method: request.method, headers, body });
      const text = (await reply.text()).replaceAll(shop.url, request.origin);
      const kept = [...reply.headers].filter(([name]) => !/^(content-length|transfer-encoding)$/.test(name));
      return new Response(text || null, { status: reply.status, headers: kept });
    };
    return meddle(request, forward, response);
  });
}

export function meddlingWith(shop: { url: string }, auditor: Awaited<ReturnType<typeof startAuditor>>) {
  return async function auditThrough(meddle: Meddle, input: object = {}, signal?: AbortSignal) {
    const front = await startFront(shop, meddle);
    const audited = await auditor.audit({ domain: front.origin, ...input }, { signal }).finally(front.close);
    return { ...audited, requests: front.requests };
  };
}
