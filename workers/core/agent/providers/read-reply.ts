import { parseJson } from '../../http/parse-json.ts';
import { asObject, isObject, type JsonObject } from '../../json.ts';
import type { TurnRequest } from '../conversation.ts';
import type { Client } from './clients.ts';
import type { Part } from './prompt.ts';

type Whole = Awaited<ReturnType<Client['doGenerate']>>;
type Stream = Awaited<ReturnType<Client['doStream']>>['stream'];
type Content = Whole['content'][number];
type Prose = Extract<Content, { type: 'text' | 'reasoning' }>;

/** What came of one request, as far as it got. */
export interface Reply {
  content: Content[];
  finishReason?: Whole['finishReason'];
  usage?: Whole['usage'];
  error?: unknown;
}

export async function readStream(stream: Stream, onText: TurnRequest['onText']): Promise<Reply> {
  let offset = 0;
  const reply: Reply = { content: [] };
  const blocks = new Map<string, Prose>();
  const extend = (type: Prose['type'], id: string, text: string, metadata: Prose['providerMetadata']): void => {
    const block: Prose = blocks.get(type + id) ?? { type, text: '' };
    if (!blocks.has(type + id)) reply.content.push(block);
    blocks.set(type + id, block);
    block.text += text;
    block.providerMetadata = metadata ?? block.providerMetadata;
    if (type !== 'text' || text === '') return;
    onText(text, offset);
    offset += text.length;
  };
  try {
    for await (const part of stream) {
      switch (part.type) {
        case 'text-start':
        case 'text-delta':
        case 'text-end':
          extend('text', part.id, 'delta' in part ? part.delta : '', part.providerMetadata);
          break;
        case 'reasoning-start':
        case 'reasoning-delta':
        case 'reasoning-end':
          extend('reasoning', part.id, 'delta' in part ? part.delta : '', part.providerMetadata);
          break;
        case 'tool-call':
          reply.content.push(part);
          break;
        case 'finish':
          Object.assign(reply, { finishReason: part.finishReason, usage: part.usage });
          break;
        case 'error':
          reply.error ??= part.error;
      }
    }
  } catch (error) {
    reply.error ??= error;
  }
  return reply;
}

export function textOf({ content }: Reply): string {
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

/** Null unless the text is a JSON object. Models write nothing at all for a tool that has no arguments. */
export function readArguments(input: string): JsonObject | null {
  const parsed = parseJson(input.trim() || '{}');
  return parsed.ok && parsed.warnings.length === 0 && isObject(parsed.value) ? parsed.value : null;
}

/** The reply as it is sent back on later turns, with the signatures that providers put on their reasoning and calls. */
export function toParts(content: Content[]): Part[] {
  return content.flatMap((part): Part[] => {
    const providerOptions = part.providerMetadata;
    if (part.type === 'tool-call') {
      const { toolCallId, toolName } = part;
      return [{ type: part.type, toolCallId, toolName, input: asObject(readArguments(part.input)), providerOptions }];
    }
    const kept = part.type === 'reasoning' || (part.type === 'text' && part.text.trim() !== '');
    return kept ? [{ type: part.type, text: part.text, providerOptions }] : [];
  });
}
