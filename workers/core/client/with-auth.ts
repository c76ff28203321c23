import type { AuthOverride, Door } from '../net/outbound.ts';
import type { Link } from '../transports/link.ts';
import { operationFor } from '../ucp/operations.ts';

/** The link for one call. A store must authenticate order reads, so they are signed if it asks for that. */
export function withAuth(link: Link, tool: string, override?: AuthOverride): Link {
  const auth = override ?? (operationFor(tool)?.subject === 'order' ? { sign: 'if-refused' as const } : undefined);
  if (!auth) return link;
  const send: Door['send'] = (request) => link.door.send({ ...request, auth });
  const door = new Proxy(link.door, {
    get(target, name: keyof Door): unknown {
      const member = name === 'send' ? send : target[name];
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
  return { ...link, door };
}
