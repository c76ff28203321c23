import type { AuditInput, AuditProgress } from '../../contract/audits.ts';
import type { Failure } from '../../contract/common.ts';
import { leftBehind, type OpenResource, OpenResources } from '../client/open-resources.ts';
import { StoreClient } from '../client/store-client.ts';
import type { WebhookInbox } from '../environment.ts';
import { CartSecrets } from '../http/cart-secrets.ts';
import type { HttpClient } from '../http/outbound.ts';
import { gatherEvidence } from '../inspect/discover.ts';
import type { RequestContext } from '../inspect/request-context.ts';
import { fixturesOf } from '../scenarios/fixtures.ts';
import { JourneyScenario } from '../scenarios/journey.ts';
import { lackOfItem, stepsOf } from '../scenarios/journey-steps.ts';
import { emptyRecording, type Recording } from '../scenarios/recording.ts';
import { ScenarioRunner } from '../scenarios/runner.ts';
import type { AuditOptions, Probe } from '../scenarios/scenario.ts';
import { defaultTask } from '../shopper/default-task.ts';
import { mapMembers, runInSlices } from '../slices.ts';
import type { ListedTool, Transport } from '../transports/connection.ts';
import { fetchTools, isToolList } from '../transports/tool-list.ts';
import { paymentOf } from '../ucp/payment.ts';
import type { Store } from '../ucp/store.ts';
import { openAuditInbox } from '../webhooks/open.ts';
import { findStore } from './find-store.ts';
import { goneTransports } from './liveness.ts';
import { openPaced } from './paced.ts';
import { settingsOf } from './reproduce.ts';

export const PUBLIC_LIMITS = { requests: 100, atOnce: 4 };
/** For a local store or a sandbox: more than the probes need, unless the store misbehaves. */
const OWN_LIMITS = { requests: 2000, atOnce: 8 };
/** Enough for a catalog of 100,000 products at ten a page. */
export const DEEP_REQUESTS = 12_000;

export interface AuditRequest extends AuditInput {
  /** Holds even at a test store, for audits that run unattended. */
  never_order?: boolean;
  /** `domain` is an endpoint of this kind, to be audited in place of those that its host's file names. */
  as_endpoint?: Transport;
  /** The journey is left out, for probes that open their own baskets. */
  probes_only?: boolean;
  /** What an earlier attempt at this audit left at the store, to be cleaned up with the rest. */
  left_open?: OpenResource[];
}

/** `open` has its ids unmasked, for `left_open`. */
export type OnProgress = (progress: AuditProgress, open: OpenResource[]) => void;

