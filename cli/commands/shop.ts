import { OpenResources } from '../../workers/core/client/open-resources.ts';
import { defineCommand, EXIT, usageError } from '../command.ts';
import { print, printJson, wrap } from '../output/layout.ts';
import { shopAt } from '../shop.ts';
import { stopSignal } from '../stop.ts';
import { endpointOption, startVisit, visitOptions } from '../visit.ts';

export const command = defineCommand({
  operands: '[store] [task]',
  description:
    'Sends the scripted shopper to a store with one task. Without operands it reads UCP_STORE_URL, UCP_TASK and UCP_PROFILE_URL, as test-agent sets them. It exits with 0 whether or not it bought.',
  options: {
    'allow-purchase': { help: 'Let it place a real order' },
    'allow-tool': { value: 'NAME', multiple: true, help: 'Allow a tool of unknown effect; may be repeated' },
    token: { value: 'TOKEN', setting: 'UCP_PAYMENT_TOKEN', help: 'The payment token; a test token by default' },
    transport: endpointOption.transport,
    json: { help: 'Print how it ended as JSON' },
    ...visitOptions,
  },
  examples: [
    "cartwright shop flower-shop.local 'Buy one small glass vase'",
    "cartwright shop localhost:3000 'Buy red roses under $60' --allow-purchase",
  ],
  async run(values, [domain = process.env.UCP_STORE_URL, task = process.env.UCP_TASK]) {
    if (!domain || !task)
      throw usageError("Name a store and a task, as in: cartwright shop localhost:3000 'Find roses'");
    const profileUrl = process.env.UCP_PROFILE_URL || undefined;
    const { requestContext, fields } = await startVisit({
      ...values,
      'profile-url': values['profile-url'] ?? profileUrl,
    });
    const { token, transport } = values;
    const permission = { allow_purchase: values['allow-purchase'], allow_tools: values['allow-tool'] };
    const open = new OpenResources();
    const signal = stopSignal(() => open.leftBehind);
    const say = (text: string): void => print(wrap(text), values.json ? process.stderr : process.stdout);
    const input = { domain, task, token, transport, ...permission, ...fields };
    const result = await shopAt(input, { ...requestContext, signal, open }, say);
    if (values.json) printJson(result);
    else if ('failure' in result) say(`${result.failure.message} ${result.failure.fix}`);
    else say([result.say, result.url].filter(Boolean).join(' '));
    if (signal.aborted) return EXIT.inconclusive;
    return 'failure' in result ? EXIT.storeFailed : EXIT.fine;
  },
});
