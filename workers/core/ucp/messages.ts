import { asArray, asObject, asString, isObject, type JsonObject } from '../json.ts';
import { firstText } from './payload.ts';

export interface Message {
  type: 'error' | 'warning' | 'info';
  /** In lower case: January's stores shout theirs. */
  code: string | null;
  content: string;
  path: string | null;
  severity: string | null;
  /** `disclosure` must be shown beside its `path`, and never folded away. */
  presentation: string | null;
}

function pathOf(entry: JsonObject): string | null {
  const steps = entry.loc ?? entry.field ?? entry.path;
  if (!Array.isArray(steps)) return asString(steps) ?? null;
  return steps.filter((step) => typeof step === 'string' || typeof step === 'number').join('.');
}

function readMessage(value: unknown): Message[] {
  const entry = isObject(value) ? value : { content: value };
  const content = firstText(entry, 'content', 'message', 'msg', 'detail', 'error_description');
  const code = asString(entry.code)?.toLowerCase() ?? null;
  if (content === null && code === null) return [];
  return [
    {
      type: entry.type === 'warning' || entry.type === 'info' ? entry.type : 'error',
      code,
      content: content ?? '',
      path: pathOf(entry),
      severity: asString(entry.severity) ?? null,
      presentation: asString(entry.presentation) ?? null,
    },
  ];
}

/** A resource's `messages`, with the `errors` that January's MCP binding and older storefronts send in their place. */
export function readMessages(payload: unknown): Message[] {
  const { messages, errors } = asObject(payload);
  return [...asArray(messages), ...asArray(errors)].flatMap(readMessage);
}

/** What an error body says, whether as `messages`, `errors`, `detail`, `error`, `{code, content}` or plain text. */
export function readErrorBody(body: unknown): Message[] {
  if (!isObject(body)) return (Array.isArray(body) ? body : [body || null]).flatMap(readMessage);
  const listed = [...readMessages(body), ...asArray(body.detail).flatMap(readMessage)];
  if (listed.length > 0) return listed;
  for (const inner of [body.error, body.detail]) {
    const said = isObject(inner) ? readErrorBody(inner) : [];
    if (said.length > 0) return said;
  }
  const content = firstText(body, 'content', 'message', 'detail', 'error_description', 'error', 'title');
  const code = asString(body.code) ?? (content === body.error ? undefined : asString(body.error));
  return readMessage({ ...body, type: 'error', content, code });
}

/** The messages as one line, each code and path beside its words. */
export function describeMessages(messages: readonly Message[]): string {
  return messages
    .map(({ code, content, path }) => {
      const labels = [code, path].filter(Boolean).join(' at ');
      return content && labels ? `${content} (${labels})` : content || labels;
    })
    .join('; ');
}

/** The store answered with a business error in place of the resource. */
export function isErrorOutcome(payload: unknown): boolean {
  return asObject(asObject(payload).ucp).status === 'error';
}
