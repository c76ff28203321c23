import { endpointAdvice } from '../failures/problems.ts';
import { parseJson } from '../http/parse-json.ts';
import { advise, type CallError, inconclusive, type StoreConnection } from './connection.ts';

/** Neither member is set for text that is not JSON. */
export interface Body {
  value?: unknown;
  /** The text is past a limit, and was not parsed. */
  error?: CallError;
}

/** Parses a store's text within the limits. With `repair`, JSON is recovered from among stray text, with advice. */
export function readBody(connection: StoreConnection, text: string, { repair = true } = {}): Body {
  if (text === '') return {};
  const parsed = parseJson(text);
  if (!parsed.ok) return parsed.reason === 'limit' ? { error: inconclusive(parsed.failure) } : {};
  const [flaw] = parsed.warnings;
  if (flaw && !repair) return {};
  if (flaw) advise(connection, endpointAdvice('reply_repaired', { detail: flaw.message }));
  return { value: parsed.value };
}
