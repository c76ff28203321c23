import { existsSync } from 'node:fs';
import { RequestError } from '../workers/core/request-error.ts';

export const EXIT = { fine: 0, storeFailed: 1, usage: 2, inconclusive: 3 } as const;
export type Outcome = (typeof EXIT)[keyof typeof EXIT] | 'keep running';

export interface Option {
  /** What the value is called in the help, such as `URL`. Without it the option is a switch. */
  value?: string;
  choices?: readonly string[];
  multiple?: true;
  short?: string;
  /** The environment variable that is read when the option is not given. */
  setting?: string;
  help: string;
}

export type Options = Readonly<Record<string, Option>>;

type ValueOf<O extends Option> = O extends { multiple: true }
  ? string[]
  : O extends { choices: readonly (infer Choice)[] }
    ? Choice
    : O extends { value: string }
      ? string
      : boolean;

export type Values<O extends Options> = { [Name in keyof O]?: ValueOf<O[Name]> };

export const CONFIG_FILE = 'cartwright.yaml';

/** The project's file in this folder, under either of YAML's endings. */
export function findConfig(): string | undefined {
  return [CONFIG_FILE, 'cartwright.yml'].find(existsSync);
}

/** What that file says in place of operands. */
interface Config {
  store?: string;
  tests?: string[];
}

/** One declaration gives a command its parser, its `--help` and its part of the manual. */
export interface Command<O extends Options = Options> {
  /** The operands as the help shows them, such as `<store> <tool>`. No more than these are accepted, unless one ends in `…`. */
  operands: string;
  description: string;
  options: O;
  examples: readonly string[];
  run(values: Values<O>, operands: string[], config: Config): Promise<Outcome>;
}

export function defineCommand<const O extends Options>(command: Command<O>): Command<O> {
  return command;
}

export function usageError(detail: string): RequestError {
  return new RequestError(400, 'bad_usage', detail);
}

export function wholeNumber(option: string, text: string, min: number, max: number): number {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw usageError(`${option} must be a whole number from ${min} to ${max}, not "${text}".`);
}
