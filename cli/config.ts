import { dirname, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { isObject } from '../workers/core/json.ts';
import { toJson } from '../workers/core/json-text.ts';
import { keyed, readYaml } from '../workers/core/yaml.ts';
import { type Option, type Options, usageError } from './command.ts';
import { COMMANDS } from './commands.ts';
import { readText } from './input.ts';

const text = z.string();
const texts = z.union([text, z.array(text)]);
const switchSchema = z.union([z.boolean(), text]);
const object = z.record(z.string(), z.unknown());

/** What is asked for one run, and would do harm if it applied to every run. */
const FOR_ONE_RUN = [
  'config',
  'update-baseline',
  'allow-purchase',
  'json',
  'upgrade-to',
  'stores',
  'endpoint',
  'transport',
];

const FOR_ONE_RUN_REASONS = new Map(
  FOR_ONE_RUN.map((name) => [name, `${name}: It is for one run, so give it on the command line, as --${name}.`]),
);

function schemaOf({ value, choices, multiple }: Option): z.ZodType {
  if (value === 'HEADER') return z.union([text, z.array(text), z.record(text, text)]);
  if (value === 'JSON') return z.union([text, object]);
  return multiple ? texts : value || choices ? text : switchSchema;
}

async function allOptions(): Promise<Options> {
  const commands = await Promise.all(['audit', 'test'].map((name) => COMMANDS.get(name)?.load()));
  const options = commands.flatMap((each) => Object.entries(each?.command.options ?? {}));
  return {
    ...Object.fromEntries(options.filter(([name]) => !FOR_ONE_RUN.includes(name))),
    tests: { value: 'FILE', multiple: true, help: '' },
  };
}

/** The options in the project's file, in the form that the command line gives them. None if they are not for `store`. */
export async function readConfig(
  file: string,
  store: string | undefined,
  wanted: readonly string[],
): Promise<Record<string, unknown>> {
  const options = await allOptions();
  const shape = Object.fromEntries(
    Object.entries(options).map(([name, option]) => [name, schemaOf(option).optional()]),
  );
  const [document, second] = readYaml(await readText(file), file, keyed(shape, FOR_ONE_RUN_REASONS));
  if (second) throw usageError(`${file}:${second.lineOf()}: The options go in one document. Take out the ---.`);
  const given = document?.value ?? {};
  const refusal = (name: string, why: string): Error => usageError(`${file}:${document?.lineOf(name)}: ${why}`);

  const expand = (name: string, written: string): string =>
    written.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, variable: string, otherwise?: string) => {
      const found = process.env[variable] || otherwise;
      if (found === undefined) throw refusal(name, `The environment variable ${variable} is not set, or is empty.`);
      return found;
    });
  const beside = (path: string): string => (isAbsolute(path) ? path : join(dirname(file), path));
  function located(kind: string | undefined, written: string): string {
    if (kind === 'FILE' || kind === 'FOLDER') return beside(written);
    return kind === 'JSON' && /^@(?!-$)/.test(written) ? `@${beside(written.slice(1))}` : written;
  }
  function optionValue(name: string): unknown {
    const written = given[name];
    const { value, choices, multiple } = options[name] as Option;
    if (typeof written === 'boolean') return written;
    if (!value && !choices) {
      const { data } = z.stringbool().safeParse(expand(name, `${written}`));
      if (data === undefined) throw refusal(name, `${name}: Must be true or false`);
      return data;
    }
    if (isObject(written) && value === 'JSON')
      return toJson(written, (_, leaf: unknown) => (typeof leaf === 'string' ? expand(name, leaf) : leaf));
    const listed = isObject(written)
      ? Object.entries(written).map(([header, each]) => `${header}: ${each}`)
      : [written].flat();
    const values = listed.map((each) => located(value, expand(name, `${each}`)));
    return multiple ? values : values[0];
  }

  // Its secrets, and its word that payments are tests, hold for its own store only.
  const plain = (address: unknown): string => `${address}`.replace(/^https?:\/\/|\/+$/g, '').toLowerCase();
  if (store !== undefined && (!given.store || plain(optionValue('store')) !== plain(store))) {
    const why = given.store ? 'is for another store' : 'names no store';
    process.stderr.write(`${file} ${why}, so it was not used. To use it here, give --config ${file}.\n`);
    return {};
  }
  return Object.fromEntries(
    wanted.filter((name) => given[name] !== undefined).map((name) => [name, optionValue(name)]),
  );
}
