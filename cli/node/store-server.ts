import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { createAdaptorServer, type HttpBindings } from '@hono/node-server';
import { invalidField } from '../../workers/core/request-error.ts';
import { findTestStore, listTestStores, type TestStore } from '../../workers/test-stores/directory.ts';
import { combine } from '../../workers/test-stores/faults/combine.ts';
import { type HostOptions, hostTestStore } from '../../workers/test-stores/host.ts';
import { NetworkFault } from '../../workers/test-stores/network-fault.ts';

const HOST = '127.0.0.1';

export interface StoreServerOptions extends Omit<HostOptions, 'store'> {
  /** `flower-shop` or `hotel`, with or without `.local`. */
  name: string;
  /** One fault, or several at once. */
  fault?: string | readonly string[];
  /** In place of any fault's. */
  hooks?: TestStore['hooks'];
  /** Any free port by default. */
  port?: number;
  /** Added to every reply, to stand in for a network. */
  delayMs?: number;
  /** Told of each request before it is answered. It must clone the request to read the body. */
  onRequest?(request: Request): void | Promise<void>;
}

export interface StoreServer {
  url: string;
  close(): Promise<void>;
}

/** Serves a test store on loopback. Rejects with a `RequestError` for an unknown store or fault, or with the listen error. */
export async function listenAsTestStore(options: StoreServerOptions): Promise<StoreServer> {
  const answer = hostTestStore({ ...options, store: chooseStore(options) });
  const server = createAdaptorServer({
    overrideGlobalObjects: false,
    async fetch(incoming: Request, bindings: unknown): Promise<Response> {
      const request = standardRequest(incoming);
      await options.onRequest?.(request);
      if (options.delayMs) await delay(options.delayMs);
      return answer(request).catch((error: unknown) => actOut(error, request, bindings as HttpBindings));
    },
  }) as Server;
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(options.port ?? 0, HOST, resolve));
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

/** The adapter's own lightweight request cannot be given to `new Request`, as a fault may do. */
function standardRequest({ url, method, headers, body, signal }: Request): Request {
  return new Request(url, { method, headers, body, signal, duplex: 'half' });
}

export function noSuchStore(name: string | undefined): string {
  return `There is no test store "${name}". Choose flower-shop, hotel or shopify-like.`;
}

function chooseStore({ name, fault = [], hooks: given }: StoreServerOptions): TestStore {
  const clean = findTestStore(name.endsWith('.local') ? name : `${name}.local`);
  if (!clean) throw invalidField('store', noSuchStore(name));
  const faults = [...new Set([fault].flat())].map((id) => faultAt(clean, id));
  const [first = clean, ...others] = faults;
  return { ...first, hooks: given ?? others.map(({ hooks }) => hooks).reduce(combine, first.hooks) };
}

function faultAt(clean: TestStore, fault: string): TestStore {
  const store = findTestStore(`${fault}.${clean.domain}`);
  if (!store) {
    const known = listTestStores().flatMap((each) => (each.name === clean.name && each.fault ? [each.fault] : []));
    throw invalidField('fault', `${clean.name} has no fault "${fault}". It has: ${known.join(', ')}.`);
  }
  if (store.hooks.inProcessOnly) {
    throw invalidField('fault', `A listening store cannot show this fault. Inspect ${store.domain} instead.`);
  }
  return store;
}

/** Makes a network fault happen for real. */
function actOut(error: unknown, request: Request, { incoming }: HttpBindings): Response {
  if (!(error instanceof NetworkFault) && !request.signal.aborted) throw error;
  if (error instanceof NetworkFault && error.code === 'CERT_HAS_EXPIRED') {
    // This port speaks no TLS, so a client sent to it over HTTPS fails its handshake.
    return Response.redirect(request.url.replace('http:', 'https:'), 307);
  }
  incoming.socket.destroy();
  return new Response(null, { status: 500 });
}
