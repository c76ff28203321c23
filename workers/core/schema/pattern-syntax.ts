export type Term =
  | { kind: 'character' | 'boundary'; matcher: RegExp }
  | { kind: 'sequence' | 'choice'; terms: Term[] }
  | { kind: 'repeat'; term: Term; min: number; max: number }
  | { kind: 'lookahead'; term: Term; negated: boolean };

/** `unsupported` is a valid pattern that is too long, or has a back-reference, a lookbehind or inline flags. */
export type ParsedPattern = Term | 'invalid' | 'unsupported';

const MAX_LENGTH = 1000;
const UNSUPPORTED = /^(?:\\[1-9k]|\(\?(?:<[=!]|[-ims]))/;
const TOKEN =
  /\[(?:\\.|[^\]\\])*\]|\\(?:[pPu]\{[^}]*\}|ud[89ab]\w\w\\ud[c-f]\w\w|u[\da-f]{4}|x[\da-f]{2}|c[a-z]|.)|\(\?(?:<?[=!]|<[^>]*>|.)|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gisu;
const QUANTIFIER = /^(?:[*+?]|\{(\d+)(,(\d*))?\})/;
const BOUNDARIES = new Set(['^', '$', '\\b', '\\B']);

/** Reads the structure of a regular expression, to tell what it costs. Single characters are left to the runtime's own engine. */
export function parsePattern(source: string): ParsedPattern {
  if (source.length > MAX_LENGTH) return 'unsupported';
  const flags = compileNatively(source)?.flags;
  if (flags === undefined) return 'invalid';
  const tokens = source.match(TOKEN) ?? [];
  if (tokens.some((token) => UNSUPPORTED.test(token))) return 'unsupported';
  try {
    return readChoice([...tokens].reverse(), flags);
  } catch {
    return 'unsupported';
  }
}

/** Never run on a store's text, since it backtracks. Many stores write escapes, such as \-, of the non-Unicode syntax. */
export function compileNatively(source: string, flags = 'u'): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return flags ? compileNatively(source, '') : undefined;
  }
}

/** `tokens` is a stack: the next token is the last. */
function readChoice(tokens: string[], flags: string): Term {
  let terms: Term[] = [];
  const branches = [terms];
  for (let token = tokens.pop(); token !== undefined && token !== ')'; token = tokens.pop()) {
    if (token === '|') {
      terms = [];
      branches.push(terms);
    } else {
      terms.push(readQuantifier(readAtom(token, tokens, flags), tokens));
    }
  }
  return { kind: 'choice', terms: branches.map((branch) => ({ kind: 'sequence', terms: branch })) };
}

function readAtom(token: string, tokens: string[], flags: string): Term {
  if (token === '(?=' || token === '(?!') {
    return { kind: 'lookahead', term: readChoice(tokens, flags), negated: token === '(?!' };
  }
  if (token.startsWith('(')) return readChoice(tokens, flags);
  return { kind: BOUNDARIES.has(token) ? 'boundary' : 'character', matcher: new RegExp(token, flags) };
}

function readQuantifier(term: Term, tokens: string[]): Term {
  const match = QUANTIFIER.exec(tokens.at(-1) ?? '');
  if (!match) return term;
  tokens.pop();
  const [sign, min, range, max] = match;
  if (min === undefined) return { kind: 'repeat', term, min: sign === '+' ? 1 : 0, max: sign === '?' ? 1 : Infinity };
  return { kind: 'repeat', term, min: Number(min), max: range ? Number(max || Infinity) : Number(min) };
}