/** Does all of an audit's talking to the store, and judges nothing. The context's signal stops it in good order. */
export async function gather(
  input: AuditRequest,
  probes: readonly Probe[],
  requestContext: RequestContext,
  onProgress: OnProgress = () => {},
): Promise<Recording> {
  const now = requestContext.env.now();
  const seed = input.seed ?? now % 2 ** 31;
  const { domain, headers, timeout_ms, allow_tools } = input;
  const { address, httpClient, pacer, connectTo } = await openPaced(
    { domain, headers, timeout_ms },
    requestContext,
    ({ local, testStore }) => {
      const { requests, atOnce } = local || testStore || input.sandbox ? OWN_LIMITS : PUBLIC_LIMITS;
      return {
        requests: input.max_requests ?? (input.deep ? DEEP_REQUESTS : requests),
        atOnce,
        isPatient: input.sandbox || input.deep,
      };
    },
  );
  let journey: JourneyScenario | undefined;
  let webhooks: WebhookInbox | undefined;
  let activity = 'Reading the profile';
  let told = { taken: '', steps: [] as AuditProgress['journey'] };
  const masked = <T>(value: T): T => new CartSecrets().mask(httpClient.mask(value));
  const tell = (latest = activity): void => {
    activity = latest;
    const held = open.all;
    const taken = (journey?.runs ?? []).map(({ moves, ending }) => `${moves.length} ${ending?.ending}`).join();
    // Masking is costly, and most steps change neither of these.
    if (taken !== told.taken) told = { taken, steps: masked(journey?.runs.flatMap(stepsOf) ?? []) };
    const progress = {
      requests: httpClient.exchanges.length,
      activity: httpClient.mask(activity),
      journey: told.steps,
      get left_behind(): AuditProgress['left_behind'] {
        return masked(leftBehind(held));
      },
    };
    onProgress(progress, held);
  };
  const open = new OpenResources(input.left_open, tell);
  tell();
  const discovery = await findStore(address, httpClient, requestContext, input.ucp_version);
  const { resolution } = discovery;

  async function explore(found: Store): Promise<Partial<Recording>> {
    const { shakeHands } = requestContext.env;
    const options: AuditOptions = {
      sandbox: !input.never_order && (input.sandbox === true || httpClient.testStore),
      local: httpClient.local || httpClient.testStore,
      testStore: httpClient.testStore,
      hasBrowser: shakeHands !== undefined,
      payment: paymentOf(input.payment),
      declinedPayment: paymentOf(input.declined_payment),
      oauthClient: input.oauth_client,
      discountCodes: input.discount_codes ?? [],
      deep: input.deep === true,
      seed,
    };
    const order = options.sandbox || (!input.never_order && input.allow_purchase === true);
    if (order) webhooks = openAuditInbox(requestContext.env, found, httpClient, discovery.negotiated?.selected);
    const store = { ...found, profileUrl: webhooks?.profileUrl ?? found.profileUrl };
    const client = new StoreClient(connectTo(store), { allow_purchase: order, allow_tools }, { open });
    const runner = new ScenarioRunner(client, pacer, { onStep: tell, webhooks, shakeHands });
    const { connection, transports } = client;
    const listing = transports.includes('mcp') ? await fetchTools(connection, 'mcp') : undefined;
    const tool_list = listing ? toolListOf(listing.tools, listing.error?.failure ?? null, httpClient) : null;
    const task = defaultTask({ query: input.query, itemId: input.item_id, order, payment: options.payment }, now);
    const scenario = new JourneyScenario(runner, task, listing?.tools ?? [], {
      allow_tools,
      sandbox: options.sandbox,
    });
    journey = scenario;
    const servesProfiles = discovery.negotiated?.agreement.profile?.source === 'own';
    const gone = await runner.run(async () => {
      if (!input.probes_only) await scenario.run();
      const fixtures = scenario.runs.map((run) =>
        fixturesOf(run, { store, profile: discovery.negotiated?.selected, servesProfiles, options }),
      );
      await runner.runProbes(probes, fixtures);
      const made = [...runner.log.calls, { transport: 'mcp' as const, failure: tool_list?.failure ?? null }];
      return goneTransports(connection, made, discovery.file?.served?.url ?? address.url);
    });
    const steps = scenario.runs.flatMap(stepsOf);
    const isReady = steps.some(({ step, status }) => step === 'ready' && status === 'pass');
    return {
      store: { version: store.version, local: httpClient.local, transports, capabilities: store.capabilities },
      tool_list,
      ...runner.log,
      ...(gone.length > 0 && { gone }),
      journey: steps,
      no_item: (!isReady && scenario.runs.map(lackOfItem).find(Boolean)) || null,
    };
  }

  const [profile = null, explored] = await Promise.all([
    gatherEvidence(discovery, address, httpClient),
    resolution.ok
      ? explore(storeToAudit(resolution.store, address.url, input.as_endpoint))
      : { failure: resolution.failure },
  ]).finally(() => {
    webhooks?.close();
    return pacer.close();
  });
  const duration_ms = requestContext.env.now() - now;
  const seen = { profile, ...explored, left_behind: open.leftBehind };
  const recording: Recording = {
    ...emptyRecording(address.host, new Date(now).toISOString()),
    settings: httpClient.mask(settingsOf(input, address, seed)),
    duration_ms,
    ...(await runInSlices(mapMembers(seen, (member) => httpClient.mask(member)))),
    stopped: pacer.stopped,
    ...(pacer.interruption.happened && { interrupted: true }),
    exchanges: httpClient.exchanges,
  };
  return runInSlices(new CartSecrets().maskSliced(recording));
}

function storeToAudit(store: Store, url: string, transport: Transport | undefined): Store {
  return transport
    ? { ...store, endpoints: store.endpoints.map(({ service }) => ({ service, transport, url })) }
    : store;
}

function toolListOf(tools: ListedTool[], failure: Failure | null, httpClient: HttpClient): Recording['tool_list'] {
  const overMcp = httpClient.exchanges.filter(({ transport }) => transport === 'mcp');
  return {
    tools: tools.map(({ raw }) => raw),
    failure,
    exchange_id: (failure ? overMcp.at(-1) : overMcp.find(isToolList))?.id ?? null,
  };
}
