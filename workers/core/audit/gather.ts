import type { AuditInput, AuditProgress } from '../../contract/audits.ts';
import type { Failure } from '../../contract/common.ts';
import { StoreCache } from '../cache.ts';
import { isLost } from '../checks/obstacles.ts';
import { FORMAT_VERSION, type Recording } from '../checks/recording.ts';
import { approach } from '../inspect/connect.ts';
import { gatherEvidence } from '../inspect/discover.ts';
import { surveyStore } from '../inspect/resolve.ts';
import type { Visitor } from '../inspect/visitor.ts';
import type { JsonObject } from '../json.ts';
import { CartSecrets } from '../net/cart-secrets.ts';
import type { Door } from '../net/outbound.ts';
import { plainErrand } from '../shopper/errand.ts';
import type { Link, ListedTool } from '../transports/link.ts';
import { endpointFor, type Transport } from '../transports/link.ts';
import { fetchTools } from '../transports/tool-list.ts';
import type { Store } from '../ucp/store.ts';
import { Interruption } from './interruption.ts';
import { hasGone } from './liveness.ts';
import { type OpenResource, OpenResources } from './open-resources.ts';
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
  /** What an earlier attempt at this audit left at the store, to be cleaned up with the rest. */
  left_open?: OpenResource[];
}

/** `open` has its ids unmasked, for `left_open`. */
export type OnProgress = (progress: AuditProgress, open: OpenResource[]) => void;

type Explored = Pick<Recording, 'store' | 'tool_list' | 'calls' | 'omitted' | 'journey' | 'no_item' | 'gone'>;

const UNEXPLORED: Explored = {
  store: null,
  tool_list: null,
  calls: [],
  omitted: {},
  journey: [],
  no_item: null,
};

interface Expedition {
  input: AuditRequest;
  link: Link;
  pacer: Pacer;
  open: OpenResources;
  profileUrl: string;
  now: number;
  servesProfiles: boolean;
  onProgress: OnProgress;
}

/** Does all of an audit's talking to the store, and judges nothing. The visitor's signal stops it in good order. */
export async function gather(
  input: AuditRequest,
  visitor: Visitor,
  onProgress: OnProgress = () => {},
): Promise<Recording> {
  const { env } = visitor;
  const now = env.now();
  const { domain, headers, timeout_ms } = input;
  const interruption = new Interruption(visitor.signal);
  const target = { domain, headers, timeout_ms };
  const { address, door: unpaced } = await approach(target, { ...visitor, signal: interruption.signal });
  const pacer = new Pacer(unpaced, interruption);
  const open = new OpenResources(input.left_open);
  const { door } = pacer;
  onProgress({ requests: 0, activity: 'Reading the profile', journey: [], left_behind: [] }, open.all);
  const survey = await surveyStore(address, door, visitor);
  const { resolution } = survey;
  // The audit outlasts the shared cache's entries, and its MCP session should be nobody else's.
  const cache = new StoreCache(() => now);
  const store = resolution.ok && storeToAudit(resolution.store, address.url, input.as_endpoint);
  const link = store && { store, door, cache, scope: visitor.scope, advice: [] };
  const servesProfiles = survey.negotiated?.agreement.profile?.source === 'own';
  const profileUrl = survey.manifest?.served?.url ?? address.url;
  const [profile, explored] = await Promise.all([
    gatherEvidence(survey, address, door),
    link ? explore({ input, link, pacer, open, profileUrl, now, servesProfiles, onProgress }) : UNEXPLORED,
  ]).finally(() => pacer.close());
  return new CartSecrets().mask<Recording>({
    kind: 'audit',
    format_version: FORMAT_VERSION,
    domain: address.host,
    started_at: new Date(now).toISOString(),
    duration_ms: env.now() - now,
    ...door.mask({ failure: resolution.ok ? null : resolution.failure, profile: profile ?? null, ...explored }),
    left_behind: door.mask(open.leftBehind),
    stopped: pacer.stopped,
    ...(interruption.happened && { interrupted: true }),
    exchanges: door.exchanges,
  });
}

function storeToAudit(store: Store, url: string, transport: Transport | undefined): Store {
  return transport
    ? { ...store, endpoints: store.endpoints.map(({ service }) => ({ service, transport, url })) }
    : store;
}

async function explore(expedition: Expedition): Promise<Explored> {
  const { input, link, pacer, open, profileUrl, now, servesProfiles, onProgress } = expedition;
  const { store, door } = link;
  const transports = (['mcp', 'rest'] as const).filter((transport) => endpointFor(store, transport) !== undefined);
  const listing = transports.includes('mcp') ? await fetchTools(link, 'mcp') : undefined;
  const tool_list = listing ? toolListOf(listing.tools, listing.fault?.failure ?? null, door) : null;
  const order = !input.never_order && (input.allow_purchase === true || door.testStore);
  const errand = plainErrand({ query: input.query, itemId: input.item_id, order, payment: paymentOf(input) }, now);
  const report = (activity: string): void => {
    const journey = walker.walks.flatMap(stepsOf);
    const progress = { requests: door.exchanges.length, activity, journey, left_behind: open.leftBehind };
    onProgress(new CartSecrets().mask(door.mask(progress)), open.all);
  };
  const recorder = new Recorder(link, pacer, open, report);
  const walker: Walker = new Walker(recorder, transports, errand, listing?.tools ?? [], input.allow_tools);
  try {
    await walker.walk();
    await runProbes(recorder, walker.walks.map(groundOf), servesProfiles);
  } catch (error) {
    await recorder.tidyUp(transports).catch(() => undefined);
    throw error;
  }
  const made = [...recorder.calls, { transport: 'mcp', failure: tool_list?.failure }];
  const silent = transports.filter((each) =>
    made.some(({ transport, failure }) => transport === each && failure && isLost(failure)),
  );
  const went = await Promise.all(silent.map((transport) => hasGone(link, transport, profileUrl)));
  const gone = silent.filter((_, index) => went[index]);
  await recorder.tidyUp(transports);
  const lacks = walker.walks.map(lackOfItem);
  const journey = walker.walks.flatMap(stepsOf);
  const isReady = journey.some(({ step, status }) => step === 'ready' && status === 'pass');
  return {
    store: { version: store.version, local: door.local, transports, capabilities: store.capabilities },
    tool_list,
    ...(gone.length > 0 && { gone }),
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
