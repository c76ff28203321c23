import type { Fault } from './fault.ts';

export const credentialFaults: Fault[] = [
  {
    id: 'members-only',
    title: 'Sells only to members, who link their account over OAuth',
    expect: 'unauthorized',
    profile: async (profile, visit) => (await import('../members/gate.ts')).declareLinking(profile, visit),
    call: async (call, next) => next((await import('../members/gate.ts')).admitMember(call)),
    async http(request, next, visit) {
      if (visit.area !== 'page') return next();
      return (await (await import('../members/oauth-server.ts')).serveOAuth(request, visit)) ?? next();
    },
  },
  {
    id: 'signatures',
    title: 'Demands signed requests, and signs its replies',
    expect: 'signature_missing',
    http: async (request, next, visit) => (await import('../members/signatures.ts')).serveSigned(request, next, visit),
  },
];
