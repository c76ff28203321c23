import type { CallInput, CallReply } from '../../../contract/call.ts';
import type { Failure } from '../../../contract/common.ts';
import type { EventOf, TimelineEvent } from '../../../contract/timeline.ts';
import type { JsonObject } from '../../json.ts';
import { fromJson } from '../../json-text.ts';
import type { RecordedCall, Recording } from '../../scenarios/recording.ts';
import { operationFor } from '../../ucp/operations.ts';
import { textsOf } from '../../ucp/payload.ts';
import { readResource } from '../../ucp/resource.ts';
import type { AnyRecording } from './read.ts';

export const TOOL_LIST = 'tools/list';

/** One thing to do again, and how it went the first time. */
export interface Line {
  tool: string;
  arguments: JsonObject;
  transport: Exclude<CallInput['transport'], 'webmcp'>;
  buyerContext?: CallInput['buyer_context'];
  raw?: boolean;
  failure: Failure | null;
  /** Undefined when it was not kept, and so cannot be compared. */
  payload: unknown;
  /** Why it cannot be sent again. */
  unplayable?: string;
}

/** What is compared of a tool list. */
export function toolListPayload(tools: readonly JsonObject[]): JsonObject {
  return {
    tools: tools.map(({ name, description, inputSchema, input_schema }) => ({
      name,
      description: description ?? '',
      inputSchema: inputSchema ?? input_schema ?? null,
    })),
  };
}

/** What is compared of a call: its payload, or else its prose. */
export function answerIn({ payload, result }: Pick<CallReply, 'payload' | 'result'>): unknown {
  return payload ?? (textsOf(result).join('\n') || null);
}

/** More than a buyer would ask for. A store may set stock aside for it. */
const HUGE_QUANTITY = 1000;

/** The store that a recording is replayed at may be no sandbox, and a masked bad payment would be sent as a good one. */
function whyOnlyAnAudit({ scenario, variation, tool, arguments: args }: RecordedCall): string | undefined {
  if (variation === 'other_profile' || variation === 'reused_key')
    return 'It probes negotiation or idempotency, which only an audit can do.';
  const isHuge = readResource(args.checkout ?? args.cart).lineItems?.some(
    ({ quantity }) => Number(quantity) > HUGE_QUANTITY,
  );
  const pays = scenario !== 'journey' && operationFor(tool)?.effect === 'order';
  return isHuge || pays ? 'It probes payment or stock, which only an audit of a sandbox may do.' : undefined;
}

function auditLines({ tool_list, calls }: Recording): Line[] {
  const listing: Line[] = tool_list
    ? [
        {
          tool: TOOL_LIST,
          arguments: {},
          transport: 'mcp',
          failure: tool_list.failure,
          payload: toolListPayload(tool_list.tools),
        },
      ]
    : [];
  const lines = calls.map((call) => {
    const { tool, arguments: args, transport, failure, payload, cut } = call;
    return {
      tool,
      arguments: args,
      transport,
      failure,
      payload: cut ? undefined : (payload ?? undefined),
      unplayable: whyOnlyAnAudit(call),
    };
  });
  return [...listing, ...lines];
}

function eventLine(event: EventOf<'call' | 'tools'>): Line {
  const failure = event.failure ?? null;
  const omitted = event.omitted ?? [];
  if (event.type === 'tools') {
    const payload = omitted.includes('tools') ? undefined : toolListPayload(event.tools);
    return { tool: TOOL_LIST, arguments: {}, transport: event.transport ?? 'auto', failure, payload };
  }
  const { tool, arguments: args, requested_transport: requested } = event;
  const line = { tool, arguments: args, failure, payload: omitted.length > 0 ? undefined : answerIn(event) };
  if (requested === 'webmcp') return { ...line, transport: 'auto', unplayable: "A page's tool needs a browser." };
  if (omitted.includes('arguments'))
    return { ...line, transport: requested, unplayable: 'Its arguments were too large to keep.' };
  return { ...line, transport: requested, buyerContext: buyerContextIn(event), raw: event.raw };
}

/** The event has the arguments as typed. The context that was added to them shows only on the wire. */
function buyerContextIn({ exchanges }: EventOf<'call'>): Line['buyerContext'] {
  const [, context] = /"context":(\{[^{}]*\})/.exec(exchanges.at(-1)?.request.body ?? '') ?? [];
  try {
    return context ? fromJson(context) : undefined;
  } catch {
    return undefined;
  }
}

/** A session can visit several stores: the one named if it is among them, else the one called most. */
export function merchantIn(events: readonly TimelineEvent[], named?: string): string | undefined {
  const weights = new Map<string, number>();
  for (const event of events) {
    if (!('merchant' in event) || event.merchant === null) continue;
    weights.set(event.merchant, (weights.get(event.merchant) ?? 0) + (event.type === 'call' ? events.length : 1));
  }
  if (named !== undefined && weights.has(named)) return named;
  return [...weights].sort(([, one], [, other]) => other - one)[0]?.[0];
}

export function scriptOf(recording: AnyRecording, host: string): Line[] {
  if (recording.kind === 'audit') return auditLines(recording);
  const merchant = merchantIn(recording.events, host);
  return recording.events.flatMap((event) => {
    if (event.type !== 'call' && event.type !== 'tools') return [];
    const line = eventLine(event);
    return event.merchant === merchant ? line : { ...line, unplayable: 'It went to another store.' };
  });
}
