import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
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

/** The words of the turn under way, which are not on the timeline until it ends. */
export function LiveTurn({
  run,
  events,
  session,
}: {
  run: Run;
  events: readonly TimelineEvent[];
  session: LiveSession;
}): VNode {
  const [draft, setDraft] = useState({ turn: 0, text: '' });
  useEffect(
    () =>
      session.onDelta(({ kind, run_id, turn, text }) => {
        if (kind !== 'run_text' || run_id !== run.id) return;
        setDraft((last) => ({ turn: Number(turn), text: (last.turn === turn ? last.text : '') + String(text) }));
      }),
    [session, run.id],
  );
  const isUnderWay = draft.turn > (ofType(events, 'run_turn').at(-1)?.turn ?? 0);
  return (
    <>
      {isUnderWay && <Said run={run} text={draft.text} />}
      <Waiting>{awaited(run, events)}</Waiting>
    </>
  );
}
