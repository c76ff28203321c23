import type { CallInput, CallReply } from '../../contract/call.ts';
import { deliver } from '../transports/fallback.ts';
import { type Call, endpointFor, type Link } from '../transports/link.ts';
import { adviceOf, approach, connect } from './connect.ts';
import { problemsOf } from './problems.ts';
import { guardPurchase } from './purchase-guard.ts';
import type { Visitor } from './visit.ts';

type Outcome = Omit<CallReply, 'hold' | 'exchanges'>;

/** Calls one tool. Throws a `Refusal`, with the call unsent, when it may place an order and has no leave to. */
export async function callTool(input: CallInput, visitor: Visitor): Promise<CallReply> {
  const approached = await approach(input, visitor);
  const { door } = approached;
  const permission = { testStore: door.testStore, allowPurchase: input.allow_purchase };
  guardPurchase({ name: input.tool }, permission);

  const [connection, stored] = await Promise.all([connect(approached), visitor.buyerContext?.()]);
  const call: Call = {
    tool: input.tool,
    arguments: input.arguments ?? {},
    raw: input.raw,
    buyerContext: { ...stored, ...input.buyer_context },
    vet: (listed) => guardPurchase(listed, permission),
  };
  const nothing = { transport: null, result: null, payload: null, fallback: null, problems: [], advice: door.advice };
  const outcome = connection.ok ? await callOver(connection.link, call, input, visitor) : { ...connection, ...nothing };
  return { ...door.mask(outcome), hold: null, exchanges: door.exchanges };
}

function transportsFor({ store }: Link, { transport, tool }: CallInput): Parameters<typeof deliver>[2] {
  if (transport === 'mcp' || transport === 'rest') return [transport];
  if (endpointFor(store, 'rest', tool) === undefined) return ['mcp'];
  return endpointFor(store, 'mcp', tool) === undefined ? ['rest'] : ['mcp', 'rest'];
}

async function callOver(link: Link, call: Call, input: CallInput, visitor: Visitor): Promise<Outcome> {
  const delivered = await deliver(link, call, transportsFor(link, input), visitor.fallbacks);
  const { fault, transport, result, payload } = delivered.final;
  return {
    ok: !fault,
    ...(fault && { failure: fault.failure }),
    transport,
    result,
    payload,
    fallback: delivered.fallback,
    problems: problemsOf(call.tool, delivered),
    advice: adviceOf(link),
  };
}
