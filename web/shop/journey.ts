import { type Signal, signal } from '@preact/signals';
import { useEffect, useRef } from 'preact/hooks';
import type { CallReply } from '../../workers/contract/call.ts';
import { operationFor } from '../../workers/core/ucp/operations.ts';
import { LATEST_RELEASE } from '../../workers/core/ucp/versions.ts';
import type { ViewProps } from '../inspector/view.ts';
import { asError } from '../lib/api.ts';
import { type SetDraft, useDraft } from '../lib/drafts.ts';
import { refreshMe } from '../lib/me.ts';
import { Queue } from '../lib/queue.ts';
import { contextInForce } from '../rail/buyer-context.tsx';
import { wasMadeIn } from '../session/calls.ts';
import { type LiveSession, useSession } from '../session/live-session.ts';
import { type Plan, type StoreState, storeState, wasAnswered } from './store-state.ts';

/** What was clicked: the kind of action, and what it was done to. */
type Click = [action: string, subject?: unknown];

interface Options {
  /** Each click counts, where otherwise a second would be a double click. */
  counts?: boolean;
  /** Sends it in place of the view's own transport. */
  via?: ViewProps['call'];
  /** Runs unless a call failed or was refused. There is no reply where nothing had to be sent. */
  after?: (reply?: CallReply) => void;
}

export interface Journey extends ViewProps, StoreState {
  /** Of the latest clicks: the replies that failed, were refused or have problems, and what our own API refused. */
  setbacks: readonly (CallReply | Error)[];
  has: (tool: string) => boolean;
  /** Whether any click, or one of this action and subject, is under way or waiting. */
  isBusy: (...click: Partial<Click>) => boolean;
  /** Makes a call after those clicked before it. `plan` is given the store's state as they have left it. */
  act: (click: Click, plan: Plan, options?: Options) => void;
  /** Runs `go` unless the person has left this view meanwhile. */
  ifShown: (go: () => void) => () => void;
}

interface Clicks {
  queue: Queue<Click>;
  setbacks: Signal<Journey['setbacks']>;
}

/** By session and store, since they go on while another tab is shown. */
const clicks = new WeakMap<LiveSession, Map<string, Clicks>>();

function clicksAt(session: LiveSession, merchant: string): Clicks {
  const stores = clicks.get(session) ?? new Map<string, Clicks>();
  const found = stores.get(merchant) ?? { queue: new Queue<Click>(), setbacks: signal([]) };
  clicks.set(session, stores.set(merchant, found));
  return found;
}

export function didNothing(outcome: CallReply | Error): boolean {
  return outcome instanceof Error || !wasAnswered(outcome);
}

export function useJourney(view: ViewProps): Journey {
  const session = useSession();
  const { discovery } = view.store;
  const store = { merchant: discovery?.domain ?? '', version: discovery?.negotiation.version ?? LATEST_RELEASE };
  const { queue, setbacks } = clicksAt(session, store.merchant);
  const now = (): StoreState => storeState(store, session.events.value, session.held.value, contextInForce());
  const isShown = useRef(true);
  useEffect(
    () => () => {
      isShown.current = false;
    },
    [],
  );

  async function carryOut(plan: Plan, { via = view.call, after }: Options): Promise<void> {
    const state = now();
    const call = plan(state);
    if (!call) return after?.();
    const reply = await via(call.tool, call.arguments, { placesOrder: operationFor(call.tool)?.effect === 'order' });
    if (!reply) return;
    const recorded = now().history[state.history.length];
    // The stored buyer context was changed in another window, or through the API.
    if (recorded && !wasMadeIn(recorded, state.context)) await refreshMe().catch(() => {});
    const isRefused = didNothing(reply);
    if (isRefused || reply.fallback || reply.problems.length > 0) {
      // Each call of a series may have the same flaw, but each refusal is of a click of its own.
      setbacks.value = [...setbacks.peek().filter(didNothing), reply];
    }
    if (!isRefused) after?.(reply);
  }

  return {
    ...view,
    ...now(),
    setbacks: setbacks.value,
    has: (name) => view.tools.some((listed) => listed.name === name),
    isBusy: (...wanted) => queue.keys.some((click) => wanted.every((part, index) => part === click[index])),
    act(click, plan, options = {}) {
      if (queue.keys.length === 0) setbacks.value = [];
      const keep = (thrown: unknown): void => {
        setbacks.value = [...setbacks.peek(), asError(thrown)];
      };
      void queue.add(click, () => carryOut(plan, options).catch(keep), options);
    },
    ifShown: (go) => () => isShown.current && go(),
  };
}

/** A draft that belongs to this store in this session. */
export function useStoreDraft<T>(
  { sessionId, merchant }: Journey,
  name: string,
  initial: T,
  options?: Parameters<typeof useDraft<T>>[2],
): [T, SetDraft<T>] {
  return useDraft(`${sessionId} ${merchant} ${name}`, initial, options);
}
