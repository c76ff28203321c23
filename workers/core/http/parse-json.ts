import { printParseErrorCode, visit } from 'jsonc-parser';
import type { Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';
import { networkFailure, wireNote } from '../failures/network.ts';
import { endOfString, fromJson, toJson } from '../json-text.ts';
import { limits } from '../limits.ts';
import { clip, formatCount } from '../text.ts';

type ParsedJson =
  | { ok: true; value: unknown; warnings: Note[] }
  /** `message` is a sentence that includes the line and column, which count from 1. */
  | { ok: false; reason: 'syntax'; message: string; line: number; column: number }
  | { ok: false; reason: 'limit'; message: string; failure: Failure };

const PHP_NOTICE = /\b(?:Warning|Notice|Deprecated|Strict Standards|database error)\b/;
const RECOVERY_ATTEMPTS = 4;

const SYNTAX_ERRORS: Record<string, string> = {
  PropertyNameExpected: 'Expected a property name in double quotes',
  ValueExpected: 'Expected a value',
  ColonExpected: 'Expected a colon',
  CommaExpected: 'Expected a comma',
  CloseBraceExpected: 'Expected a closing }',
  CloseBracketExpected: 'Expected a closing ]',
  EndOfFileExpected: 'Expected the end of the document',
  InvalidCommentToken: 'JSON allows no comments, but one starts',
  UnexpectedEndOfString: 'Unclosed string',
  InvalidCharacter: 'Unescaped control character in the string',
  InvalidEscapeCharacter: 'Invalid escape in the string',
};

/** What people bring from other languages and from documents, told by the text at the error. */
const FOREIGN_HABITS = [
  [/^```/, 'A Markdown code fence is not JSON, but there is one'],
  [/^['\u2018\u201c]/, 'JSON takes only straight double quotes, but has another kind'],
  [
    /^-?(?:NaN|Infinity|undefined|None|True|False)\b/,
    'The only bare words in JSON are true, false and null, but there is another',
  ],
] as const;

/** Parses untrusted JSON within the limits, reading past a byte order mark or PHP's notices with a warning. */
export function parseJson(source: string): ParsedJson {
  const text = source.replace(/^\ufeff+/, '');
  const warnings = text.length < source.length ? [wireNote('byte_order_mark')] : [];
  const whole = parseBounded(text, warnings);
  if (whole) return whole;
  for (const { start, end } of embeddedSpans(text)) {
    const stray = (text.slice(0, start).trim() || text.slice(end).trim())
      .slice(0, 400)
      .replace(/<\/?b>|<br ?\/?>/g, '');
    const detail = `It reads: ${toJson(clip(stray.trim(), 120))}`;
    const inner = parseBounded(text.slice(start, end), [...warnings, wireNote('text_around_json', { detail })]);
    if (inner) return inner;
  }
  return locateSyntaxError(text);
}

/** What `parseJson` reads, or undefined, for a caller with no use for the reason. */
export function jsonValueOf(source: string): unknown {
  const parsed = parseJson(source);
  return parsed.ok ? parsed.value : undefined;
}

function parseBounded(text: string, warnings: Note[]): ParsedJson | undefined {
  const failure = /^\s*[[{]/.test(text) ? checkSize(text) : undefined;
  if (failure) return { ok: false, reason: 'limit', message: failure.message, failure };
  try {
    return { ok: true, value: fromJson(text), warnings };
  } catch {
    return undefined;
  }
}

/** A small text can parse into a huge heap, so depth and values are counted first, without allocating. */
function checkSize(text: string): Failure | undefined {
  let depth = 0;
  let values = 1;
  let justOpened = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index] as string;
    if (character <= ' ') continue;
    const closes = character === '}' || character === ']';
    if (character === ',' || (justOpened && !closes)) values++;
    justOpened = character === '{' || character === '[';
    if (character === '"') index = endOfString(text, index);
    else if (closes) depth--;
    else if (justOpened && ++depth > limits.jsonDepth) {
      return networkFailure('reply_too_large', {
        case: 'too_deep',
        detail: `The limit is ${limits.jsonDepth} levels.`,
      });
    }
  }
  if (values <= limits.jsonValues) return undefined;
  const detail = `The limit is ${formatCount(limits.jsonValues)}.`;
  return networkFailure('reply_too_large', { case: 'too_many_values', detail });
}

/** Where a document may lie between notices or before a footer. A web page or broken JSON offers none. */
function embeddedSpans(text: string): { start: number; end: number }[] {
  const end = Math.max(text.lastIndexOf('}'), text.lastIndexOf(']')) + 1;
  const after = text.slice(end).trimStart();
  if (after && !after.startsWith('<') && !PHP_NOTICE.test(after)) return [];
  if (/^\s*[[{]/.test(text)) return after ? [{ start: 0, end }] : [];
  const opening = text.slice(0, 1000);
  if (!PHP_NOTICE.test(opening) || /<(?:!doctype|html)/i.test(opening)) return [];
  const spans = [];
  for (const { index } of text.matchAll(/\{\s*["}]|(?<=[\n>])\[/g)) {
    if (spans.push({ start: index, end }) === RECOVERY_ATTEMPTS || text[index] === '{') break;
  }
  return spans;
}

/** The engines word their errors differently and often give no position, so a second parser finds it. */
export function locateSyntaxError(text: string): Extract<ParsedJson, { reason: 'syntax' }> {
  let found = { what: 'Unexpected text', line: 1, column: text.length - text.trimStart().length + 1 };
  const stop = new Error('Only the first error counts.');
  try {
    visit(
      text,
      {
        onError(code, offset, _length, line, character): void {
          const habit = FOREIGN_HABITS.find(([pattern]) => pattern.test(text.slice(offset, offset + 12)))?.[1];
          const what = habit ?? SYNTAX_ERRORS[printParseErrorCode(code)] ?? 'Unexpected text';
          found = { what, line: line + 1, column: character + 1 };
          throw stop;
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    if (error !== stop) throw error;
  }
  const { what, line, column } = found;
  const message = text.trim() ? `${what} at line ${line}, column ${column}.` : 'The text is empty.';
  return { ok: false, reason: 'syntax', message, line, column };
}
