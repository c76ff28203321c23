import type { Command, Option } from './command.ts';
import { COMMANDS } from './commands.ts';
import { hanging, heading, wrap } from './output/layout.ts';
import { style } from './output/style.ts';

export function overview(): string[] {
  return [
    `${style.bold('cartwright')}: can an agent buy at this store, and if not, what needs fixing?`,
    ...heading('Usage'),
    '  cartwright <command> [options]',
    ...heading('Commands'),
    ...[...COMMANDS].flatMap(([name, { summary }]) => hanging(`  ${style.cyan(name.padEnd(12))}`, summary)),
    ...heading('Examples'),
    '  cartwright discover flower-shop.local',
    '  cartwright tools localhost:3000',
    `  cartwright call flower-shop.local search_catalog --args '{"catalog":{"query":"rose"}}'`,
    '',
    ...wrap(
      '`cartwright <command> --help` lists the options. Exit status: 0 fine, 1 the store failed, 2 bad usage, 3 inconclusive.',
    ),
  ];
}

export function commandHelp(name: string, command: Command): string[] {
  const options = Object.entries(command.options).map(([key, option]) => ({ flag: flagOf(key, option), option }));
  const width = Math.max(...options.map(({ flag }) => flag.length)) + 2;
  return [
    ...wrap(command.description),
    ...heading('Usage'),
    `  ${usageOf(name, command)}`,
    ...heading('Options'),
    ...options.flatMap(({ flag, option }) => {
      const setting = option.setting ? ` (${option.setting})` : '';
      return hanging(`  ${style.cyan(flag.padEnd(width))}`, helpOf(option) + setting);
    }),
    ...heading('Examples'),
    ...command.examples.map((example) => `  ${example}`),
  ];
}

export function usageOf(name: string, { operands }: Command): string {
  const rest = operands.startsWith('--') ? ['[options]', operands] : [operands, '[options]'];
  return ['cartwright', name, ...rest].filter(Boolean).join(' ');
}

export function flagOf(key: string, { short, value, choices }: Option): string {
  const placeholder = value ?? (choices && key.split('-').at(-1)?.toUpperCase());
  return `${short ? `-${short}, ` : ''}--${key}${placeholder ? ` ${placeholder}` : ''}`;
}

export function helpOf({ help, choices }: Option): string {
  return choices ? `${help}: ${choices.join(', ')}` : help;
}
