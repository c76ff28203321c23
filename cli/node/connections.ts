import { readFileSync } from 'node:fs';
import http from 'node:http';
import type { LookupFunction } from 'node:net';
import { isPrivateIp } from '../../workers/core/http/guard.ts';
import { invalidField } from '../../workers/core/request-error.ts';
import { resolveHost } from './resolve.ts';

export interface ConnectionSettings {
  /** A PEM file of certificate authorities to trust for local stores, besides the usual ones. */
  caFile?: string;
  /** Accept any certificate from a local store. */
  insecure?: boolean;
  resolve?(hostname: string): Promise<string[]>;
}

/** How a switch such as CARTWRIGHT_INSECURE is read from the environment. */
export function isSwitchedOn(setting = ''): boolean {
  return /^(?:1|true|yes)$/i.test(setting.trim());
}

interface Client {
  request: typeof http.request;
  agent: http.Agent;
}

/** Shorter than the five seconds after which most servers close an idle connection under a request. */
const IDLE_MS = 4000;

/** Kept-alive connections, with local stores apart from public ones because they are checked differently. */
export class Connections {
  readonly #clients = new Map<string, Promise<Client>>();
  readonly #settings: ConnectionSettings;
  readonly #authorities: string | undefined;

  constructor(settings: ConnectionSettings) {
    this.#settings = settings;
    this.#authorities = settings.caFile ? readAuthorities(settings.caFile) : undefined;
  }

  clientFor(url: URL, local: boolean): Promise<Client> {
    const key = `${url.protocol}${local}`;
    const client = this.#clients.get(key) ?? this.#createClient(url.protocol === 'https:', local);
    this.#clients.set(key, client);
    return client;
  }

  async #createClient(secure: boolean, local: boolean): Promise<Client> {
    const lookup = checkedLookup(this.#settings.resolve ?? resolveHost, local);
    const options = { keepAlive: true, timeout: IDLE_MS, autoSelectFamily: true, lookup };
    if (!secure) return { request: http.request, agent: new http.Agent(options) };
    const [https, tls] = await Promise.all([import('node:https'), import('node:tls')]);
    const ca = local && this.#authorities ? [...tls.rootCertificates, this.#authorities] : undefined;
    const trust = {
      secureContext: tls.createSecureContext({ ca }),
      rejectUnauthorized: !(local && this.#settings.insecure),
    };
    return { request: https.request, agent: new https.Agent({ ...options, ...trust }) };
  }
}

/** The guard resolved the name a moment ago, but its owner can change the answer; this checks the one that is used. */
export function checkedLookup(resolve: (hostname: string) => Promise<string[]>, local: boolean): LookupFunction {
  const find = async (hostname: string): Promise<{ address: string; family: number }[]> => {
    const addresses = await resolve(hostname);
    if (addresses.length === 0) throw Object.assign(new Error('The name has no address.'), { code: 'ENOTFOUND' });
    if (!local && addresses.some(isPrivateIp)) {
      throw Object.assign(new Error('The name has a private address.'), { code: 'ERR_PRIVATE_ADDRESS' });
    }
    return addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
  };
  return (hostname, _options, done) => {
    find(hostname).then(
      (addresses) => done(null, addresses),
      (error: Error) => done(error, []),
    );
  };
}

function readAuthorities(file: string): string {
  const field = '--ca-file (CARTWRIGHT_CA_FILE)';
  let text: string;
  try {
    text = readFileSync(file, 'utf8');
  } catch (error) {
    throw invalidField(field, `${file} cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
  if (text.includes('-----BEGIN CERTIFICATE-----')) return text;
  throw invalidField(
    field,
    `${file} holds no PEM certificate. For mkcert, use rootCA.pem in the folder that \`mkcert -CAROOT\` prints.`,
  );
}
