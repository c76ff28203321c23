/** One answer of a pretend model, before it is put in a provider's format. */
export interface Say {
  text?: string;
  calls?: { name: string; arguments: unknown }[];
  /** The provider's own word for why it stopped. By default, the one for a normal end. */
  reason?: string;
  /** Sent as OpenAI's `refusal`, in place of text. */
  refusal?: string;
  /** Null leaves usage out. */
  usage?: { input: number; output: number } | null;
  /** The stream ends before the events that close it. */
  unfinished?: boolean;
  /** An event that ends the stream in their place. */
  streamError?: unknown;
}

export type Format = keyof typeof FORMATS;
/** The events of the answer, then those that close it. */
type Events = [unknown[], unknown[]];

const USAGE = { input: 100, output: 20 };
export const SIGNATURE = 'c2lnbmVkIHRob3VnaHQ=';
let serial = 0;

const halves = (text = '') => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)].filter(Boolean);
const json = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));
const chatUsage = (usage: Say['usage']) =>
  usage && { prompt_tokens: usage.input, completion_tokens: usage.output, total_tokens: usage.input + usage.output };

function chat({ text, calls = [], reason, refusal, usage = USAGE }: Say): Events {
  const head = { id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1, model: 'test' };
  const chunk = (delta: object, finish_reason: string | null = null) => ({
    ...head,
    choices: [{ index: 0, delta, finish_reason }],
  });
  const answer = [
    chunk({ role: 'assistant', content: null, refusal }),
    ...halves(text).map((content) => chunk({ content })),
    ...calls.flatMap(({ name, arguments: args }, index) => [
      chunk({ tool_calls: [{ index, id: `call_${++serial}`, type: 'function', function: { name, arguments: '' } }] }),
      ...halves(json(args)).map((part) => chunk({ tool_calls: [{ index, function: { arguments: part } }] })),
    ]),
  ];
  const counted = usage ? [{ ...head, choices: [], usage: chatUsage(usage) }] : [];
  return [answer, [chunk({}, reason ?? (calls.length > 0 ? 'tool_calls' : 'stop')), ...counted, '[DONE]']];
}

function responses({ text, calls = [], reason, refusal, usage = USAGE }: Say): Events {
  const item = (output_index: number, added: object, deltas: object[], done: object) => [
    { type: 'response.output_item.added', output_index, item: added },
    ...deltas.map((delta) => ({ output_index, content_index: 0, ...delta })),
    { type: 'response.output_item.done', output_index, item: { ...added, status: 'completed', ...done } },
  ];
  const message = { type: 'message', id: `msg_${++serial}`, role: 'assistant', content: [] };
  const type = refusal ? 'response.refusal.delta' : 'response.output_text.delta';
  const words = halves(refusal ?? text).map((delta) => ({ type, item_id: message.id, delta }));
  const content = [refusal ? { type: 'refusal', refusal } : { type: 'output_text', text, annotations: [] }];
  const answer = [
    { type: 'response.created', response: { id: 'resp_1', created_at: 1, model: 'test' } },
    ...(words.length > 0 ? item(0, message, words, { content }) : []),
    ...calls.flatMap(({ name, arguments: args }, index) => {
      const call = { type: 'function_call', id: `fc_${++serial}`, call_id: `call_${serial}`, name, arguments: '' };
      const deltas = halves(json(args)).map((delta) => ({
        type: 'response.function_call_arguments.delta',
        item_id: call.id,
        delta,
      }));
      return item(index + 1, call, deltas, { arguments: json(args) });
    }),
  ];
  const response = {
    incomplete_details: reason ? { reason } : null,
    usage: { input_tokens: usage?.input ?? 0, output_tokens: usage?.output ?? 0 },
  };
  return [answer, [{ type: reason ? 'response.incomplete' : 'response.completed', response }]];
}

function anthropic({ text, calls = [], reason, usage = USAGE }: Say): Events {
  const blocks = [
    ...(text
      ? [[{ type: 'text', text: '' }, halves(text).map((part) => ({ type: 'text_delta', text: part }))] as const]
      : []),
    ...calls.map(({ name, arguments: args }) => {
      const deltas = halves(json(args)).map((partial_json) => ({ type: 'input_json_delta', partial_json }));
      return [{ type: 'tool_use', id: `toolu_${++serial}`, name, input: {} }, deltas] as const;
    }),
  ];
  const message = { id: 'msg_1', type: 'message', role: 'assistant', model: 'test', content: [] };
  const answer = [
    { type: 'message_start', message: { ...message, usage: { input_tokens: usage?.input ?? 0, output_tokens: 0 } } },
    ...blocks.flatMap(([content_block, deltas], index) => [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
  ];
  const delta = { stop_reason: reason ?? (calls.length > 0 ? 'tool_use' : 'end_turn'), stop_sequence: null };
  return [
    answer,
    [{ type: 'message_delta', delta, usage: { output_tokens: usage?.output ?? 0 } }, { type: 'message_stop' }],
  ];
}

function gemini({ text, calls = [], reason = 'STOP', usage = USAGE }: Say): Events {
  const parts = [
    ...halves(text).map((part) => ({ text: part })),
    ...calls.map(({ name, arguments: args }) => ({ functionCall: { name, args }, thoughtSignature: SIGNATURE })),
  ];
  const usageMetadata = usage && { promptTokenCount: usage.input, candidatesTokenCount: usage.output };
  return [
    parts.map((part) => ({ candidates: [{ content: { role: 'model', parts: [part] } }] })),
    [{ candidates: [{ content: { role: 'model' }, finishReason: reason }], usageMetadata }],
  ];
}

/** The older models' form: arguments as an object, no call id, and usually no reason. */
function workersAi({ text, calls = [], reason, usage = USAGE }: Say): Events {
  const answer = [
    ...halves(text).map((response) => ({ response })),
    ...(calls.length > 0 ? [{ tool_calls: calls }] : []),
  ];
  return [answer, [{ response: '', finish_reason: reason, usage: chatUsage(usage) }, '[DONE]']];
}

const FORMATS = { chat, responses, anthropic, gemini, workersAi };

export function eventsOf(format: Format, say: Say): string[] {
  const [answer, closing] = FORMATS[format](say);
  const ending = say.streamError ? [say.streamError] : say.unfinished ? [] : closing;
  return [...answer, ...ending].map((event) => {
    const { type } = event as { type?: string };
    return `${type ? `event: ${type}\n` : ''}data: ${json(event)}\n\n`;
  });
}
