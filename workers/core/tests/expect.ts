import { isObject, isSame } from '../json.ts';
import { locate } from '../json-path.ts';
import { toJson } from '../json-text.ts';
import { nearMiss } from '../near-miss.ts';
import { isNumber } from '../numbers.ts';
import type { CallResult } from '../scenarios/scenario.ts';
import { clip } from '../text.ts';
import { describeMessages, readErrorBody, readMessages } from '../ucp/messages.ts';
import { valueAt } from '../ucp/models/issues.ts';
import { readResource } from '../ucp/resource.ts';
import type { Expectation, Matcher } from './schema.ts';

/** What a step got: a reply, or a webhook's body. */
export type Got = Pick<CallResult, 'outcome' | 'payload' | 'failure'>;

export interface Miss {
  /** The keys under `expect` that lead to it. */
  at: string[];
  expected: string;
  got: string;
}

const TOTAL_TYPES = ['subtotal', 'items_discount', 'discount', 'fulfillment', 'tax', 'fee', 'total'];
const OTHER_NAMES = new Map([
  ['shipping', 'fulfillment'],
  ['delivery', 'fulfillment'],
  ['taxes', 'tax'],
  ['vat', 'tax'],
  ['fees', 'fee'],
]);

/** A status, a code or a type of total, in the form that UCP writes them. */
function asCode(name: string): string {
  return name.toLowerCase().replace(/[ -]/g, '_');
}

function withCodes(matcher: Matcher): Matcher {
  const code = (value: unknown): unknown => (typeof value === 'string' ? asCode(value) : value);
  const members = isObject(matcher) && Object.entries(matcher).map(([name, value]) => [name, code(value)]);
  return (members ? Object.fromEntries(members) : code(matcher)) as Matcher;
}

export function valuesAt(path: string, document: unknown): unknown[] {
  return locate(path, document).map((location) => valueAt(document, location));
}

function isEqual(one: unknown, other: unknown): boolean {
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((each, index) => isEqual(each, other[index]));
  if (!isObject(one) || !isObject(other)) return isSame(one, other);
  return Object.keys({ ...one, ...other }).every((name) => isEqual(one[name], other[name]));
}

/** A comparison must hold for every value found, and needs at least one, so that a mistyped path cannot pass. */
function fits(matcher: Matcher, values: unknown[]): boolean {
  const all = (holds: (value: unknown) => boolean): boolean => values.length > 0 && values.every(holds);
  if (!isObject(matcher)) return all((value) => isEqual(value, matcher)) || isEqual(values, matcher);
  const { min, max, contains, exists, count } = matcher;
  const holds = (value: unknown): boolean =>
    typeof value === 'string' && typeof contains === 'string' ? value.includes(contains) : isEqual(value, contains);
  return (
    (!('equals' in matcher) || all((value) => isEqual(value, matcher.equals))) &&
    (!('not' in matcher) || all((value) => !isEqual(value, matcher.not))) &&
    (min === undefined || all((value) => isNumber(value) && Number(value) >= min)) &&
    (max === undefined || all((value) => isNumber(value) && Number(value) <= max)) &&
    (contains === undefined || values.flat().some(holds)) &&
    (exists === undefined || exists === values.length > 0) &&
    (count === undefined || count === values.length)
  );
}

function show(value: unknown): string {
  return clip(toJson(value), 200);
}

function describe(matcher: Matcher): string {
  if (!isObject(matcher)) return show(matcher);
  return Object.entries(matcher)
    .map(([name, value]) => `${name} ${show(value)}`)
    .join(' and ');
}

function compare(at: string[], matcher: Matcher, values: unknown[]): Miss[] {
  if (fits(matcher, values)) return [];
  const expected = describe(matcher);
  return [{ at, expected, got: values.length === 0 ? 'nothing' : show(values.length === 1 ? values[0] : values) }];
}

/** Every way in which a step missed its expectation. */
export function missesOf(expect: Expectation, { outcome, payload, failure }: Got): Miss[] {
  const { status, totals, lineItems } = readResource(payload);
  const messages = outcome === 'accepted' ? readMessages(payload) : readErrorBody(payload ?? failure?.store_message);
  const said = clip(describeMessages(messages) || (failure?.message ?? ''), 400);
  const isRefused = outcome !== 'accepted' || messages.some(({ type }) => type === 'error');
  const wanted = expect.outcome ?? (expect.message ? undefined : 'accepted');
  if (outcome === 'crashed' || outcome === 'unanswered' || (wanted === 'accepted' && outcome !== 'accepted'))
    return [
      {
        at: ['outcome'],
        expected: wanted ?? 'an answer',
        got: `${outcome === 'crashed' ? 'a crash' : 'an error'}: ${said}`,
      },
    ];

  const has = (code: string): boolean => messages.some((message) => asCode(message.code ?? '') === asCode(code));
  const lines = (list: { id: string | null; quantity: number | null }[]): string[] =>
    list.map(({ id, quantity }) => `${quantity} × ${id}`).sort();
  const amountsOf = (type: string): unknown[] =>
    totals.filter((total) => asCode(total.type ?? '') === asCode(type)).map(({ amount }) => amount);
  const compareTotal = ([type, matcher]: [string, Matcher]): Miss[] => {
    const [at, amounts] = [['totals', type], amountsOf(type)];
    if (amounts.length === 1 || totals.length === 0) return compare(at, matcher, amounts);
    // An absent type is 0, so `shipping: 0` would pass whatever the store charged for `fulfillment`.
    const meant = amounts.length === 0 && (OTHER_NAMES.get(asCode(type)) ?? nearMiss(asCode(type), TOTAL_TYPES));
    if (meant && amountsOf(meant).length > 0)
      return [{ at, expected: describe(matcher), got: `no total of that type. Did you mean ${meant}?` }];
    return compare(at, matcher, [amounts.reduce<number>((sum, amount) => sum + Number(amount), 0)]);
  };
  const statuses = status === null ? [] : [asCode(status)];
  return [
    ...(wanted === 'refused' && !isRefused ? [{ at: ['outcome'], expected: wanted, got: 'accepted' }] : []),
    ...(expect.status === undefined ? [] : compare(['status'], withCodes(expect.status), statuses)).map((miss) =>
      said ? { ...miss, got: `${miss.got}, with: ${said}` } : miss,
    ),
    ...Object.entries(expect.totals ?? {}).flatMap(compareTotal),
    ...(expect.items
      ? compare(['items'], lines(expect.items), [
          lines((lineItems ?? []).map(({ itemId, quantity }) => ({ id: itemId, quantity }))),
        ])
      : []),
    ...[expect.message ?? []]
      .flat()
      .flatMap((code) => (has(code) ? [] : { at: ['message'], expected: code, got: said || 'no message' })),
    ...[expect.no_message ?? []]
      .flat()
      .flatMap((code) => (has(code) ? { at: ['no_message'], expected: `no ${code}`, got: said } : [])),
    ...Object.entries(expect.match ?? {}).flatMap(([path, matcher]) =>
      compare(['match', path], matcher, valuesAt(path, payload)),
    ),
  ];
}
