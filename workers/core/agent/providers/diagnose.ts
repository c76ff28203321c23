import type { RunError } from '../../../contract/runs.ts';
import { runEnding } from '../../failures/run.ts';
import { asArray, asObject } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { jsonValueOf } from '../../net/parse-json.ts';
import { clip } from '../../text.ts';
import { firstText } from '../../ucp/payload.ts';
import type { Reply } from './read-reply.ts';
import type { Heard } from './wire.ts';

export type Verdict =
  | { kind: 'whole' }
  | { kind: 'cut_off'; reason: string }
  /** `passing` trouble is worth another request. */
  | { kind: 'failed'; error: RunError; passing?: boolean };

type Trouble = keyof typeof runEnding.entries.provider_error.cases | 'outage' | 'refusal';

/** The first that fits wins. Each has the statuses and the words by which providers say it. */
const TROUBLES: [Trouble, number[], RegExp][] = [
  ['refusal', [], /moderation|flagged|content_filter|content_policy|"refusal"/i],
  ['no_credit', [402], /insufficient_quota|credit balance|\b3036\b/i],
  ['overloaded', [503, 529], /overloaded|\bUNAVAILABLE\b|\b3040\b/],
  ['rate_limit', [429], /rate.?limit|RESOURCE_EXHAUSTED/i],
  ['bad_key', [401, 403], /API_KEY_INVALID|API key not valid|authentication_error/],
];
const NORMAL_ENDS = new Set(['stop', 'tool-calls', 'other']);
const PASSING = new Set<Trouble>(['rate_limit', 'overloaded', 'outage']);

export function providerError(trouble: Exclude<Trouble, 'refusal'>, detail: string): RunError {
  return {
    ...runEnding('provider_error', { case: trouble === 'outage' ? undefined : trouble, detail }),
    blame: 'provider',
  };
}

export function modelRefusal(kind?: 'empty' | 'malformed_call', detail?: string): RunError {
  return { ...runEnding('model_refusal', { case: kind, detail }), blame: 'model' };
}

/** Whether a reply is whole and can be acted on. Most ways of not being so arrive as HTTP 200. */
export function diagnose(reply: Reply, heard: Heard | undefined): Verdict {
  if (!heard) return { kind: 'failed', error: providerError('rejected', clip(String(reply.error))) };
  if (heard.failure) {
    const { message } = heard.failure;
    if (heard.status === 200) return { kind: 'cut_off', reason: message };
    return { kind: 'failed', error: providerError('unreachable', message) };
  }
  const reported = heard.status >= 300 ? heard.text : errorWithin(heard.text);
  if (reported !== undefined) return judgeError(heard.status, reported);
  const { unified, raw } = reply.finishReason ?? {};
  const reason = raw ? `The provider gave the reason ${clip(raw, 60)}.` : undefined;
  if (unified === 'content-filter') return { kind: 'failed', error: modelRefusal(undefined, reason) };
  if (raw === 'MALFORMED_FUNCTION_CALL') return { kind: 'failed', error: modelRefusal('malformed_call') };
  // OpenRouter's client makes up a normal end for any stream with a call in it, so the provider has to have given one.
  const saidItEnded = raw ? raw !== 'error' : heard.text.includes('"response.completed"');
  if (saidItEnded && NORMAL_ENDS.has(unified ?? '') && !reply.error) return { kind: 'whole' };
  if (!/^(?:data|event):|^\s*[[{]/m.test(heard.text) && heard.text.trim() !== '') {
    return { kind: 'failed', error: providerError('rejected', `Its answer is not a model's: ${quoted(heard.text)}`) };
  }
  return { kind: 'cut_off', reason: reason ?? 'The stream ended before its last event.' };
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

function judgeError(httpStatus: number, body: string): Verdict {
  const outer = asObject([jsonValueOf(body)].flat()[0]);
  const said = outer.error ?? asObject(outer.response).error ?? asArray(outer.errors)[0] ?? outer;
  const { code } = asObject(said);
  const status = httpStatus < 300 && typeof code === 'number' ? code : httpStatus;
  const words = typeof said === 'string' ? said : (firstText(asObject(said), 'message', 'detail') ?? body);
  const detail = `It answered${httpStatus < 300 ? '' : ` HTTP ${httpStatus}`}: ${quoted(words)}`;
  const evidence = (outer === said ? body : toJson(said)).slice(0, 4000);
  const isCallersFault = status >= 300 && status < 500 && status !== 408;
  const [trouble = isCallersFault ? 'rejected' : 'outage'] =
    TROUBLES.find(([, statuses, signs]) => statuses.includes(status) || signs.test(evidence)) ?? [];
  if (trouble === 'refusal') return { kind: 'failed', error: modelRefusal(undefined, detail) };
  return { kind: 'failed', error: providerError(trouble, detail), passing: PASSING.has(trouble) };
}

function quoted(text: string): string {
  return `“${clip(text.slice(0, 2000).replace(/\s+/g, ' ').trim(), 300)}”`;
}
