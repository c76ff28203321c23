import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import own from '../package.json' with { type: 'json' };
import { CONFIG_FILE, type Command, EXIT, type Option, type Outcome, usageError } from './command.ts';
import { COMMANDS } from './commands.ts';
import { isSwitchedOn } from './node/connections.ts';
import { print } from './output/layout.ts';

export async function dispatch([name, ...args]: string[]): Promise<Outcome> {
  if (name === 'help' && args[0]) return dispatch([args[0], '--help']);
  if (name === '--version' || name === '-V') {
    print([own.version]);
    return EXIT.fine;
  }
  if (name === undefined || ['help', '--help', '-h'].includes(name)) {
    print((await import('./help.ts')).overview(), name ? process.stdout : process.stderr);
    return name ? EXIT.fine : EXIT.usage;
  }
  const listing = COMMANDS.get(name);
  if (!listing) {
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
  return command.run(Object.fromEntries(values), operands, config);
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
  const named = given.config as string | undefined;
  if (!options.config || (named === undefined && !existsSync(CONFIG_FILE))) return {};
  const stores = options.store ? [given.store] : [...operands, given.stores, given.endpoint];
  const store = stores.filter((each) => each !== undefined).join(' ') || undefined;
  const wanted = ['store', 'tests', ...Object.keys(options)].filter((key) => given[key] === undefined);
  return (await import('./config.ts')).readConfig(named, store, wanted);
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
  let parsed: { values: Record<string, unknown>; positionals: string[] };
  try {
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw usageError(`${(error as Error).message.split(/\.\s/)[0]}.${seeHelp}`);
  }
  if (
    !command.operands.includes('…') &&
    parsed.positionals.length > (command.operands.match(/[<[][^>\]]*[>\]]/g)?.length ?? 0)
  ) {
    const takes = command.operands || 'no operands';
    throw usageError(`Too many operands: ${name} takes ${takes}. Put quotes around a value with spaces.${seeHelp}`);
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
