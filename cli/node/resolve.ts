import { lookup } from 'node:dns/promises';
import { isLocalhost } from '../../workers/core/http/guard.ts';

/** A name's addresses as the operating system sees them, hosts file included. Empty when it has none. */
export async function resolveHost(hostname: string): Promise<string[]> {
  // Browsers treat every name under .localhost as loopback (RFC 6761), but not every system resolver does.
  if (isLocalhost(hostname)) return ['127.0.0.1', '::1'];
  const answers = await lookup(hostname, { all: true }).catch(() => []);
  return answers.map(({ address }) => address);
}
