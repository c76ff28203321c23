import { parseArgs } from 'node:util';
import own from '../package.json' with { type: 'json' };
import { nearMiss } from '../workers/core/near-miss.ts';
import { RequestError } from '../workers/core/request-error.ts';
import { type Command, EXIT, findConfig, type Option, type Outcome, usageError } from './command.ts';
import { COMMANDS } from './commands.ts';
import { isSwitchedOn } from './node/connections.ts';
import { print } from './output/layout.ts';

export async function dispatch([name, ...args]: string[]): Promise<Outcome> {
  if (name === 'help' && args[0]) return dispatch([args[0], '--help']);
  if (name === '--version' || name === '-V' || name === '-v') {
    print([own.version]);
    return EXIT.fine;
  }
  if (name === undefined || ['help', '--help', '-h'].includes(name)) {
    print((await import('./help.ts')).overview(), name ? process.stdout : process.stderr);
    return name ? EXIT.fine : EXIT.usage;
  }
  const listing = COMMANDS.get(name);
  if (!listing) {
    const near = nearMiss(name, [...COMMANDS.keys()]);
    if (near) throw usageError(`There is no such command. Did you mean ${near}?`);
    const hint = /[.:]/.test(name) ? ` To inspect a store, put discover before its address.` : '';
    throw usageError(`There is no such command. The commands are ${[...COMMANDS.keys()].join(', ')}.${hint}`);
  }
  const { command } = await listing.load();
  if (hasSwitch(args, '--help') || hasSwitch(args, '-h')) {
    print((await import('./help.ts')).commandHelp(name, command));
    return EXIT.fine;
  }
  const { given, operands } = parse(name, command, args);
  const config = await configFor(command, given, operands);
  const values = Object.entries(command.options).map(([key, option]) => [
    key,
    choose(key, option, given[key] ?? fromSetting(option) ?? config[key]),
  ]);
  return command.run(Object.fromEntries(values), operands, config).catch((error: unknown) => {
    throw error instanceof RequestError ? inOwnWords(error, command) : error;
  });
}

const OPTION_FOR_FIELD: Record<string, string> = { only_rules: 'only', disabled_rules: 'disable', headers: 'header' };

/** The core names the API's field, where the person typed an option. With --json the field is still printed. */
function inOwnWords(error: RequestError, { options }: Command): RequestError {
  const [field = ''] = /^[a-z_]+(?=: )/.exec(error.message) ?? [];
  const option = OPTION_FOR_FIELD[field] ?? field.replaceAll('_', '-');
  if (error.data.errors && Object.hasOwn(options, option) && option !== 'store')
    error.message = `--${option}${error.message.slice(field.length)}`;
  return error;
}

/** What follows `--` is another program's. */
export function hasSwitch(args: string[], name: string): boolean {
  return args.find((arg) => arg === name || arg === '--') === name;
}

async function configFor(
  { options }: Command,
  given: Record<string, unknown>,
  operands: string[],
): Promise<Record<string, unknown>> {
  const file = options.config && ((given.config as string | undefined) ?? findConfig());
  if (file === undefined) return {};
  const stores = options.store ? [given.store] : [...operands, given.stores, given.endpoint];
  const store = stores.filter((each) => each !== undefined).join(' ') || undefined;
  const isGiven = (key: string): boolean => given[key] !== undefined || (key === 'format' && given.json === true);
  const wanted = ['store', 'tests', ...Object.keys(options)].filter((key) => !isGiven(key));
  return (await import('./config.ts')).readConfig(file, given.config === undefined ? store : undefined, wanted);
}

function parse(name: string, command: Command, args: string[]): { given: Record<string, unknown>; operands: string[] } {
  const declared = Object.entries(command.options);
  const options = Object.fromEntries(
    declared.map(([key, { value, choices, multiple = false, short }]) => [
      key,
      { type: value || choices ? ('string' as const) : ('boolean' as const), multiple, ...(short && { short }) },
    ]),
  );
  const seeHelp = `\nSee: cartwright ${name} --help`;
  // It would be read as a short option and its value: `-only` as `-o nly`, which writes a file.
  const undashed = Object.keys(options).find((key) => hasSwitch(args, `-${key}`));
  if (undashed) throw usageError(`Write --${undashed}, with two dashes.${seeHelp}`);
  let parsed: { values: Record<string, unknown>; positionals: string[] };
  try {
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    const { message } = error as Error;
    const near = nearMiss(/^Unknown option '--([^']+)'/.exec(message)?.[1] ?? '', Object.keys(options));
    throw usageError(`${message.split(/\.\s/)[0]}.${near ? ` Did you mean --${near}?` : ''}${seeHelp}`);
  }
  if (
    !command.operands.includes('…') &&
    parsed.positionals.length > (command.operands.match(/[<[][^>\]]*[>\]]/g)?.length ?? 0)
  ) {
    const takes = command.operands || 'no operands';
    const isBareJson = options.args && !parsed.values.args && parsed.positionals.some((each) => /^[{@]/.test(each));
    const hint = isBareJson ? 'Put --args before the arguments.' : 'Put quotes around a value with spaces.';
    throw usageError(`Too many operands: ${name} takes ${takes}. ${hint}${seeHelp}`);
  }
  return { given: parsed.values, operands: parsed.positionals };
}

function fromSetting({ setting, value }: Option): string | boolean | undefined {
  const text = setting && process.env[setting]?.trim();
  if (!text) return undefined;
  return value ? text : isSwitchedOn(text);
}

function choose(key: string, { choices }: Option, given: unknown): unknown {
  if (!choices || typeof given !== 'string') return given;
  const choice = choices.find((candidate) => candidate.toLowerCase() === given.toLowerCase());
  if (!choice) throw usageError(`--${key} must be one of ${choices.join(', ')}, not "${given}".`);
  return choice;
}
