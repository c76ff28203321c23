import type { AuditInput, AuditProgress } from '../../contract/audits.ts';
import type { Failure } from '../../contract/common.ts';
import { StoreCache } from '../cache.ts';
import { FORMAT_VERSION, type Recording } from '../checks/recording.ts';
import { approach } from '../inspect/connect.ts';
import { gatherEvidence } from '../inspect/discover.ts';
import { surveyStore } from '../inspect/resolve.ts';
import type { Visitor } from '../inspect/visitor.ts';
import type { JsonObject } from '../json.ts';
import type { Door } from '../net/outbound.ts';
import { plainErrand } from '../shopper/errand.ts';
import type { Link, ListedTool } from '../transports/link.ts';
import { endpointFor, type Transport } from '../transports/link.ts';
import { fetchTools } from '../transports/tool-list.ts';
import type { Store } from '../ucp/store.ts';
import { Pacer } from './pacer.ts';
import { runProbes } from './probes/run.ts';
import { Recorder } from './recorder.ts';
import { lackOfItem, stepsOf } from './steps.ts';
import { groundOf, Walker } from './walk.ts';

export interface AuditRequest extends AuditInput {
  /** Holds even at a test store, for audits that run unattended. */
  never_order?: boolean;
  /** `domain` is an endpoint of this kind, to be audited in place of those that its host's manifest names. */
  as_endpoint?: Transport;
}

export type OnProgress = (progress: AuditProgress) => void;

type Explored = Pick<Recording, 'store' | 'tool_list' | 'calls' | 'omitted' | 'journey' | 'no_item' | 'left_behind'>;

const UNEXPLORED: Explored = {
  store: null,
  tool_list: null,
  calls: [],
  omitted: {},
  journey: [],
  no_item: null,
  left_behind: [],
};

interface Expedition {
  input: AuditRequest;
  link: Link;
  pacer: Pacer;
  now: number;
  servesProfiles: boolean;
  onProgress: OnProgress;
}

/** Does all of an audit's talking to the store, and judges nothing. */
export async function gather(
  input: AuditRequest,
  visitor: Visitor,
  onProgress: OnProgress = () => {},
): Promise<Recording> {
  const { env } = visitor;
  const now = env.now();
  const { domain, headers, timeout_ms } = input;
  const { address, door: unpaced } = await approach({ domain, headers, timeout_ms }, visitor);
  const pacer = new Pacer(unpaced, visitor.signal);
  const { door } = pacer;
  onProgress({ requests: 0, activity: 'Reading the profile', journey: [] });
  const survey = await surveyStore(address, door, visitor);
  const { resolution } = survey;
  // The audit outlasts the shared cache's entries, and its MCP session should be nobody else's.
  const cache = new StoreCache(() => now);
  const store = resolution.ok && storeToAudit(resolution.store, address.url, input.as_endpoint);
  const link = store && { store, door, cache, scope: visitor.scope, advice: [] };
  const servesProfiles = survey.negotiated?.agreement.profile?.source === 'own';
  const [profile, explored] = await Promise.all([
    gatherEvidence(survey, address, door),
    link ? explore({ input, link, pacer, now, servesProfiles, onProgress }) : UNEXPLORED,
  ]);
  return {
    kind: 'audit',
    format_version: FORMAT_VERSION,
    domain: address.host,
    started_at: new Date(now).toISOString(),
    duration_ms: env.now() - now,
    ...door.mask({ failure: resolution.ok ? null : resolution.failure, profile: profile ?? null, ...explored }),
    stopped: pacer.stopped,
    exchanges: door.exchanges,
  };
}

function storeToAudit(store: Store, url: string, transport: Transport | undefined): Store {
  return transport
    ? { ...store, endpoints: store.endpoints.map(({ service }) => ({ service, transport, url })) }
    : store;
}

async function explore({ input, link, pacer, now, servesProfiles, onProgress }: Expedition): Promise<Explored> {
  const { store, door } = link;
  const transports = (['mcp', 'rest'] as const).filter((transport) => endpointFor(store, transport) !== undefined);
  const listing = transports.includes('mcp') ? await fetchTools(link, 'mcp') : undefined;
  const tool_list = listing ? toolListOf(listing.tools, listing.fault?.failure ?? null, door) : null;
  const order = !input.never_order && (input.allow_purchase === true || door.testStore);
  const errand = plainErrand({ query: input.query, itemId: input.item_id, order, payment: paymentOf(input) }, now);
  const report = (activity: string): void =>
    onProgress(door.mask({ requests: door.exchanges.length, activity, journey: walker.walks.flatMap(stepsOf) }));
  const recorder = new Recorder(link, pacer, report);
  const walker: Walker = new Walker(recorder, transports, errand, listing?.tools ?? []);
  try {
    await walker.walk();
    await runProbes(recorder, walker.walks.map(groundOf), servesProfiles);
  } catch (error) {
    await recorder.tidyUp().catch(() => undefined);
    throw error;
  }
  const lacks = walker.walks.map(lackOfItem);
  const journey = walker.walks.flatMap(stepsOf);
  const isReady = journey.some(({ step, status }) => step === 'ready' && status === 'pass');
  return {
    store: { version: store.version, local: door.local, transports, capabilities: store.capabilities },
    tool_list,
    left_behind: await recorder.tidyUp(),
    calls: recorder.calls,
    omitted: recorder.omitted,
    journey,
    no_item: (!isReady && lacks.find(Boolean)) || null,
  };
}

function toolListOf(tools: ListedTool[], failure: Failure | null, door: Door): Recording['tool_list'] {
  const overMcp = door.exchanges.filter(({ transport }) => transport === 'mcp');
  const exchange = failure ? overMcp.at(-1) : overMcp.find(({ request }) => request.body?.includes('"tools/list"'));
  return { tools: tools.map(({ raw }) => raw), failure, exchange_id: exchange?.id ?? null };
}

function paymentOf({ payment }: AuditInput): JsonObject | undefined {
  return payment === undefined || 'instruments' in payment ? payment : { instruments: [payment] };
}
