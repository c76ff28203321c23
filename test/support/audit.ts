import type { ServerResponse } from 'node:http';
import type { AuditInput } from '../../workers/contract/audits.ts';
import { audit } from '../../workers/core/audit/audit.ts';
import { PROFILE_HEADERS, profileDocument } from '../../workers/core/ucp/platform-profile.ts';
import { type TestEnvironmentOptions, testVisitor } from './environment.ts';
import { type SeenRequest, startServer } from './server.ts';

/** Audits stores on loopback, serving them our profiles from loopback too. */
export async function startAuditor() {
  const server = await startServer(({ path }) => {
    const profile = profileDocument(path.slice(1));
    return profile ? Response.json(profile, { headers: PROFILE_HEADERS }) : new Response(null, { status: 404 });
  });
  const profiles = { own: async () => `${server.origin}/{version}.json` };
  return {
    audit: (input: AuditInput, { signal, ...options }: TestEnvironmentOptions & { signal?: AbortSignal } = {}) =>
      audit(input, { ...testVisitor({ profiles, ...options }), signal }),
    close: server.close,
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
