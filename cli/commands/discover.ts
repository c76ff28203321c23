import { statSync } from 'node:fs';
import { discover } from '../../workers/core/inspect/discover.ts';
import { defineCommand, usageError } from '../command.ts';
import { readText } from '../input.ts';
import { discoverLines } from '../output/discover.ts';
import { print, printJson } from '../output/layout.ts';
import { gradeOption, outcomeOf, outputOptions, startVisit, visitOptions } from '../visit.ts';

export const command = defineCommand({
  operands: '<store or file>',
  description:
    "Reads a store's profile, negotiates with it and grades it. A file, or - for standard input, is judged without contacting anything.",
  options: { ...gradeOption, ...outputOptions, ...visitOptions },
  examples: [
    'cartwright discover flower-shop.local',
    'cartwright discover localhost:3000 --min-grade B',
    'cartwright discover ./ucp.json',
  ],
  async run(values, [target]) {
    if (target === undefined)
      throw usageError('Name a store, such as localhost:3000 or flower-shop.local, or a profile file.');
    const source = isFile(target) ? { manifest: await readText(target) } : { domain: target };
    const { requestContext, fields } = await startVisit(values);
    const reply = await discover({ ...source, ...fields }, requestContext);
    if (values.json) printJson(reply);
    else print(discoverLines(reply, target, values.verbose));
    return outcomeOf(reply, reply.health?.grade, values['min-grade']);
  },
});

/** What is written like a path counts even when it is missing, so that a misspelt file name is not sent to DNS. */
function isFile(target: string): boolean {
  if (/^(?:-$|\.{1,2}(?:[/\\]|$)|\/(?!\/)|~|[a-z]:[/\\]|(?:[\w -]+[/\\])*[^/\\:]+\.json$)/i.test(target)) return true;
  try {
    return statSync(target).isFile();
  } catch {
    return false;
  }
}
