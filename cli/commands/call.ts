import type { BuyerContext } from '../../workers/contract/common.ts';
import { callTool } from '../../workers/core/inspect/call.ts';
import { defineCommand, usageError } from '../command.ts';
import { readJsonOption } from '../input.ts';
import { callLines } from '../output/call.ts';
import { print, printJson } from '../output/layout.ts';
import { endpointOption, outcomeOf, outputOptions, startVisit, targetOf, visitOptions } from '../visit.ts';

const BUYER_FIELDS: readonly (keyof BuyerContext)[] = [
  'address_country',
  'address_region',
  'postal_code',
  'language',
  'currency',
];

export const command = defineCommand({
  operands: '<store> <tool>',
  description:
    'Calls one tool and prints its payload. The arguments have the MCP shape on either transport; our profile, an idempotency key and the buyer context are added where they are missing.',
  options: {
    args: { value: 'JSON', help: 'The arguments: a JSON object, @file, or @- for standard input' },
    buyer: { value: 'KEY=VALUE', multiple: true, help: `Buyer context: ${BUYER_FIELDS.join(', ')}; may be repeated` },
    raw: { help: 'Add nothing to the arguments' },
    'allow-purchase': { help: 'Allow a call that places an order' },
    ...endpointOption,
    ...outputOptions,
    ...visitOptions,
  },
  examples: [
    `cartwright call flower-shop.local search_catalog --args '{"catalog":{"query":"rose"}}'`,
    'cartwright call localhost:3000 create_checkout --args @checkout.json --transport rest',
    `cartwright call --endpoint http://localhost:3000/mcp get_cart --args '{"id":"cart_1"}'`,
  ],
  async run(values, operands) {
    const [domain, tool] = values.endpoint !== undefined && operands.length < 2 ? [undefined, operands[0]] : operands;
    const target = targetOf(domain, values.endpoint);
    if (!tool) throw usageError('Name the tool to call. `cartwright tools <store>` lists them.');
    const input = {
      ...target,
      tool,
      arguments: values.args === undefined ? {} : await readJsonOption('--args', values.args),
      buyer_context: values.buyer && Object.fromEntries(values.buyer.map(buyerField)),
      transport: values.transport,
      raw: values.raw,
      allow_purchase: values['allow-purchase'],
    };
    const { visitor, fields } = await startVisit(values);
    const reply = await callTool({ ...input, ...fields }, visitor);
    if (values.json) printJson(reply);
    else print(callLines(reply, tool, values.verbose));
    return outcomeOf(reply);
  },
});

function buyerField(pair: string): [string, string] {
  const key = BUYER_FIELDS.find((field) => pair.startsWith(`${field}=`));
  if (!key) throw usageError(`--buyer takes KEY=VALUE, where KEY is one of ${BUYER_FIELDS.join(', ')}.`);
  return [key, pair.slice(key.length + 1)];
}
