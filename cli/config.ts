import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { isObject } from '../workers/core/json.ts';
import { toJson } from '../workers/core/json-text.ts';
import { keyed, readYaml } from '../workers/core/yaml.ts';
import { CONFIG_FILE, type Option, type Options, usageError } from './command.ts';
import { COMMANDS } from './commands.ts';
import { readText } from './input.ts';

const text = z.string();
const texts = z.union([text, z.array(text)]);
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

function schemaOf({ value, choices, multiple }: Option): z.ZodType {
  if (value === 'HEADER') return z.union([texts, z.record(text, text)]);
  if (value === 'JSON') return z.union([text, object]);
  return multiple ? texts : value || choices ? text : z.boolean();
}

async function allOptions(): Promise<Options> {
  const commands = await Promise.all(['audit', 'test'].map((name) => COMMANDS.get(name)?.load()));
  const options = commands.flatMap((each) => Object.entries(each?.command.options ?? {}));
  return {
    ...Object.fromEntries(options.filter(([name]) => !FOR_ONE_RUN.includes(name))),
    tests: { value: 'FILE', multiple: true, help: '' },
  };
}

/** The options in the project's file, in the form that the command line gives them. None if they are for another store. */
export async function readConfig(
  named: string | undefined,
  store: string | undefined,
  wanted: readonly string[],
): Promise<Record<string, unknown>> {
  const file = named ?? CONFIG_FILE;
  if (named === undefined && !existsSync(file)) return {};
  const options = await allOptions();
  const shape = Object.fromEntries(
    Object.entries(options).map(([name, option]) => [name, schemaOf(option).optional()]),
  );
  const [document] = readYaml(await readText(file), file, keyed(shape));
  const given = document?.value ?? {};

  const expand = (name: string, written: string): string =>
    written.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, variable: string, otherwise?: string) => {
      const found = process.env[variable] || otherwise;
      if (found === undefined)
        throw usageError(`${file}:${document?.lineOf(name)}: The environment variable ${variable} is not set.`);
      return found;
    });
  const beside = (path: string): string => (isAbsolute(path) ? path : join(dirname(file), path));
  function optionValue(name: string): unknown {
    const written = given[name];
    const { value, multiple } = options[name] as Option;
    if (typeof written === 'boolean') return written;
    if (isObject(written) && value === 'JSON')
      return toJson(written, (_, leaf: unknown) => (typeof leaf === 'string' ? expand(name, leaf) : leaf));
    const listed = isObject(written)
      ? Object.entries(written).map(([header, each]) => `${header}: ${each}`)
      : [written].flat();
    const values = listed
      .map((each) => expand(name, `${each}`))
      .map((each) => (value === 'FILE' || value === 'FOLDER' ? beside(each) : each));
    return multiple ? values : values[0];
  }

  // Its secrets, and its word that payments are tests, hold for its own store only.
  const plain = (address: unknown): string => `${address}`.replace(/^https?:\/\/|\/+$/g, '').toLowerCase();
  if (named === undefined && store !== undefined && (!given.store || plain(optionValue('store')) !== plain(store))) {
    process.stderr.write(`${file} is for another store, so it was not used. To use it here, give --config ${file}.\n`);
    return {};
  }
  return Object.fromEntries(
    wanted.filter((name) => given[name] !== undefined).map((name) => [name, optionValue(name)]),
  );
}
