import { type Entry, resultsById, type ToolEntry } from '../conversation.ts';
import type { ClientRequest } from './clients.ts';

type Message = ClientRequest['prompt'][number];
export type Part = Extract<
  Extract<Message, { role: 'assistant' }>['content'][number],
  { type: 'text' | 'reasoning' | 'tool-call' }
>;

const NOT_RUN: Pick<ToolEntry, 'text' | 'error'> = {
  text: 'The run stopped before this call had a reply.',
  error: null,
};
const BE_BRIEF = 'Your last answer was cut off and has been discarded. Keep the next one short.';

/** Providers demand a result straight after each call, so results are placed by their call, not by when they came. */
export function toPrompt(system: string, entries: readonly Entry[], secondAttempt: boolean): Message[] {
  const results = resultsById(entries);
  const messages = entries.flatMap((entry): Message[] => {
    if (entry.role === 'tool') return [];
    if (entry.role === 'user') return [{ role: 'user', content: [{ type: 'text', text: entry.text }] }];
    const parts = entry.memory as Part[];
    const replies = parts
      .filter((part) => part.type === 'tool-call')
      .map(({ toolCallId, toolName }, index) => {
        const { text, error } = results.get(entry.calls[index]?.id ?? '') ?? NOT_RUN;
        const output = { type: error ? ('error-text' as const) : ('text' as const), value: text };
        return { type: 'tool-result' as const, toolCallId, toolName, output };
      });
    const said: Message = { role: 'assistant', content: parts };
    return replies.length > 0 ? [said, { role: 'tool', content: replies }] : [said];
  });
  return [{ role: 'system', content: secondAttempt ? `${system}\n\n${BE_BRIEF}` : system }, ...messages];
}
