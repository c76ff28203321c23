import type { ServerResponse } from 'node:http';
import { inboxes } from '../../cli/node/inboxes.ts';
import { listenForProfiles } from '../../cli/node/profile-listener.ts';
import type { AuditInput } from '../../workers/contract/audits.ts';
import { audit } from '../../workers/core/audit/audit.ts';
import { signedProfile, type TestEnvironmentOptions, testContext } from './environment.ts';
import { type SeenRequest, startServer } from './server.ts';

/** Audits stores on loopback, serving them our profiles and taking their webhooks on loopback too. */
export async function startAuditor() {
  const listener = await listenForProfiles('0', signedProfile);
  const profiles = { own: async () => listener.address };
  const openInbox = inboxes.open.bind(inboxes);
  return {
    audit: (input: AuditInput, { signal, ...options }: TestEnvironmentOptions & { signal?: AbortSignal } = {}) =>
      audit(input, { ...testContext({ profiles, ...(!options.profiles && { openInbox }), ...options }), signal }),
    close: listener.close,
  };
}

const audited = new Map<string, ReturnType<typeof audit>>();

/** A copy of the whole audit of a built-in store, which is run once for all the files in this process. */
export async function auditOnce(domain: string) {
  if (!audited.has(domain)) audited.set(domain, audit({ domain }, testContext()));
  return structuredClone(await audited.get(domain));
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
