import type { JourneyStep } from '../../contract/audits.ts';
import type { Exchange, Failure } from '../../contract/common.ts';
import { clip } from '../text.ts';
import type { Transport } from '../transports/connection.ts';
import { operationFor } from '../ucp/operations.ts';
import type { RecordedCall, Recording } from './recording.ts';

/** Something that kept the audit from looking, and that is no finding against the store. */
export interface Obstacle {
  kind: keyof typeof KINDS;
  reason: string;
  next: string;
}

/** In the order in which they are told. With no `next`, the failure's own fix is the next step. */
const KINDS = {
  interrupted: { lead: 'The audit was interrupted', next: 'Run it again to the end.' },
  gone: { lead: 'The store stopped answering', next: 'Look for a crash in its log, start it, and audit again.' },
  throttled: {
    lead: 'The store throttled the audit',
    next: 'Wait and audit again, or raise its limit for this caller.',
  },
  unavailable: { lead: 'The store was unavailable', next: 'Audit again once it is back.' },
  credentials: { lead: 'The store turned us away', next: undefined },
  unreachable: { lead: 'Cartwright and the store could not reach each other', next: undefined },
  unanswered: { lead: 'A probe got no answer', next: 'Look for that request in its log, and audit again.' },
  limit: { lead: 'The audit stopped early', next: 'Serve the endpoints without redirects, and audit again.' },
  no_item: {
    lead: 'No purchase was tried',
    next: 'Give an item that is on sale with `--item-id` (`item_id`), or words that find one with `--query` (`query`).',
  },
} as const;

/** Nothing came from the store itself: the connection failed, or a proxy answered for it. */
export function isLost({ code, status }: Failure): boolean {
  return (
    ['dns_failed', 'connection_failed', 'tls_failed', 'timeout'].includes(code) || status === 502 || status === 504
  );
}

function kindOf(failure: Failure, exchange: Exchange | undefined, isGone: boolean): Obstacle['kind'] | undefined {
  const { layer, code } = failure;
  const status = failure.status ?? exchange?.response?.status;
  if (code === 'cancelled') return 'interrupted';
  if (isGone && isLost(failure)) return 'gone';
  if (status === 503) return 'unavailable';
  // Over MCP a limit may come as a JSON-RPC error under HTTP 200.
  if (status === 429 || /"retry_after"|"rate_limited"/.test(exchange?.response?.body ?? '')) return 'throttled';
  if (layer === 'platform') return 'unreachable';
  return code === 'unauthorized' || (layer === 'auth' && code !== 'reply_signature_invalid')
    ? 'credentials'
    : undefined;
}

function obstacle(kind: Obstacle['kind'], where = '', detail = '', fix = ''): Obstacle {
  const { lead, next = fix } = KINDS[kind];
  return { kind, reason: `${lead}${where}. ${clip(detail, 400)}`.trim(), next };
}

/** The obstacle that a failed request met, if it was one. */
export function obstacleAt(
  { exchanges, gone = [] }: Recording,
  transport: Transport,
  { failure, exchange_id, tool = 'tools/list' }: Pick<RecordedCall, 'failure' | 'exchange_id'> & { tool?: string },
): Obstacle | undefined {
  const exchange = failure ? exchanges.find(({ id }) => id === exchange_id) : undefined;
  const kind = failure && kindOf(failure, exchange, gone.includes(transport));
  if (!kind) return undefined;
  return obstacle(kind, ` at ${clip(tool, 80)} over ${transport.toUpperCase()}`, failure.message, failure.fix);
}

/** What kept us from reading the profile. A store that was never there, or has no profile, has failed instead. */
export function obstacleAtProfile({ failure, exchanges }: Recording): Obstacle | undefined {
  if (!failure) return undefined;
  const wasNotAllowed = failure.code === 'not_public' && exchanges.length === 0;
  const kind = wasNotAllowed ? 'unreachable' : kindOf(failure, exchanges.at(-1), false);
  return kind && obstacle(kind, ' at its profile', failure.message, failure.fix);
}

function obstacleOf(recording: Recording, call: RecordedCall): Obstacle | undefined {
  const { scenario, tool, transport, failure } = call;
  if (scenario === 'cleanup' || !failure) return undefined;
  const met = obstacleAt(recording, transport, call);
  // A store may rightly refuse these to a caller with no credentials.
  if (met?.kind === 'credentials' || met?.kind === 'unreachable')
    return (call.variation && call.variation !== 'reused_key') || operationFor(tool)?.subject === 'order'
      ? undefined
      : met;
  // On the journey, a store that is up and gives no answer has failed. A proxy's error on a probe is a crash.
  const isUnanswered = scenario !== 'journey' && failure.layer === 'network' && failure.code !== 'reply_too_large';
  const where = `: ${clip(tool, 80)} over ${transport.toUpperCase()}`;
  return met ?? (isUnanswered ? obstacle('unanswered', where, failure.message) : undefined);
}

function excuse(recording: Recording, step: JourneyStep): JourneyStep {
  if (step.status !== 'fail') return step;
  const call = recording.calls.findLast(
    ({ scenario, transport, exchange_id }) =>
      scenario === 'journey' && transport === step.transport && exchange_id === step.exchange_id,
  );
  const met = call && obstacleAt(recording, step.transport, call);
  return met ? { ...step, status: 'skip', detail: met.reason } : step;
}

/** A person's session may meet an obstacle and get past it, so it is obstructed only if every call was. */
function callObstacles(recording: Recording): Obstacle[] {
  const met = recording.calls.flatMap((call) => obstacleOf(recording, call) ?? []);
  const isSession = recording.calls.some(({ scenario }) => scenario === 'session');
  return isSession && met.length < recording.calls.length ? [] : met;
}

/** The first obstacle of each kind, and the recording without the failures that they caused. */
export function readObstacles(recording: Recording): { obstacles: Obstacle[]; excused: Recording } {
  const { tool_list, stopped, profile, calls } = recording;
  const journey = recording.journey.map((step) => excuse(recording, step));
  const met = [
    recording.interrupted && obstacle('interrupted'),
    obstacleAtProfile(recording),
    tool_list && obstacleAt(recording, 'mcp', tool_list),
    ...callObstacles(recording),
  ].filter((each) => !!each);
  // A call that was held back is no interruption: whatever stopped the audit is the reason.
  const found = met.filter(({ kind }) => kind !== 'interrupted' || recording.interrupted || !stopped);
  if (stopped && found.length === 0) found.push(obstacle('limit', '', stopped));

  const wasObstructed = calls.some((call) => call.scenario === 'journey' && obstacleOf(recording, call));
  const no_item = wasObstructed || recording.interrupted ? null : recording.no_item;
  const triedNothing = journey.length > 0 && journey.every(({ status }) => status === 'skip');
  if (no_item) found.push(obstacle('no_item', '', no_item));
  else if (triedNothing && found.length === 0)
    found.push(obstacle('no_item', '', 'The store declares no catalog, cart, checkout or booking.'));

  const obstacles = Object.keys(KINDS).flatMap((wanted) => found.find(({ kind }) => kind === wanted) ?? []);
  const isCutOff = obstacles.some(({ kind }) => ['interrupted', 'gone', 'throttled', 'unavailable'].includes(kind));
  const older = profile?.older.filter(({ problem }) => !(problem && isCutOff)) ?? [];
  const reason = obstacles.find(({ kind }) => kind !== 'no_item')?.reason ?? null;
  return {
    obstacles,
    excused: { ...recording, journey, no_item, stopped: reason, profile: profile && { ...profile, older } },
  };
}
