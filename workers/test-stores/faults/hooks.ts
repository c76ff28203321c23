import type { Json } from '../kit/merchant.ts';
import type { Place } from '../kit/routes.ts';
import type { Fault } from './fault.ts';

/** Longer than any client of ours waits. */
const HANG_MS = 45_000;

/** Answers in the store's place, in the given areas only. */
export function answering(
  areas: Place['area'][],
  respond: (request: Request) => Response | Promise<Response>,
): Pick<Fault, 'http'> {
  return { http: async (request, next, visit) => (areas.includes(visit.area) ? respond(request) : next()) };
}

/** Declares only these transports, so that a client has no other to fall back on. */
export function offering(...transports: string[]): Pick<Fault, 'profile'> {
  return {
    profile({ ucp: { services } }): void {
      for (const [name, entries] of Object.entries(services)) {
        services[name] = entries.filter((entry) => transports.includes(String(entry.transport)));
      }
    },
  };
}

/** The tool that an MCP request calls, if it calls one. The request can still be read afterwards. */
export async function toolCalledBy(request: Request): Promise<string | undefined> {
  const message = (await request
    .clone()
    .json()
    .catch(() => undefined)) as { method?: string; params?: Json } | undefined;
  return message?.method === 'tools/call' ? String(message.params?.name) : undefined;
}

/** Says nothing until the caller gives up. */
export function hang({ signal }: Request): Promise<Response> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const timer = setTimeout(() => resolve(new Response(null, { status: 504 })), HANG_MS);
    signal.addEventListener('abort', () => {
      clearTimeout(timer);
      reject(signal.reason);
    });
  });
}
