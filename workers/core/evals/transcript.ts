import type { TrialResult } from '../../contract/evals.ts';
import type { TimelineEvent } from '../../contract/timeline.ts';
import { shownToModel } from '../agent/tool-result.ts';
import { toJson } from '../json-text.ts';
import { clip } from '../text.ts';
import { contenderName } from './words.ts';

function linesOf(event: TimelineEvent, maxLength: number): [label: string, text: string][] {
  const calling = (tool: string, args: unknown): string => clip(`${tool} ${toJson(args)}`, maxLength);
  switch (event.type) {
    case 'run_message':
      return [['Person', event.text]];
    case 'run_turn':
      return event.text.trim() ? [['Agent', clip(event.text, maxLength)]] : [];
    case 'run_skipped_call':
      return [
        ['Call', calling(event.tool, event.arguments)],
        ['Not sent', event.reason.message],
      ];
    case 'call':
      return [
        [event.run_id ? 'Call' : 'Afterwards', calling(event.tool, event.arguments)],
        ['Store', clip(shownToModel(event), maxLength)],
      ];
    default:
      return 'failure' in event && event.failure ? [['Store', event.failure.message]] : [];
  }
}

export function describeTrial({ passed, counted, blame, reason }: TrialResult): string {
  return passed ? 'Passed.' : `${counted ? 'Failed' : 'Not counted'} (${blame}). ${reason}`;
}

/** Who said and did what in a trial. The texts are untrusted, and the labels are ours. */
export function transcriptRows(
  result: TrialResult,
  events: readonly TimelineEvent[],
  maxLength = Number.POSITIVE_INFINITY,
): [label: string, text: string][] {
  return [
    [`Trial ${result.number}`, contenderName(result.model, result.connection)],
    ...events.flatMap((event) => linesOf(event, maxLength)),
    ['Result', describeTrial(result)],
  ];
}
