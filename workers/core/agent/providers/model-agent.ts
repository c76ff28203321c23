import type { Environment } from '../../environment.ts';
import { MASK } from '../../http/rewrite.ts';
import { toJson } from '../../json-text.ts';
import type { ToolDefinition } from '../../rules/tools/tool-rule.ts';
import { clip } from '../../text.ts';
import { sleep } from '../../time.ts';
import { estimateTokens } from '../../tokens.ts';
import { type Agent, callId, sinceLastMessage, type Turn, type TurnEnding, type TurnRequest } from '../conversation.ts';
import { adaptTools, type Toolbox } from './adapt-tools.ts';
import type { ModelAccess } from './addresses.ts';
import { type Client, type ClientRequest, createClient, requestSettings } from './clients.ts';
import { type Diagnosis, diagnose, droppedTools, modelRefusal } from './diagnose.ts';
import { withExactArguments, withExactPrompt } from './exact-arguments.ts';
import { toPrompt } from './prompt.ts';
import { ProviderFetch } from './provider-fetch.ts';
import { type Reply, readArguments, readStream, textOf, toParts } from './read-reply.ts';
import { retryDelay } from './retry-delay.ts';

const MAX_CALLS_PER_TURN = 20;
/** A turn is kept in one row of storage. */
const MAX_TURN_CHARACTERS = 200_000;
const DECLINES =
  /\bI(?:['’]m| am)? (?:can['’]?t|cannot|can not|won['’]t|will not|unable to|not able to|must decline to) (?:help|assist|do|comply|make|complete|buy|purchase|place|shop)/i;

/** A provider's model behind the `Agent` interface. */
export function modelAgent(
  env: Environment,
  access: ModelAccess,
  systemPrompt: string,
  tools: ToolDefinition[],
): Agent {
  const toolbox = adaptTools(tools, access.provider);
  const toolTokens = estimateTokens(toolbox.definitions);

  async function takeTurn(turn: TurnRequest): Promise<Turn> {
    const http = new ProviderFetch(env, access.baseUrl);
    const { prompt, fetch } = withExactPrompt(toPrompt(systemPrompt, turn.entries, turn.secondAttempt), http.fetch);
    const client = await createClient(access, fetch);
    const request = {
      prompt,
      tools: toolbox.definitions,
      abortSignal: turn.signal,
      ...requestSettings(access, turn.secondAttempt),
    };
    const { reply, diagnosis } = await askPatiently(client, http, request, turn);
    const text = http.mask(clip(textOf(reply), MAX_TURN_CHARACTERS));
    const knowsTools = turn.entries.some(({ role }) => role === 'tool');
    const verdict = (!knowsTools && droppedTools(reply, http.last, toolTokens)) || diagnosis;
    const ending = verdict.kind === 'whole' ? interpret(reply, text, toolbox, turn) : { ...http.mask(verdict), text };

    const input = reply.usage?.inputTokens.total ?? 0;
    const output = reply.usage?.outputTokens.total ?? 0;
    const estimated = input + output === 0 && reply.content.length > 0;
    const tokens = estimated
      ? { input: estimateTokens(prompt) + toolTokens, output: estimateTokens(reply.content) }
      : { input: Math.max(Math.round(input), 0), output: Math.max(Math.round(output), 0) };
    return { ...ending, tokens, estimated, exchanges: http.exchanges };
  }

  const mask = (text: string): string => (access.apiKey ? text.replaceAll(access.apiKey, MASK) : text);
  return { toolTokens, takeTurn, textToKeep: (text) => mask(clip(text, MAX_TURN_CHARACTERS)) };
}

/** Asks again, twice at most, while the provider's error is transient. */
async function askPatiently(
  client: Client,
  http: ProviderFetch,
  request: ClientRequest,
  { signal, onText }: TurnRequest,
): Promise<{ reply: Reply; diagnosis: Diagnosis }> {
  for (let attempt = 0; ; attempt++) {
    const reply = withExactArguments(await ask(client, http, request, onText), http.last?.text ?? '');
    const diagnosis = diagnose(reply, http.last);
    const wait =
      diagnosis.kind === 'failed' && diagnosis.transient ? retryDelay(attempt, http.last, Date.now()) : undefined;
    if (wait === undefined || signal.aborted) return { reply, diagnosis };
    if (textOf(reply) !== '') onText('', 0);
    await sleep(wait, signal);
  }
}

async function ask(
  client: Client,
  http: ProviderFetch,
  request: ClientRequest,
  onText: TurnRequest['onText'],
): Promise<Reply> {
  const failed = (error: unknown): Reply => ({ content: [], error });
  const streamed = await Promise.resolve(client.doStream(request)).then(
    ({ stream }) => readStream(stream, onText),
    failed,
  );
  const ignoredStreaming = http.last?.status === 200 && /^\s*\{/.test(http.last.text);
  if (!ignoredStreaming || streamed.content.length > 0) return streamed;
  http.replayOnce();
  return Promise.resolve(client.doGenerate(request)).catch(failed);
}

function interpret(reply: Reply, text: string, toolbox: Toolbox, turn: TurnRequest): TurnEnding {
  const asked = reply.content.filter((part) => part.type === 'tool-call');
  const memory = toParts(reply.content);
  if (asked.length > MAX_CALLS_PER_TURN || toJson(memory).length > MAX_TURN_CHARACTERS) {
    return { kind: 'cut_off', text, reason: 'It was too long to keep, or asked for too many calls at once.' };
  }
  const calls = asked.map(({ toolName, input }, index) => ({
    id: callId(turn.number, index),
    ...toolbox.restore(clip(toolName, 256), readArguments(input)),
  }));
  if (calls.length > 0) return { kind: 'answered', text, calls, memory };
  if (text.trim() === '') return { kind: 'failed', text, error: modelRefusal('empty') };
  if (isCallAsText(text, toolbox)) return { kind: 'failed', text, error: modelRefusal('malformed_call') };
  // No provider marks a refusal in prose. Once the model has tried a tool, "I can't" is a report about the store.
  const declined = sinceLastMessage(turn.entries).length === 0 && DECLINES.test(text.slice(0, 300));
  if (declined) return { kind: 'failed', text, error: modelRefusal(undefined, `It said: “${clip(text, 300)}”`) };
  return { kind: 'answered', text, calls, memory };
}

function isCallAsText(text: string, { definitions }: Toolbox): boolean {
  const named = /"name":\s*"([\w-]+)",\s*"(?:arguments|parameters)"/.exec(text.slice(0, 300))?.[1];
  return definitions.some(({ name }) => name === named);
}
