import { type ReadonlySignal, useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Run } from '../../workers/contract/runs.ts';
import type { TimelineEvent } from '../../workers/contract/timeline.ts';
import type { LiveSession } from '../session/live-session.ts';
import { Waiting } from '../ui/states.tsx';
import { Said } from './conversation.tsx';
import { ofType } from './steps.ts';

/** What the run is waiting for, going by its latest events. */
function awaited(run: Run, events: readonly TimelineEvent[]): string {
  if (!events.some(({ type }) => type === 'run_ready')) return `Connecting to ${run.domain}…`;
  const turn = events.findLast(({ type }) => type === 'run_turn' || type === 'run_message');
  const answered = events.filter(
    ({ type, seq }) => seq > (turn?.seq ?? 0) && (type === 'call' || type === 'run_skipped_call'),
  );
  const tool = turn?.type === 'run_turn' ? turn.tools[answered.length] : undefined;
  if (tool) return `Waiting for the store to answer ${tool}…`;
  return run.model === 'scripted' ? 'The script is choosing its next step…' : 'Waiting for the model…';
}

type Draft = ReadonlySignal<{ turn: number; text: string }>;

/** The words of a run's latest turn as they stream. A socket that opens in mid-turn is first sent all of them so far. */
export function useStreamedText(session: LiveSession, runId: string): Draft {
  const draft = useSignal({ turn: 0, text: '' });
  useEffect(() => {
    draft.value = { turn: 0, text: '' };
    return session.onDelta(({ kind, run_id, turn, text, offset }) => {
      if (kind !== 'run_text' || run_id !== runId) return;
      draft.value = { turn: Number(turn), text: draft.peek().text.slice(0, Number(offset)) + String(text) };
    });
  }, [session, runId, draft]);
  return draft;
}

/** The turn under way, which is not on the timeline until it ends. */
export function LiveTurn({ run, events, draft }: { run: Run; events: readonly TimelineEvent[]; draft: Draft }): VNode {
  const { turn, text } = draft.value;
  const isUnderWay = text !== '' && turn > (ofType(events, 'run_turn').at(-1)?.turn ?? 0);
  return (
    <>
      {isUnderWay && <Said run={run} text={text} />}
      <Waiting>{awaited(run, events)}</Waiting>
    </>
  );
}
