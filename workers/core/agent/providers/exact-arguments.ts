import { jsonValueOf } from '../../http/parse-json.ts';
import { isContainer, isObject, mapLeaves } from '../../json.ts';
import { mayHoldExactNumber, newMark, toJson, unquoteNumbers } from '../../json-text.ts';
import { ExactNumber } from '../../numbers.ts';
import type { Reply } from './read-reply.ts';

const ARGUMENT_MEMBERS = new Set(['args', 'arguments', 'input']);

/** A client may copy a prompt member by member, so it is given long numbers as strings, which its `fetch` unquotes. */
export function withExactPrompt<Prompt>(prompt: Prompt, send: typeof fetch): { prompt: Prompt; fetch: typeof fetch } {
  const mark = newMark();
  return {
    prompt: mapLeaves(prompt, (leaf) => (leaf instanceof ExactNumber ? `${mark}${leaf}` : leaf)) as Prompt,
    fetch: (url, init) =>
      send(url, typeof init?.body === 'string' ? { ...init, body: unquoteNumbers(init.body, mark) } : init),
  };
}

/**
 * Some providers send a call's arguments as an object and not as text, and their clients round its numbers. This takes
 * the arguments again from `body`, the answer as it came.
 */
export function withExactArguments(reply: Reply, body: string): Reply {
  if (!reply.content.some((part) => part.type === 'tool-call') || !mayHoldExactNumber(body)) return reply;
  const documents = /^\s*\{/.test(body) ? [body] : body.split(/^data:/m);
  const written = documents.flatMap((text) => argumentsIn(jsonValueOf(text.replace(/^(?:event|id|:).*$/gm, ''))));
  const asRounded = written.map(rounded);
  const content = reply.content.map((part) => {
    const index = part.type === 'tool-call' ? asRounded.indexOf(part.input) : -1;
    if (index < 0) return part;
    // Two calls may differ only in the digits that were lost, so each is used once.
    asRounded.splice(index, 1);
    return { ...part, input: toJson(written.splice(index, 1)[0]) };
  });
  return { ...reply, content };
}

function argumentsIn(value: unknown): unknown[] {
  return Object.entries(isContainer(value) ? value : {}).flatMap(([name, member]) =>
    ARGUMENT_MEMBERS.has(name) && isObject(member) ? [member] : argumentsIn(member),
  );
}

function rounded(value: unknown): string {
  return toJson(mapLeaves(value, (leaf) => (leaf instanceof ExactNumber ? Number(leaf) : leaf)));
}
