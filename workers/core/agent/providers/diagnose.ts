import type { RunError } from '../../../contract/runs.ts';
import { runEnding } from '../../failures/run.ts';
import { jsonValueOf } from '../../http/parse-json.ts';
import { asArray, asObject } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { clip, formatCount } from '../../text.ts';
import { firstText } from '../../ucp/payload.ts';
import type { RawResponse } from './provider-fetch.ts';
import type { Reply } from './read-reply.ts';

export type Diagnosis =
  | { kind: 'whole' }
  | { kind: 'cut_off'; reason: string }
  /** A `transient` error is worth another request. */
  | { kind: 'failed'; error: RunError; transient?: boolean };

type ErrorKind = keyof typeof runEnding.entries.provider_error.cases | 'outage' | 'refusal';

/** The first that fits wins. Each has the statuses and the words by which providers say it. */
const ERROR_KINDS: [ErrorKind, number[], RegExp][] = [
  ['refusal', [], /moderation|flagged|content_filter|content_policy|"refusal"/i],
  ['no_credit', [402], /insufficient_quota|credit balance|\b3036\b|"quotaId":"\w*PerDay/i],
  ['overloaded', [503, 529], /overloaded|\bUNAVAILABLE\b|\b3040\b/],
  ['rate_limit', [429], /rate.?limit|RESOURCE_EXHAUSTED/i],
  ['bad_key', [401, 403], /API_KEY_INVALID|API key not valid|authentication_error/],
];
const NORMAL_ENDS = new Set(['stop', 'tool-calls', 'other']);
const TRANSIENT = new Set<ErrorKind>(['rate_limit', 'overloaded', 'outage']);

export function providerError(errorKind: Exclude<ErrorKind, 'refusal'>, detail?: string): RunError {
  return {
    ...runEnding('provider_error', { case: errorKind === 'outage' ? undefined : errorKind, detail }),
    blame: 'provider',
  };
}

export function modelRefusal(kind?: 'empty' | 'malformed_call', detail?: string): RunError {
  return { ...runEnding('model_refusal', { case: kind, detail }), blame: 'model' };
}

/** Whether a reply is whole and can be acted on. Most ways of not being so arrive as HTTP 200. */
export function diagnose(reply: Reply, response: RawResponse | undefined): Diagnosis {
  if (!response) return { kind: 'failed', error: providerError('rejected', clip(String(reply.error))) };
  if (response.failure) {
    const { code } = response.failure;
    // The HTTP client's messages are written for stores.
    const message = response.failure.message.replace(/\bstore(?=s?\b)/g, 'provider');
    if (code === 'timeout') return { kind: 'failed', error: providerError('timeout') };
    if (response.status === 200) return { kind: 'cut_off', reason: message };
    return { kind: 'failed', error: providerError('unreachable', message) };
  }
  const reported = response.status >= 300 ? response.text : errorWithin(response.text);
  if (reported !== undefined) return judgeError(response.status, reported);
  const { unified, raw } = reply.finishReason ?? {};
  const reason = raw ? `The provider gave the reason ${clip(raw, 60)}.` : undefined;
  if (unified === 'content-filter') return { kind: 'failed', error: modelRefusal(undefined, reason) };
  if (raw === 'MALFORMED_FUNCTION_CALL') return { kind: 'failed', error: modelRefusal('malformed_call') };
  // OpenRouter's client makes up a normal end for any stream with a call in it, so the provider has to have given one.
  const saidItEnded = raw ? raw !== 'error' : response.text.includes('"response.completed"');
  if (saidItEnded && NORMAL_ENDS.has(unified ?? '') && !reply.error) return { kind: 'whole' };
  if (!/^(?:data|event):|^\s*[[{]/m.test(response.text) && response.text.trim() !== '') {
    return {
      kind: 'failed',
      error: providerError('rejected', `Its answer is not a model's: ${quoted(response.text)}`),
    };
  }
  return { kind: 'cut_off', reason: reason ?? 'The stream ended before its last event.' };
}

/** llama.cpp, known by its `timings`, silently leaves the tools out of the prompt if the chat template has no place for them. */
export function droppedTools(
  reply: Reply,
  response: RawResponse | undefined,
  toolTokens: number,
): Diagnosis | undefined {
  const counted = reply.usage?.inputTokens.total ?? 0;
  const isUnseen = counted > 0 && counted < toolTokens / 2 && !reply.content.some(({ type }) => type === 'tool-call');
  if (!isUnseen || !response?.text.includes('"timings":')) return undefined;
  const detail = `It counted ${formatCount(counted)} tokens in the prompt, and the tools alone are about ${formatCount(toolTokens)}.`;
  return { kind: 'failed', error: providerError('tools_dropped', detail) };
}

/** The JSON of an error sent with a good status, as the whole body or as one event. */
function errorWithin(body: string): string | undefined {
  const documents = /^\s*\{/.test(body) ? [body] : body.split('\n').map((line) => line.replace(/^data:/, ''));
  return documents.find((text) => {
    if (!text.includes('"error')) return false;
    const { error, errors, type, response } = asObject(jsonValueOf(text));
    return Boolean(error || asObject(response).error || type === 'error' || asArray(errors).length > 0);
  });
}

function judgeError(httpStatus: number, body: string): Diagnosis {
  const outer = asObject([jsonValueOf(body)].flat()[0]);
  const said = outer.error ?? asObject(outer.response).error ?? asArray(outer.errors)[0] ?? outer;
  const { code } = asObject(said);
  const status = httpStatus < 300 && typeof code === 'number' ? code : httpStatus;
  const words = typeof said === 'string' ? said : (firstText(asObject(said), 'message', 'detail') ?? body);
  const detail = `It answered${httpStatus < 300 ? '' : ` HTTP ${httpStatus}`}: ${quoted(words)}`;
  const evidence = (outer === said ? body : toJson(said)).slice(0, 4000);
  const isCallersFault = status >= 300 && status < 500 && status !== 408;
  const [errorKind = isCallersFault ? 'rejected' : 'outage'] =
    ERROR_KINDS.find(([, statuses, signs]) => statuses.includes(status) || signs.test(evidence)) ?? [];
  if (errorKind === 'refusal') return { kind: 'failed', error: modelRefusal(undefined, detail) };
  return { kind: 'failed', error: providerError(errorKind, detail), transient: TRANSIENT.has(errorKind) };
}

function quoted(text: string): string {
  return `“${clip(text.slice(0, 2000).replace(/\s+/g, ' ').trim(), 300)}”`;
}
