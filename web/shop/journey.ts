import { useState } from 'preact/hooks';
import type { CallReply } from '../../workers/contract/call.ts';
import { readMessages } from '../../workers/core/ucp/messages.ts';
import { operationFor, type ResourceKind } from '../../workers/core/ucp/operations.ts';
import { type Change, createCall, type ToolCall, updateCall } from '../../workers/core/ucp/requests.ts';
import { type Resource, readResource } from '../../workers/core/ucp/resource.ts';
import { LATEST_RELEASE } from '../../workers/core/ucp/versions.ts';
import type { ViewProps } from '../inspector/view.ts';
import { useAction } from '../lib/async.ts';

export type PastCall = CallReply & ToolCall;

interface Request extends ToolCall {
  /** Sends it in place of the view's own transport. */
  via?: ViewProps['call'];
  /** Runs once the store has answered without failing. */
  after?: (reply: CallReply) => void;
}

export interface Journey extends ViewProps {
  version: string;
  /** Every call to the store in this session, oldest first. The views keep no other copy of the store's state. */
  history: readonly PastCall[];
  /** The last call that this view made. */
  last: PastCall | undefined;
  /** The tool being called. */
  waitingFor: string | undefined;
  error: Error | undefined;
  has: (tool: string) => boolean;
  send: (request: Request) => void;
  /** `onOpened` runs if the store makes one. */
  create: (kind: ResourceKind, contents: Change, onOpened?: () => void) => void;
  update: (held: Held, change: Change, after?: () => void) => void;
}

export function useJourney(view: ViewProps): Journey {
  const [own, setOwn] = useState<PastCall[]>([]);
  const [tool, setTool] = useState<string>();
  const action = useAction(async ({ tool, arguments: args, via = view.call, after }: Request) => {
    setTool(tool);
    const reply = await via(tool, args, { placesOrder: operationFor(tool)?.effect === 'order' });
    if (!reply) return;
    setOwn((earlier) => [...earlier, { ...reply, tool, arguments: args }]);
    if (reply.ok) after?.(reply);
  });
  // A reply reaches us a moment before its event does.
  const recorded = new Set(view.calls.map(({ exchanges }) => exchanges[0]?.id));
  const early = own.filter(({ exchanges: [first] }) => first && !recorded.has(first.id));
  const version = view.store.discovery?.negotiation.version ?? LATEST_RELEASE;
  return {
    ...view,
    version,
    history: [...view.calls, ...early],
    last: own.at(-1),
    waitingFor: action.busy ? tool : undefined,
    error: action.error,
    has: (name) => view.tools.some((listed) => listed.name === name),
    send: action.run,
    create: (kind, contents, onOpened) =>
      action.run({
        ...createCall(kind, version, contents),
        after: ({ payload }) => readResource(payload).id && onOpened?.(),
      }),
    update: (held, change, after) => action.run({ ...updateCall(held.kind, version, held, change), after }),
  };
}

export interface Held extends Resource {
  kind: ResourceKind;
  id: string;
  /** The call that it came from. */
  call: PastCall;
}

/** The store's latest word on a cart, checkout or booking. A refused update leaves the one before it standing. */
export function latest(history: readonly PastCall[], kind: ResourceKind): Held | undefined {
  for (const call of history.toReversed()) {
    const operation = operationFor(call.tool);
    if (!call.ok || operation?.subject !== kind) continue;
    const resource = readResource(call.payload);
    if (resource.id !== null) return { ...resource, kind, id: resource.id, call };
    const gone = readMessages(call.payload).some(({ code, path }) => code === 'not_found' && path === null);
    if (gone && operation.action !== 'create') return undefined;
  }
  return undefined;
}

/** Leaves out what the person left empty, and gives nothing when that is everything. */
export function filledIn(fields: Record<string, string>): Record<string, string> | undefined {
  const entries = Object.entries(fields).flatMap(([name, value]) => (value.trim() ? [[name, value.trim()]] : []));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}
