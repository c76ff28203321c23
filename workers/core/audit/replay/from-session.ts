import { createParser } from 'eventsource-parser';
import type { Exchange } from '../../../contract/common.ts';
import type { EventOf, TimelineEvent } from '../../../contract/timeline.ts';
import { isLocalhost, isPrivateIp } from '../../http/guard.ts';
import { parseJson } from '../../http/parse-json.ts';
import { asObject, isObject, type JsonObject, objectsIn } from '../../json.ts';
import { RequestError } from '../../request-error.ts';
import { carriageOf, emptyRecording, type RecordedCall, type Recording } from '../../scenarios/recording.ts';
import { isToolList } from '../../transports/tool-list.ts';
import { replyVersion } from '../../ucp/payload.ts';
import type { Evidence } from '../../ucp/profile/file.ts';
import { isVersion, RELEASES } from '../../ucp/versions.ts';
import { merchantIn } from './script.ts';

type Visit = EventOf<'discover' | 'tools' | 'call'>;

function recordedCall(event: EventOf<'call'>): RecordedCall[] {
  const { transport, tool, failure = null, payload, result, omitted = [], exchanges } = event;
  if (transport !== 'mcp' && transport !== 'rest') return [];
  return [
    {
      scenario: 'session',
      step: tool,
      transport,
      tool,
      arguments: event.arguments,
      failure,
      payload,
      ...(omitted.length > 0 && { cut: true }),
      ...(transport === 'mcp' && isObject(result) && { carried: carriageOf(result) }),
      exchange_id: exchanges.at(-1)?.id ?? null,
    },
  ];
}

/** The session does not say whether a name resolved to a private address, but plain HTTP to a public one is flagged. */
function wasLocal(visits: readonly Visit[], discovery: EventOf<'discover'> | undefined): boolean {
  const url = visits.flatMap(({ exchanges }) => exchanges)[0]?.request.url ?? '';
  const hostname = URL.canParse(url) ? new URL(url).hostname : '';
  const skippedHttps = discovery?.health?.checks.some(({ id, status }) => id === 'https' && status === 'skip');
  return (
    Boolean(skippedHttps || discovery?.test_store) ||
    isLocalhost(hostname) ||
    isPrivateIp(hostname) ||
    hostname.endsWith('.local')
  );
}

/** How the profile was served is left out, so those rules are "not checked". */
function evidenceOf(discovery: EventOf<'discover'> | undefined, local: boolean): Evidence | null {
  if (!discovery?.manifest || discovery.omitted) return null;
  return { document: discovery.manifest, privateKeyPaths: [], older: [], local };
}

function toolsOnTheWire({ response }: Exchange): JsonObject[] {
  const body = response?.body ?? '';
  const texts = [body];
  createParser({ onEvent: ({ data }) => texts.push(data) }).feed(`${body}\n\n`);
  return texts
    .map(parseJson)
    .flatMap((parsed) => objectsIn(asObject(asObject(parsed.ok && parsed.value).result).tools));
}

/** The rules need more of each tool than the event keeps. Null, for "not checked", when the exchanges were cut. */
function toolListOf({ tools, failure, exchanges }: EventOf<'tools'>): Recording['tool_list'] {
  const pages = exchanges.filter(isToolList);
  const listed = pages.flatMap(toolsOnTheWire);
  return listed.length < tools.length
    ? null
    : { tools: listed, failure: failure ?? null, exchange_id: (pages[0] ?? exchanges.at(-1))?.id ?? null };
}

/** An exported session as a recording of one store, to be judged like an audit's. It has no journey and no probes. */
export function recordingOfSession(events: readonly TimelineEvent[]): Recording {
  const domain = merchantIn(events);
  const visits = events.filter((event): event is Visit => 'merchant' in event && event.merchant === domain);
  const [first] = visits;
  if (domain === undefined || !first)
    throw new RequestError(400, 'invalid_recording', 'The session contacted no store.');
  const discovery = visits.findLast((event) => event.type === 'discover');
  const listing = visits
    .filter((event) => event.type === 'tools')
    .findLast(({ transport, omitted }) => transport === 'mcp' && !omitted);
  const calls = visits.flatMap((event) => (event.type === 'call' ? recordedCall(event) : []));
  const versions = [
    discovery?.negotiation.version,
    ...calls.map(({ payload }) => replyVersion(payload)),
    RELEASES.at(-1),
  ];
  const local = wasLocal(visits, discovery);
  const failure = calls.length === 0 && !listing ? (visits.at(-1)?.failure ?? null) : null;
  return {
    ...emptyRecording(domain, first.at),
    duration_ms: visits.reduce((sum, { duration_ms }) => sum + duration_ms, 0),
    failure,
    profile: evidenceOf(discovery, local),
    store: failure
      ? null
      : {
          version: versions.find(isVersion) ?? RELEASES[0],
          local,
          transports: [...new Set(calls.map(({ transport }) => transport))],
          capabilities: discovery?.capabilities ?? [],
        },
    tool_list: listing ? toolListOf(listing) : null,
    calls,
    exchanges: visits.flatMap(({ exchanges }) => exchanges),
  };
}
