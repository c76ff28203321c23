import { RequestError } from '../../workers/core/request-error.ts';
import { membersOf, mutations } from './mutate.ts';

/** Seconds to spend on each target. Unset, each gets a fixed, quick number of seeds. */
const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);

export const FUZZ_TIMEOUT = { timeout: (SECONDS + 120) * 1000 };

export type Dice = (sides: number) => number;

function diceFor(seed: number): Dice {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return (sides) => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x6d2b79f5;
    return ((state ^ (state >>> 12)) >>> 0) % sides;
  };
}

/** Runs `target` once for each seed. A failure names its seed, which FUZZ_SEED then starts from. */
export async function fuzz(quickRuns: number, target: (roll: Dice) => unknown) {
  const first = Number(process.env.FUZZ_SEED ?? (SECONDS ? Date.now() % 1e9 : 0));
  const until = Date.now() + SECONDS * 1000;
  let seed = first;
  for (; SECONDS ? Date.now() < until : seed < first + quickRuns; seed++) {
    try {
      await target(diceFor(seed));
    } catch (error) {
      throw new Error(`FUZZ_SEED=${seed}: ${error}`, { cause: error });
    }
  }
  if (SECONDS) console.log(`${seed - first} inputs`);
}

export function unlessRefused<Value>(work: () => Value) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
  }
}

export const pick = <Item>(roll: Dice, items: readonly Item[]) => items[roll(items.length)];

const FRAGMENTS = [
  ...[
    '"',
    '\\',
    '{',
    '}',
    '[',
    ']',
    ':',
    ',',
    '@',
    '%',
    '%00',
    '#',
    '?',
    '/',
    '//',
    '..',
    ' ',
    '\n',
    '\n\n',
    '\r',
    '\0',
  ],
  ...[
    '\ufeff',
    '\ud800',
    '\\ud800',
    '\u202e',
    'é',
    '🌹',
    'ß',
    'xn--',
    '::',
    '[::1]',
    '-1',
    '1e999',
    '9'.repeat(30),
    'null',
  ],
  ...[
    '__proto__',
    'constructor',
    'toString',
    'data:',
    'event: x',
    'id: 1',
    'retry: x',
    '<b>Warning</b>: x',
    '$&',
    '{version}',
  ],
];

/** A few cuts, insertions and repeats. */
export function garbleText(roll: Dice, text: string) {
  let garbled = text;
  for (let edits = 1 + roll(3); edits > 0; edits--) {
    const at = roll(garbled.length + 1);
    const end = at + pick(roll, [0, 0, 1, roll(12), roll(garbled.length + 1)]);
    const insert = pick(roll, ['', pick(roll, FRAGMENTS), pick(roll, FRAGMENTS), garbled.slice(at, end).repeat(2)]);
    garbled = garbled.slice(0, at) + insert + garbled.slice(end);
  }
  return garbled;
}

const TRAPS: [string, unknown][] = [
  ['toString', 1],
  ['constructor', null],
  ['length', 1e9],
  ['id', { toString: 1, valueOf: 1 }],
  ['type', 'constructor'],
  ['name', '__proto__'],
  ['code', 'toString'],
  ['title', '\ud800'],
  ['url', 'http://['],
];

/** Still JSON, with a few members removed, replaced or added, and at times one string garbled. */
export function garbleJson(roll: Dice, document: unknown) {
  if (typeof document !== 'object' || document === null) return document;
  const members = roll(3) === 0 ? TRAPS : [...membersOf([document]), ...TRAPS];
  let garbled = document;
  for (let edits = 1 + roll(4); edits > 0; edits--) garbled = mutations(garbled, members, 1, roll(2 ** 30))[0].mutant;
  let countdown = roll(2) === 0 ? roll(40) : -1;
  return JSON.parse(JSON.stringify(garbled), (_key, value) =>
    typeof value === 'string' && countdown-- === 0 ? garbleText(roll, value) : value,
  );
}
