import { type Document, isCollection, isMap, isNode, isScalar, LineCounter, parseAllDocuments, visit } from 'yaml';
import { z } from 'zod';
import { innermost, plainMessage } from './input-words.ts';
import { nearMiss } from './near-miss.ts';
import { readNumber } from './numbers.ts';
import { RequestError } from './request-error.ts';
import { clip } from './text.ts';

type Path = readonly PropertyKey[];

const QUOTE_IT = 'Put quotes around a value that has braces or begins with @.';

export interface YamlDocument<Value> {
  value: Value;
  /** The line of a member, or of the nearest one above it that is there. */
  lineOf(...path: Path): number;
}

/** An object that answers a key it does not have with the nearest that it does, or with its entry in `reasons`. */
export function keyed<Shape extends z.ZodRawShape>(
  shape: Shape,
  reasons?: ReadonlyMap<string, string>,
): z.ZodObject<Shape, z.core.$strict> {
  const keys = Object.keys(shape);
  return z.strictObject(shape, {
    error(issue) {
      if (issue.code !== 'unrecognized_keys') return undefined;
      const [key = ''] = issue.keys;
      if (reasons?.has(key)) return reasons.get(key);
      const near =
        nearMiss(key, keys) ?? keys.find((each) => key.length > 2 && (each.includes(key) || key.includes(each)));
      return `There is no key "${clip(key, 60)}" here. ${near ? `Did you mean ${near}?` : `The keys are ${keys.join(', ')}.`}`;
    },
  });
}

function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return document.contents?.range?.[0] ?? 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => `${key}` === path.at(-1))?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

/** Each document of a YAML file, checked. What is wrong with one is thrown, with its file and line. */
export function readYaml<Value>(text: string, file: string, schema: z.ZodType<Value>): YamlDocument<Value>[] {
  const lines = new LineCounter();
  const refuse = (offset: number, message: string): RequestError =>
    new RequestError(400, 'invalid_file', `${file}:${lines.linePos(offset).line}: ${clip(message, 600)}`);

  function read(document: Document): YamlDocument<Value>[] {
    const [error] = document.errors;
    if (error) {
      const line = plain.split('\n')[lines.linePos(error.pos[0]).line - 1] ?? '';
      const hint = /\$\{|\{\{|: +@/.test(line) ? ` ${QUOTE_IT}` : '';
      throw refuse(error.pos[0], `This is not valid YAML. ${error.message}.${hint}`);
    }
    visit(document, {
      Pair(_, { key }) {
        // YAML reads `{{name}}` as an object whose key is an object.
        if (isCollection(key)) throw refuse(key.range?.[0] ?? 0, QUOTE_IT);
      },
      Scalar(_, node) {
        if (typeof node.value === 'number' && /^-?[1-9]\d{15,}$/.test(node.source ?? ''))
          node.value = readNumber(node.source ?? '');
      },
    });
    const parse = (): z.ZodSafeParseResult<Value> => {
      try {
        return schema.safeParse(document.toJS(), { reportInput: true });
      } catch (thrown) {
        throw refuse(offsetOf(document, []), `This is not valid YAML. ${(thrown as Error).message}.`);
      }
    };
    if (document.contents === null || (isScalar(document.contents) && document.contents.value === null)) return [];
    // A postal code or an id needs no quotes, and keeps its leading zeros. A choice may be in any letter case.
    for (const issue of parse().error?.issues.flatMap(innermost) ?? []) {
      const node = document.getIn(issue.path, true);
      const forms = issue.code === 'invalid_union' ? issue.errors.flat() : [issue];
      const wantsText = forms.some((form) => form.code === 'invalid_type' && form.expected === 'string');
      if (wantsText && isScalar(node) && node.value !== null) node.value = node.source;
      if (issue.code === 'invalid_value' && isScalar(node))
        node.value = issue.values.find((choice) => choice === `${node.value}`.toLowerCase()) ?? node.value;
    }
    const result = parse();
    if (result.success)
      return [{ value: result.data, lineOf: (...path) => lines.linePos(offsetOf(document, path)).line }];
    const issues = result.error.issues.flatMap(innermost);
    const unknown = issues.find((issue) => issue.code === 'unrecognized_keys');
    if (unknown) throw refuse(offsetOf(document, [...unknown.path, unknown.keys[0] ?? '']), unknown.message);
    const first = issues[0] as z.core.$ZodIssue;
    const { path, code, input } = first;
    const name = String(path.findLast((step) => typeof step === 'string') ?? 'The file');
    const lack = input === undefined ? 'is missing' : input === null && 'has no value';
    throw refuse(
      offsetOf(document, path),
      (code === 'invalid_type' || code === 'invalid_union') && lack
        ? `${name} ${lack}.`
        : `${name}: ${plainMessage(first)}`,
    );
  }

  // A file copied from a web page has no-break spaces where YAML needs plain ones, and one from a chat has a fence.
  const plain = text
    .replace(/\r\n?/g, '\n')
    .replace(/^```\w* *$/gm, '')
    .replace(/^[ \u00a0-]+|:\u00a0/gm, (lead) => lead.replaceAll('\u00a0', ' '));
  return parseAllDocuments(plain, { lineCounter: lines, prettyErrors: false }).flatMap(read);
}
