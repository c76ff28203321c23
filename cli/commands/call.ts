import { readSignal, SIGNAL_NAMES } from '../../workers/contract/buyer-signals.ts';
import type { CallReply } from '../../workers/contract/call.ts';
import { callTool } from '../../workers/core/inspect/call.ts';
import { interruptedReply } from '../../workers/core/inspect/interrupted.ts';
import type { BeforeWrite, Write } from '../../workers/core/transports/connection.ts';
import { defineCommand, usageError } from '../command.ts';
import { readJsonOption } from '../input.ts';
import { callLines } from '../output/call.ts';
import { print, printJson } from '../output/layout.ts';
import { askingPermission } from '../permission.ts';
import { endpointOption, outcomeOf, outputOptions, startVisit, targetOf, visitOptions } from '../visit.ts';
import { warmUp } from '../warm-up.ts';

export const command = defineCommand({
  operands: '<store> <tool>',
  description:
    'Calls one tool and prints its payload. The arguments have the MCP shape on either transport; the platform profile, an idempotency key and the buyer context are added where they are missing. A call that needs permission is not sent without it; a terminal asks you.',
  options: {
    args: { value: 'JSON', help: 'The arguments: a JSON object, @file, or @- for standard input' },
    buyer: { value: 'KEY=VALUE', multiple: true, help: `Buyer context: ${SIGNAL_NAMES.join(', ')}; may be repeated` },
    raw: { help: 'Add nothing to the arguments' },
    'allow-purchase': { help: 'Allow a call that places an order' },
    'allow-tool': { value: 'NAME', multiple: true, help: 'Allow a tool of unknown effect; may be repeated' },
    'idempotency-key': { value: 'KEY', help: 'Repeat an earlier call with its key' },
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
      allow_tools: values['allow-tool']?.map((name) => name.trim()),
      idempotency_key: values['idempotency-key']?.trim() || undefined,
    };
    const { requestContext, fields } = await startVisit(values, warmUp);
    const show = (reply: CallReply): void =>
      values.json ? printJson(reply) : print(callLines(reply, tool, values.verbose));
    const { beforeWrite, end } = reportingInterruption(show);
    const reply = await askingPermission({ ...input, ...fields }, (allowed) =>
      callTool(allowed, { ...requestContext, beforeWrite }),
    );
    end();
    show(reply);
    return outcomeOf(reply);
  },
});

/** From the moment that a write is sent until `end`, Ctrl-C shows that its outcome is unknown, and its key. */
function reportingInterruption(show: (reply: CallReply) => void): { beforeWrite: BeforeWrite; end(): void } {
  let sent: Write | undefined;
  const stop = (signal: NodeJS.Signals): void => {
    if (sent) show(interruptedReply(sent));
    sent = undefined;
    process.stdout.write('', () => process.exit(signal === 'SIGINT' ? 130 : 143));
  };
  const beforeWrite: BeforeWrite = async (write) => {
    if (!sent) process.on('SIGINT', stop).on('SIGTERM', stop);
    sent = write;
    return undefined;
  };
  return { beforeWrite, end: () => void process.off('SIGINT', stop).off('SIGTERM', stop) };
}

function buyerField(pair: string): [string, string] {
  const key = SIGNAL_NAMES.find((field) => pair.toLowerCase().startsWith(`${field}=`));
  if (!key) throw usageError(`--buyer takes KEY=VALUE, where KEY is one of ${SIGNAL_NAMES.join(', ')}.`);
  const { value, problem } = readSignal(key, pair.slice(key.length + 1));
  if (problem) throw usageError(`--buyer ${key}: ${problem}.`);
  return [key, value];
}
