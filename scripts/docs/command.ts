import type { Command, Option } from '../../cli/command.ts';
import { COMMANDS } from '../../cli/commands.ts';
import { flagOf, helpOf, usageOf } from '../../cli/help.ts';
import { visitOptions } from '../../cli/visit.ts';

function table(options: [string, Option][]): string {
  const rows = options.map(([key, option]) => {
    const setting = option.setting ? ` (\`${option.setting}\`)` : '';
    return `| \`${flagOf(key, option)}\` | ${helpOf(option)}${setting} |`;
  });
  return ['| Option | Meaning |', '|---|---|', ...rows].join('\n');
}

function section(name: string, command: Command): string {
  const visits = Object.entries(visitOptions).every(([key, option]) => command.options[key] === option);
  return [
    `## ${name}`,
    `\`${usageOf(name, command)}\``,
    command.description,
    ['```sh', ...command.examples, '```'].join('\n'),
    table(Object.entries(command.options).filter(([key]) => !(visits && key in visitOptions))),
    ...(visits ? ['It also takes the [options for reaching a store](#options-for-reaching-a-store).'] : []),
  ].join('\n\n');
}

export default async function commandPage(): Promise<string> {
  const sections = await Promise.all(
    [...COMMANDS].map(async ([name, { load }]) => section(name, (await load()).command)),
  );
  return `# The command

\`cartwright\` runs the same core as the API, directly in Node 20 or later, with no server, account or set-up. In a
clone, write \`npm run -s cli --\` in its place.

A store is named by whatever you would paste: \`shop.example.com\`, a URL on it, \`localhost:3000\` or
\`user:pass@staging.example.com\`. [Stores in development](local-stores.md) covers certificates, containers and tunnels.

The [test stores](test-stores.md) run inside the command, and are reset each time. To carry a cart from one
call to the next, start the shop with \`cartwright store\` and call its address.

| Exit status | Meaning |
|---|---|
| 0 | Fine. A business outcome, such as an item out of stock, is fine too |
| 1 | The store failed, or fell below \`--min-grade\` |
| 2 | Bad usage, or a call that [lacks permission](calls.md#permission-to-call). The reason is on standard error |
| 3 | An audit or a test was [inconclusive](audit.md#the-verdict), or a replay was interrupted |

Output is colored on a terminal unless \`NO_COLOR\` is set, and elsewhere only with \`FORCE_COLOR\`. A store's control
characters are removed, and secrets are masked. Files may be UTF-8, or UTF-16 with a byte order mark. An
option with a variable beside it is read from that variable when it is not given.

${sections.join('\n\n')}

## Options for reaching a store

${table(Object.entries(visitOptions))}
`;
}
