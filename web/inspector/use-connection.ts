import { useMemo } from 'preact/hooks';
import type { DiscoverReply } from '../../workers/contract/discover.ts';
import type { EventOf, TimelineEvent } from '../../workers/contract/timeline.ts';
import type { ToolsReply } from '../../workers/contract/tools.ts';
import { type Load, useLoad } from '../lib/async.ts';
import type { LiveSession } from '../session/live-session.ts';
import { visit } from './requests.tsx';
import { addressOf, sameTarget, type Target } from './target.ts';
import type { Transport } from './view.ts';

export interface Connection {
  /** Its data is null for a bare endpoint, which has no profile. */
  discovery: Load<DiscoverReply | null>;
  /** The transports that the store declares. */
  declared: Transport[];
  transport: Transport | undefined;
  /** Its data is null where there is nothing to list. */
  listing: Load<ToolsReply | null>;
}

const IN_ORDER_OF_PREFERENCE = ['mcp', 'rest', 'a2a'] as const;

function declaredBy(
  discovery: DiscoverReply | null | undefined,
  target: Target,
  wanted: string | undefined,
): Transport[] {
  if (target.endpoint) return [wanted === 'rest' ? 'rest' : 'mcp'];
  if (!target.domain) return [];
  return IN_ORDER_OF_PREFERENCE.filter((name) => discovery?.endpoints.some(({ transport }) => transport === name));
}

/**
 * Reads the profile and lists the tools. What the session already holds is used again, so a reload or Back asks the
 * store nothing. A failure is asked about again, as is everything on a new `attempt`.
 */
export function useConnection(
  session: LiveSession,
  target: Target,
  wanted: string | undefined,
  attempt: number,
): Connection {
  const address = addressOf(target);
  const since = useMemo(() => session.lastSeq, [session, attempt]);
  const usable = (event: TimelineEvent): boolean =>
    event.seq > since && !event.omitted && 'target' in event && event.ok && sameTarget(event.target, target);

  const discovery = useLoad(async () => {
    await session.loaded;
    if (target.endpoint) return null;
    const recorded = session.events
      .peek()
      .findLast(
        (event): event is EventOf<'discover'> =>
          event.type === 'discover' && (address ? usable(event) : sameTarget(event.target, {})),
      );
    if (recorded || !address) return recorded ?? null;
    return visit<DiscoverReply>(session, target, '/inspect/discover', target, `Reading the profile of ${address}`);
  }, [target, attempt]);

  const declared = declaredBy(discovery.data, target, wanted);
  const transport =
    wanted === 'webmcp' && target.domain ? wanted : (declared.find((name) => name === wanted) ?? declared[0]);
  const listable = discovery.data !== undefined && (transport === 'mcp' || transport === 'rest');

  const listing = useLoad(async () => {
    if (!listable) return null;
    const recorded = session.events
      .peek()
      .findLast(
        (event): event is EventOf<'tools'> => event.type === 'tools' && event.transport === transport && usable(event),
      );
    return (
      recorded ?? visit<ToolsReply>(session, target, '/inspect/tools', { ...target, transport }, 'Listing the tools')
    );
  }, [target, attempt, listable && transport]);

  return { discovery, declared, transport, listing };
}
