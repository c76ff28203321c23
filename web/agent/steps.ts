import type { EventOf, TimelineEvent } from '../../workers/contract/timeline.ts';
import { hasEnded } from '../../workers/core/agent/progress.ts';

/** An event that the conversation shows. */
export type Step = EventOf<'run_message' | 'run_turn' | 'call' | 'run_skipped_call' | 'run_status'>;

export function stepsOf(events: readonly TimelineEvent[]): Step[] {
  return events.filter((event): event is Step => {
    if (event.type === 'run_turn') return event.text.trim() !== '' || event.cut_off;
    if (event.type === 'run_status') return event.run.status === 'waiting' || hasEnded(event.run);
    return event.type === 'run_message' || event.type === 'call' || event.type === 'run_skipped_call';
  });
}

/** Where a replay stops. Words that only lead up to a call are shown together with it. */
export function stopsOf(steps: readonly Step[]): number[] {
  return steps.filter((step) => step.type !== 'run_turn' || step.tools.length === 0).map(({ seq }) => seq);
}

/** The events since the last message that began a new task. One that continues a task starts with its outcome. */
export function ofLatestTask(events: readonly TimelineEvent[]): readonly TimelineEvent[] {
  const start = events.findLastIndex((event, index) => {
    const next = events[index + 1];
    return event.type === 'run_message' && next?.type === 'run_status' && next.run.outcome === 'none';
  });
  return events.slice(Math.max(start, 0));
}

export function ofType<Type extends TimelineEvent['type']>(
  events: readonly TimelineEvent[],
  type: Type,
): EventOf<Type>[] {
  return events.filter((event): event is EventOf<Type> => event.type === type);
}
